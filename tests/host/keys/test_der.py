"""Standard key files, in PEM and DER. Those that no package writes are put together here."""

import base64
import datetime
import pickle
import random
import textwrap

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat
from r5soc.host.errors import InputError, UsageError
from r5soc.host.keys import Key, der, load_key, pairs, text
from r5soc.host.native import NativeLibrary
from r5soc.soc.library import ALL_SETS
from support.host_library import flip
from support.mlkem_peer import (
    SMALLEST,
    Peer,
    Q,
    each_set,
    each_set_of_cryptography,
    private_key_class,
    with_coefficient,
)

SEED = random.Random(0).randbytes(64)
PK, SK = Peer(SMALLEST).keygen(SEED)
OTHER_PK, OTHER_SK = Peer(SMALLEST).keygen(SEED[::-1])
SEQUENCE, OCTETS, BITS = 0x30, 0x04, 0x03


def tlv(tag, *parts):
    content = b"".join(parts)
    size = len(content).to_bytes(1 if len(content) < 256 else 2, "big")
    return (
        bytes([tag]) + (size if len(content) < 128 else bytes([0x80 + len(size)]) + size) + content
    )


def algorithm(params, *parameters):
    oid = tlv(0x06, bytes.fromhex("6086480165030404"), bytes([params.k - 1]))
    return tlv(SEQUENCE, oid, *parameters)


def public_file(pk, params=SMALLEST, parameters=b"", unused_bits=0):
    return tlv(SEQUENCE, algorithm(params, parameters), tlv(BITS, bytes([unused_bits]), pk))


def secret_file(content, *rest, params=SMALLEST, version=0):
    return tlv(SEQUENCE, tlv(2, bytes([version])), algorithm(params), tlv(OCTETS, content), *rest)


def both(seed, sk):
    return tlv(SEQUENCE, tlv(OCTETS, seed), tlv(OCTETS, sk))


def pem(label, data):
    body = textwrap.fill(base64.b64encode(data).decode(), 64)
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n".encode()


@pytest.fixture(scope="module", autouse=True)
def one_library():
    """Spares each of thousands of keys the search for its build in the cache."""
    library = NativeLibrary(ALL_SETS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairs, "NativeLibrary", lambda _: library)
        yield


@pytest.fixture
def load(tmp_path):
    def load(content, *set, **options):
        (tmp_path / "key").write_bytes(content)
        return load_key(tmp_path / "key", *set, **options)

    return load


@each_set
def test_every_form_is_read_in_pem_and_der(load, params):
    pk, sk = Peer(params).keygen(SEED)
    for file in (data := public_file(pk, params)), pem("PUBLIC KEY", data):
        key = load(file)
        assert (key, key.kind, key.params) == (pk, "public", params)
    for content, seed in (
        (tlv(0x80, SEED), SEED),
        (tlv(OCTETS, sk), None),
        (both(SEED, sk), SEED),
        (SEED, SEED),
        (sk, None),
        (tlv(OCTETS, sk, pk), None),
    ):
        for file in (data := secret_file(content, params=params)), pem("PRIVATE KEY", data):
            key = load(file)
            assert (key, key.kind, key.params, key.seed) == (sk, "secret", params, seed)
    assert load(sk, params.name) == sk


@each_set
def test_a_secret_key_is_written_as_its_seed_if_that_is_known(params):
    pk, sk = Peer(params).keygen(SEED)
    assert text.encode(Key(pk, "public", params)) == pem("PUBLIC KEY", public_file(pk, params))
    for seed, content in (SEED, tlv(0x80, SEED)), (None, tlv(OCTETS, sk)):
        key = pickle.loads(pickle.dumps(Key(sk, "secret", params, seed)))
        assert text.encode(key) == pem("PRIVATE KEY", secret_file(content, params=params))


def private_bytes(key, encoding=Encoding.PEM, form=PrivateFormat.PKCS8, password=None):
    protection = serialization.NoEncryption()
    if password:
        protection = serialization.BestAvailableEncryption(password)
    return key.private_bytes(encoding, form, protection)


def public_bytes(key, encoding=Encoding.PEM):
    return key.public_key().public_bytes(encoding, PublicFormat.SubjectPublicKeyInfo)


@each_set_of_cryptography
def test_files_are_those_of_cryptography(load, params):
    theirs = private_key_class(params).generate()
    for write in private_bytes, public_bytes:
        assert text.encode(load(write(theirs))) == write(theirs)
        assert text.encode(load(write(theirs, Encoding.DER))) == write(theirs)


def certificate(encoding):
    key, day = ed25519.Ed25519PrivateKey.generate(), datetime.datetime(2026, 1, 1)
    name = x509.Name.from_rfc4514_string("CN=test")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, day, day)
    return builder.sign(key, None).public_bytes(encoding)


