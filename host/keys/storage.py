"""Key files in any form: text, DER, or the raw bytes of the NIST API."""

import os
from pathlib import Path

from ...firmware.scheme import DEFAULT_EDITION, ParameterSet
from ...firmware.schemes import EDITIONS, sets_of
from ..errors import InputError, UsageError
from ..sets import SetName, check_length, field_bytes, find_set
from ..shell.files import Output, read_file, writing_together
from . import der, pairs, text
from .key import FIELDS, Key, Kind

MAX_FILE_BYTES = 2**20


def _unnamed_set_error(
    data: bytes, kinds: list[Kind], edition: str | None, source: str
) -> InputError | UsageError:
    """The error for a raw key with no set given. It lists the sets that have keys of its length."""
    choices = []
    for kind in kinds:
        for each in [edition] if edition else EDITIONS:
            sets = sets_of(each)
            if names := [p.name for p in sets if field_bytes(p, FIELDS[kind]) == len(data)]:
                choices.append(f"\n  a {kind} key of {' or '.join(names)}, with --edition {each}")
    if not choices:
        return InputError(
            f"{source} is not a text key, and its {len(data)} bytes fit no raw "
            f"{' or '.join(kinds)} key{f' of edition {edition}' if edition else ''}"
        )
    return UsageError(
        f"{source} is a raw key, which does not name its set, so give --set. "
        f"Its {len(data)} bytes fit:{''.join(choices)}"
    )


def _raw_key(data: bytes, kind: Kind, params: ParameterSet, source: str) -> Key:
    check_length(params, FIELDS[kind], data, source)
    key = Key(data, kind, params)
    if kind == "secret" and params.oid:
        pairs.require_consistent(key, source)
    return key


def load_key(
    path: str | os.PathLike[str],
    set: SetName = None,
    *,
    edition: str | None = None,
    kind: Kind | None = None,
    assume_default_set: bool = False,
) -> Key:
    """Reads a key in any form. A raw one needs `set`; the others must agree with what is given.

    With `assume_default_set`, a raw key with no `set` is taken for one of the default set. That is
    only for a caller that would notice a wrong guess.
    """
    source = os.fspath(path)
    data = read_file(Path(path), MAX_FILE_BYTES, "a key file")
    if text.is_text(data):
        key = text.decode(data, source)
    else:
        params = find_set(set, edition or DEFAULT_EDITION)
        kinds: list[Kind] = [kind] if kind else [*FIELDS]
        fitting: list[Kind] = [k for k in kinds if field_bytes(params, FIELDS[k]) == len(data)]
        if fitting and (set is not None or assume_default_set):
            key = _raw_key(data, fitting[0], params, source)
        elif der.is_der(data):
            key = der.decode(data, source)
        elif set is None:
            raise _unnamed_set_error(data, kinds, edition, source)
        else:
            key = _raw_key(data, kinds[0], params, source)
    key.require(kind, set, edition, source)
    return key


def key_output(path: Path, kind: Kind, *, raw: bool) -> Output:
    secret = kind == "secret"
    return Output(path, secret=secret, allow_terminal=not (secret and raw))


def file_bytes(key: Key, *, raw: bool) -> bytes:
    return bytes(key) if raw else text.encode(key)


def save_key(
    key: Key, path: str | os.PathLike[str], *, raw: bool = False, force: bool = False
) -> None:
    """Writes the file whole or not at all, and over an existing one only with `force`."""
    if not isinstance(key, Key):
        raise UsageError("plain bytes do not name their set. Save a key from keygen or load_key")
    if os.fspath(path).endswith(os.sep):
        raise UsageError(f"{path} names a folder, not a file")
    output = key_output(Path(path), key.kind, raw=raw)
    with writing_together(output, force=force):
        output.data = file_bytes(key, raw=raw)
