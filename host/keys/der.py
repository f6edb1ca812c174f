"""Standard key files in DER: SubjectPublicKeyInfo (RFC 5280) and PKCS #8 (RFC 5958)."""

from typing import Any, TypeVar

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import tag, univ
from pyasn1.type.base import Asn1Type
from pyasn1.type.namedtype import NamedType, NamedTypes, OptionalNamedType

from ...firmware.scheme import ParameterSet
from ...firmware.schemes import SCHEMES
from ..errors import InputError
from ..sets import check_length
from . import pairs
from .key import Key

MAX_BYTES = 16 * 1024
"""Room for the keys and certificates of other algorithms too, so that they can be named."""

_SETS = {params.oid: params for scheme in SCHEMES for params in scheme.sets if params.oid}
_SCHEME_TITLES = " or ".join(each.title for each in SCHEMES if any(p.oid for p in each.sets))

_OTHER_ALGORITHMS = {
    "1.2.840.113549.1.1.1": "RSA",
    "1.2.840.10045.2.1": "EC",
    "1.3.101.110": "X25519",
    "1.3.101.111": "X448",
    "1.3.101.112": "Ed25519",
    "1.3.101.113": "Ed448",
    "2.16.840.1.101.3.4.3.17": "ML-DSA-44",
    "2.16.840.1.101.3.4.3.18": "ML-DSA-65",
    "2.16.840.1.101.3.4.3.19": "ML-DSA-87",
}

_Value = TypeVar("_Value", univ.BitString, univ.OctetString, univ.SetOf)


def _sequence(*fields: NamedType) -> univ.Sequence:
    return univ.Sequence(componentType=NamedTypes(*fields))


def _tagged(number: int, value: _Value) -> _Value:
    """ASN.1's `[number] IMPLICIT`."""
    return value.subtype(implicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, number))


_ALGORITHM = _sequence(
    NamedType("oid", univ.ObjectIdentifier()), OptionalNamedType("parameters", univ.Any())
)
_PUBLIC_KEY = _sequence(NamedType("algorithm", _ALGORITHM), NamedType("key", univ.BitString()))
_SECRET_KEY = _sequence(
    NamedType("version", univ.Integer()),
    NamedType("algorithm", _ALGORITHM),
    NamedType("key", univ.OctetString()),
    OptionalNamedType("attributes", _tagged(0, univ.SetOf(componentType=univ.Any()))),
    OptionalNamedType("public_key", _tagged(1, univ.BitString())),
)

# The three forms of the `key` in a secret key's file.
_SEED = _tagged(0, univ.OctetString())
_EXPANDED = univ.OctetString()
_BOTH = _sequence(NamedType("seed", univ.OctetString()), NamedType("expanded", univ.OctetString()))

# Files that users give in a key's place.
_ENCRYPTED_KEY = _sequence(NamedType("cipher", _ALGORITHM), NamedType("key", univ.OctetString()))
_CERTIFICATE = _sequence(
    NamedType("content", univ.Any()),
    NamedType("algorithm", _ALGORITHM),
    NamedType("signature", univ.BitString()),
)
_ANY_SEQUENCE = univ.SequenceOf(componentType=univ.Any())


def _parse(data: bytes, structure: Asn1Type) -> Any:  # noqa: ANN401
    """None unless all of `data` is one such structure."""
    if len(data) > MAX_BYTES:
        return None
    try:
        value, rest = decoder.decode(data, asn1Spec=structure)
    except (PyAsn1Error, OverflowError):  # The second is for a length that no memory has.
        return None
    return None if rest else value


def encode(key: Key) -> bytes:
    """A secret key is written as its seed, or in the expanded form if that is not known."""
    if key.kind == "public":
        fields = _PUBLIC_KEY.clone()
        fields["key"] = univ.BitString.fromOctetString(bytes(key))
    else:
        fields = _SECRET_KEY.clone()
        fields["version"] = 0
        form = _SEED.clone(key.seed) if key.seed else _EXPANDED.clone(bytes(key))
        fields["key"] = encoder.encode(form)
    fields["algorithm"]["oid"] = key.params.oid
    return encoder.encode(fields)


def is_der(file: bytes) -> bool:
    """Whether it is any DER structure, or begins like the file of a key that we read."""
    oids = (encoder.encode(univ.ObjectIdentifier(oid)) for oid in _SETS)
    return any(oid in file[:32] for oid in oids) or _parse(file, _ANY_SEQUENCE) is not None


