"""The text form of a key (docs/commands.md): base64 between PEM's markers.

A set with a standard key file has DER there. The others have named fields and the raw key.
"""

import base64
import binascii
import hashlib
import re
import textwrap

from ...firmware.schemes import EDITIONS, SCHEMES
from ..errors import InputError, UsageError
from ..sets import check_length, find_set
from . import der
from .key import FIELDS, Key, Kind

VERSION = "1"


def _label(scheme: str, kind: Kind) -> str:
    """What follows BEGIN and END, such as ROUND5 PUBLIC KEY."""
    return f"{scheme} {kind} key".upper()


_OWN_FORMS = [each for each in SCHEMES if not all(params.oid for params in each.sets)]
_KINDS: dict[str, Kind] = {_label(each.name, kind): kind for each in _OWN_FORMS for kind in FIELDS}
_STANDARD_LABELS: dict[Kind, str] = {"public": "PUBLIC KEY", "secret": "PRIVATE KEY"}
# These are read only to say what they are, and only if the file holds no key.
_NEAR_MISSES = ("ENCRYPTED PRIVATE KEY", "CERTIFICATE")
_KNOWN_FIELDS = {"version", "set", "edition"}
_CHECKSUM_DIGITS = 16
_LINE_LENGTH = 64

# Any one of these marks a text key, so that a damaged one never passes for raw bytes.
_TEXT_MARKER = re.compile(
    "|".join(["-----BEGIN", "-----END ", *(label.removesuffix(" KEY") for label in _KINDS)])
)
# A block's label, its body, and its END line, which is empty if that is missing.
_BLOCK = re.compile(r"-----BEGIN ([A-Z0-9 ]{1,64})-----(.*?)(-----END \1-----|(?=-----)|\Z)")
_FIELD = re.compile(r"(?<!\S)([\w-]+): ?(\S+)")


class _DamagedError(Exception):
    """A text key was altered. The argument says in what way."""


def _checksum(kind: Kind, fields: dict[str, str], data: bytes) -> str:
    lines = [kind, *(f"{name}: {fields[name]}" for name in sorted(fields)), "", ""]
    return hashlib.sha256("\n".join(lines).lower().encode() + data).hexdigest()[:_CHECKSUM_DIGITS]


def encode(key: Key) -> bytes:
    if key.params.oid:
        return _block(_STANDARD_LABELS[key.kind], [], der.encode(key))
    fields = {"version": VERSION, "set": key.set, "edition": key.edition}
    fields["checksum"] = _checksum(key.kind, fields, key)
    head = [*(f"{name.capitalize()}: {value}" for name, value in fields.items()), ""]
    return _block(_label(key.params.scheme, key.kind), head, key)


def _block(label: str, head: list[str], data: bytes) -> bytes:
    lines = [
        f"-----BEGIN {label}-----",
        *head,
        *textwrap.wrap(base64.b64encode(data).decode(), _LINE_LENGTH),
        f"-----END {label}-----",
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def _words(file: bytes) -> str:
    """The file's words, with one space between them.

    A key is printable ASCII without `>`. So this drops byte order marks, the zeros of UTF-16, and
    the quoting and wrapping of e-mail, and takes nothing from the key.
    """
    return " ".join(re.findall(r"[!-=?-~]+", file.replace(b"\0", b"").decode("latin-1")))


def is_text(file: bytes) -> bool:
    return bool(_TEXT_MARKER.search(_words(file)))


def _decode_base64(words: str) -> bytes:
    # Signed mail puts a dash before the END line.
    try:
        return base64.b64decode(words.replace(" ", "").removesuffix("-"), validate=True)
    except binascii.Error:
        raise _DamagedError("its base64 has a wrong or missing character") from None


def _decode_own_form(kind: Kind, body: str, source: str) -> Key:
    pairs = _FIELD.findall(body)
    fields = {name.lower(): value.lower() for name, value in pairs}
    if len(fields) < len(pairs):
        raise _DamagedError("a field is given twice")
    version = fields.get("version", VERSION)
    if version != VERSION and version.isdecimal():
        raise InputError(
            f"{source} has format version {version:.20}, and this r5soc reads version {VERSION}"
        )
    if missing := sorted({*_KNOWN_FIELDS, "checksum"} - fields.keys()):
        raise _DamagedError(f"it has no {missing[0].capitalize()} line")
    data = _decode_base64(_FIELD.sub("", body))
    if fields.pop("checksum") != _checksum(kind, fields, data):
        raise _DamagedError("its checksum does not match")

    # A field that we do not know may change what the bytes mean.
    if unknown := sorted(fields.keys() - _KNOWN_FIELDS):
        raise InputError(f"{source} needs a newer r5soc, for its field {unknown[0]:.40}")
    try:
        params = find_set(fields["set"], fields["edition"])
    except UsageError:
        what = "set" if fields["edition"] in EDITIONS else "edition"
        raise InputError(
            f"{source} needs a newer r5soc, for its {what} {fields[what]:.40}"
        ) from None
    check_length(params, FIELDS[kind], data, f"the key in {source}")
    return Key(data, kind, params)


def decode(file: bytes, source: str) -> Key:
    """The one key in the file, whatever text stands around it. `source` names the file."""
    blocks = _BLOCK.findall(_words(file))
    ours = [block for block in blocks if block[0] in (*_KINDS, *_STANDARD_LABELS.values())]
    ours = ours or [block for label in _NEAR_MISSES for block in blocks if block[0] == label][:1]
    if blocks and not ours:
        schemes = " or ".join(scheme.title for scheme in SCHEMES)
        raise InputError(f"{source} holds no {schemes} key: it begins a block of {blocks[0][0]}")
    try:
        if not ours or not all(end for _, _, end in ours):
            raise _DamagedError(f"its {'END' if ours else 'BEGIN'} line is missing or altered")
        keys = [_decode_own_form(_KINDS[n], body, source) for n, body, _ in ours if n in _KINDS]
        standard = {_decode_base64(body) for label, body, _ in ours if label not in _KINDS}
    except _DamagedError as error:
        raise InputError(f"{source} is damaged: {error}") from None
    if len({(key.description, key) for key in keys}) + len(standard) > 1:
        raise InputError(f"{source} holds several keys. Keep one in each file")
    return keys[0] if keys else der.decode(standard.pop(), source)
