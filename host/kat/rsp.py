"""Reading NIST response files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...gateware.round5.parameters import ParameterSet
from ...soc.editions import DEFAULT_EDITION
from ..errors import InputError, UsageError
from ..files import read_file
from ..sets import find_set
from .answers import TITLE_PREFIX_2018, Record
from .drbg import SEED_BYTES

_MAX_FILE_BYTES = 128 * 2**20  # The largest published file has 66 MB.
_DECIMAL_FIELDS = ("count", "mlen", "clen")
_LAYOUTS = (
    ("count", "sk", "ct", "ss"),
    ("count", "seed", "pk", "sk", "ct", "ss"),
    ("count", "seed", "mlen", "msg", "pk", "sk", "clen", "c"),
)
_FIELDS = {name for layout in _LAYOUTS for name in layout}


@dataclass
class ResponseFile:
    path: Path
    params: ParameterSet
    records: list[Record]


@dataclass
class _Draft:
    """A record, and the line of each of its fields."""

    record: Record = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)


class _MalformedError(Exception):
    """Its arguments are the line number and the fault."""


def read_response_file(path: Path, edition: str = DEFAULT_EDITION) -> ResponseFile:
    """The edition's set comes from the title, `# SET`. Each record starts at its `count`."""
    text = read_file(path, _MAX_FILE_BYTES, "a response file").decode("utf-8-sig", "replace")
    lines = [(n, line.strip()) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    try:
        params = _title(lines, edition)
        records = [_checked(draft, params) for draft in _drafts(lines)]
        if not records:
            raise _MalformedError(lines[-1][0], "the file ends with no record")
    except _MalformedError as error:
        raise InputError(f"{path}, line {error.args[0]}: {error.args[1]}") from None
    return ResponseFile(path, params, records)


def _title(lines: list[tuple[int, str]], edition: str) -> ParameterSet:
    """The first of the opening comments that names a set."""
    if not lines:
        raise _MalformedError(1, "the file is empty")
    faults = []
    for number, line in lines:
        if not line.startswith("#"):
            break
        title = re.sub(f"(?i)^{TITLE_PREFIX_2018}", "", line[1:].strip())
        try:
            return find_set(title[:40], edition)
        except UsageError as error:
            faults.append(_MalformedError(number, error))
    if faults:
        raise faults[0]
    raise _MalformedError(lines[0][0], "expected a title such as `# R5ND_1CCA_5d`, in UTF-8 text")


def _drafts(lines: list[tuple[int, str]]) -> Iterator[_Draft]:
    draft = None
    for number, line in lines:
        if line.startswith("#"):
            continue
        name, equals, value = (part.strip() for part in line.lower().partition("="))
        if not equals:
            raise _MalformedError(number, "expected `name = value`")
        if name not in _FIELDS:
            raise _MalformedError(number, f"unknown field {name[:20]!r}")
        if name == "count":
            if draft:
                yield draft
            draft = _Draft()
        if draft is None or name in draft.record:
            raise _MalformedError(number, f"expected `count` to start a record before this {name}")
        try:
            draft.record[name] = int(value) if name in _DECIMAL_FIELDS else bytes.fromhex(value)
        except ValueError:
            form = "a decimal number" if name in _DECIMAL_FIELDS else "pairs of hex digits"
            raise _MalformedError(number, f"{name} must be {form}") from None
        draft.lines[name] = number
    if draft:
        yield draft


def _checked(draft: _Draft, params: ParameterSet) -> Record:
    record, start = draft.record, draft.lines["count"]
    layout = next((names for names in _LAYOUTS if record.keys() <= set(names)), None)
    if layout is None:
        raise _MalformedError(start, "the record mixes KEM and PKE fields")
    if missing := [name for name in layout if name not in record]:
        raise _MalformedError(start, f"record {record['count']} lacks {', '.join(missing)}")
    lengths = {"seed": SEED_BYTES, "pk": params.pk_bytes, "sk": params.sk_bytes}
    lengths |= {"ct": params.ct_bytes, "ss": params.kappa}
    if isinstance(message_bytes := record.get("mlen"), int):
        if not params.cca:
            raise _MalformedError(start, f"{params.name} is a CPA set and has no PKE records")
        lengths |= {"msg": message_bytes, "c": params.ct_bytes + message_bytes + params.tag_bytes}
    for name, value in record.items():
        if isinstance(value, bytes) and len(value) != lengths[name]:
            fault = (
                f"{name} of record {record['count']} has {len(value)} bytes, not {lengths[name]}"
            )
            raise _MalformedError(draft.lines[name], fault)
    return record