def _set_of(algorithm: univ.Sequence, source: str) -> ParameterSet:
    oid = str(algorithm["oid"])
    if oid not in _SETS:
        name = _OTHER_ALGORITHMS.get(oid, f"{oid:.60}")
        raise InputError(f"{source} is a key for another algorithm, {name}, not {_SCHEME_TITLES}")
    if algorithm["parameters"].isValue:
        raise InputError(f"{source} is damaged: the identifier of {_SETS[oid].name} has parameters")
    return _SETS[oid]


def _public_key(bits: univ.BitString, params: ParameterSet, source: str) -> Key:
    if len(bits) % 8:
        raise InputError(f"{source} is damaged: its public key is not whole bytes")
    check_length(params, "pk", bits.asOctets(), f"the key in {source}")
    return Key(bits.asOctets(), "public", params)


def _seed_and_expanded(
    content: bytes, params: ParameterSet, source: str
) -> tuple[bytes | None, bytes | None]:
    """OpenSSL can also write either one with no tag around it, which the length tells."""
    if len(content) == params.seed_bytes:
        return content, None
    if len(content) == params.sk_bytes:
        return None, content
    if (seed := _parse(content, _SEED)) is not None:
        return bytes(seed), None
    if (expanded := _parse(content, _EXPANDED)) is not None:
        return None, bytes(expanded)
    if (both := _parse(content, _BOTH)) is not None:
        return bytes(both["seed"]), bytes(both["expanded"])
    raise InputError(f"{source} is damaged: it holds neither a seed nor an expanded secret key")


def _secret_key(fields: univ.Sequence, source: str) -> Key:
    params = _set_of(fields["algorithm"], source)
    if fields["version"] not in (0, 1):
        raise InputError(f"{source} is damaged, or of an unknown version of PKCS #8")
    seed, expanded = _seed_and_expanded(bytes(fields["key"]), params, source)
    public_keys = []
    if fields["public_key"].isValue:
        public_keys.append(_public_key(fields["public_key"], params, source))
    if expanded and len(expanded) == params.sk_bytes + params.pk_bytes:  # OpenSSL's oqskeypair.
        public_keys.append(expanded[params.sk_bytes :])
        expanded = expanded[: params.sk_bytes]

    if seed is None:
        assert expanded is not None
        check_length(params, "sk", expanded, f"the key in {source}")
        key = Key(expanded, "secret", params)
        pairs.require_consistent(key, source)
    elif len(seed) == params.seed_bytes:
        key = pairs.key_from_seed(params, seed)
    else:
        raise InputError(
            f"{source} is damaged: its seed has {len(seed)} bytes, not {params.seed_bytes}"
        )
    if expanded not in (None, key):
        raise pairs.inconsistent(source, "its seed does not give its expanded key")
    if any(each != key[params.public_key_part] for each in public_keys):
        raise pairs.inconsistent(source, "the public key beside it is another's")
    return key


def decode(data: bytes, source: str) -> Key:
    """The key in a DER structure. `source` names its file."""
    if len(data) > MAX_BYTES:
        raise InputError(f"{source} is too long: a DER key may have at most {MAX_BYTES:,} bytes")
    if (fields := _parse(data, _PUBLIC_KEY)) is not None:
        return _public_key(fields["key"], _set_of(fields["algorithm"], source), source)
    if (fields := _parse(data, _SECRET_KEY)) is not None:
        return _secret_key(fields, source)
    if _parse(data, _ENCRYPTED_KEY) is not None:
        raise InputError(
            f"{source} is protected by a password, which r5soc does not take. "
            "Write it without one: openssl pkey -in FILE -out NEW"
        )
    if _parse(data, _CERTIFICATE) is not None:
        raise InputError(
            f"{source} is a certificate. Extract its public key: "
            "openssl x509 -in FILE -pubkey -noout > NEW"
        )
    if _parse(data, _ANY_SEQUENCE) is not None:
        raise InputError(
            f"{source} is neither SubjectPublicKeyInfo nor PKCS #8, so it is damaged or is for "
            f"another algorithm than {_SCHEME_TITLES}"
        )
    raise InputError(f"{source} is damaged: its DER is cut off or altered")