@pytest.mark.parametrize("encoding", [Encoding.PEM, Encoding.DER], ids=["PEM", "DER"])
def test_another_kind_of_file_is_named(load, encoding):
    edwards, curve = ed25519.Ed25519PrivateKey.generate(), ec.generate_private_key(ec.SECP256R1())
    traditional = private_bytes(curve, encoding, PrivateFormat.TraditionalOpenSSL)
    for file, message in (
        (private_bytes(edwards, encoding), "another algorithm, Ed25519, not ML-KEM"),
        (public_bytes(curve, encoding), "another algorithm, EC, not ML-KEM"),
        (traditional, "a block of EC PRIVATE KEY|is for another algorithm than ML-KEM"),
        (private_bytes(edwards, encoding, password=b"x"), "protected by a password.*openssl pkey"),
        (certificate(encoding), "is a certificate.*openssl x509 -in FILE -pubkey"),
    ):
        for set in None, SMALLEST.name:
            with pytest.raises(InputError, match=message):
                load(file, set)


REFUSED = {
    "its seed does not give its expanded key": [
        secret_file(both(SEED, OTHER_SK)),
        secret_file(both(SEED, flip(SK, 8 * len(SK) - 1))),
        secret_file(both(SEED, b"")),
    ],
    "does not belong to the public key": [secret_file(tlv(OCTETS, OTHER_SK[:768], SK[768:]))],
    "fails the hash check": [secret_file(tlv(OCTETS, flip(SK, 8 * (len(SK) - 40))))],
    "fails the modulus check": [secret_file(tlv(OCTETS, with_coefficient(SK, 512, Q)))],
    "the public key beside it is another's": [
        secret_file(tlv(0x80, SEED), tlv(0x81, b"\0", OTHER_PK), version=1),
        secret_file(tlv(OCTETS, SK, OTHER_PK)),
    ],
    "its seed has 63 bytes, not 64": [secret_file(tlv(0x80, SEED[1:]))],
    "has 1631 bytes, but a secret key of ML-KEM-512": [secret_file(tlv(OCTETS, SK[1:]))],
    "has 799 bytes, but a public key of ML-KEM-512": [public_file(PK[1:])],
    "neither a seed nor": [secret_file(tlv(0x81, SEED)), secret_file(b"")],
    "unknown version": [secret_file(tlv(0x80, SEED), version=2)],
    "has parameters": [public_file(PK, parameters=b"\5\0")],
    "not whole bytes": [public_file(PK + b"\0", unused_bits=4)],
    "cut off or altered": [public_file(PK)[:-1], public_file(PK) + b"\0"],
    "at most 16,384 bytes": [public_file(PK * 21)],
    "several keys": [pem("PUBLIC KEY", public_file(PK)) + pem("PUBLIC KEY", public_file(OTHER_PK))],
    "END line is missing": [pem("PUBLIC KEY", public_file(PK))[:-30]],
}


@pytest.mark.parametrize("message", REFUSED)
def test_an_unusable_key_is_refused_with_its_cause(load, message):
    for file in REFUSED[message]:
        with pytest.raises(InputError, match=message):
            load(file)


def test_an_inconsistent_raw_key_is_refused_too(load):
    with pytest.raises(InputError, match="inconsistent secret key"):
        load(flip(SK, 0), SMALLEST.name)


def test_contradictions_are_refused(load):
    with pytest.raises(UsageError, match="is a public key of ML-KEM-512, not of ML-KEM-768"):
        load(public_file(PK), "ML-KEM-768")
    with pytest.raises(InputError, match="is a public key, where a secret key is needed"):
        load(public_file(PK), kind="secret", assume_default_set=True)


def test_what_else_a_file_holds_makes_no_difference(load):
    attributes = tlv(0xA0, tlv(SEQUENCE, b"\6\1\1", tlv(0x31, b"\5\0")))
    assert load(secret_file(tlv(0x80, SEED), attributes, tlv(0x81, b"\0", PK), version=1)) == SK
    file = pem("PRIVATE KEY", secret_file(tlv(0x80, SEED)))
    for treated in (
        file.replace(b"\n", b"\r\n").decode().encode("utf-16"),
        b"Bag Attributes\n    localKeyID: 01\n" + file + b"seed:\n    01:02\n",
        certificate(Encoding.PEM) + file,
        file + textwrap.indent(file.decode(), "> ").encode(),
    ):
        assert load(treated) == SK


@pytest.mark.parametrize("count", [3000, pytest.param(200_000, marks=pytest.mark.long)])
def test_a_fuzzed_file_is_refused_or_gives_a_whole_key(count):
    rng, outcomes = random.Random(count), []
    contents = tlv(0x80, SEED), tlv(OCTETS, SK), both(SEED, SK)
    files = [public_file(PK), *map(secret_file, contents), certificate(Encoding.DER)]
    files.append(secret_file(contents[0], tlv(0xA0, b"\5\0"), tlv(0x81, b"\0", PK), version=1))
    for _ in range(count):
        file = bytearray(rng.choice(files))
        for _ in range(rng.choice([1, 1, 2, 4])):
            start = rng.randrange(rng.choice([32, 110, len(file)]))
            new = rng.choice([rng.randbytes(1), rng.randbytes(rng.randrange(9)), b"\x80", b"\x88"])
            file[start : start + rng.choice([0, 1, 1, 1, 9])] = new
        der.is_der(bytes(file))
        try:
            key = der.decode(bytes(file), "file")
        except InputError:
            outcomes.append("refused")
            continue
        assert (key.seed or key) in file
        assert der.decode(der.encode(key), "again") == key
        outcomes.append("read")
    assert outcomes.count("refused") > count / 2 and "read" in outcomes
