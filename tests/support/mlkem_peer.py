"""ML-KEM from packages that share nothing with ours: kyber-py, and cryptography's OpenSSL."""

import hashlib
import itertools

import pytest
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric import mlkem
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from kyber_py import ml_kem
from r5soc.firmware.mlkem.parameters import SETS

Q = 3329
SMALLEST = SETS[0]

each_set = pytest.mark.parametrize("params", SETS, ids=lambda params: params.name)
each_set_of_cryptography = pytest.mark.parametrize("params", SETS[1:], ids=lambda p: p.name)


def size_of(params):
    return params.name.removeprefix("ML-KEM-")


def private_key_class(params):
    return getattr(mlkem, f"MLKEM{size_of(params)}PrivateKey")


def hpke_suite(params):
    kem = getattr(hpke.KEM, f"MLKEM{size_of(params)}")
    return hpke.Suite(kem, hpke.KDF.SHAKE256, hpke.AEAD.AES_256_GCM)


def with_coefficient(key, index, value):
    """The key with one of its 12-bit fields replaced."""
    bits = int.from_bytes(key, "little") & ~(0xFFF << 12 * index) | value << 12 * index
    return bits.to_bytes(len(key), "little")


def _accepted_from_three_blocks(rho, row, column):
    stream = hashlib.shake_128(rho + bytes([column, row])).digest(3 * 168)
    bits = int.from_bytes(stream, "little")
    return sum(bits >> 12 * i & 0xFFF < Q for i in range(336))


def seed_with_an_entry(params, accepted):
    """A key's seed whose matrix has an entry with so many good candidates in three blocks."""
    for number in itertools.count():
        d = number.to_bytes(32, "little")
        rho = hashlib.sha3_512(d + bytes([params.k])).digest()[:32]
        places = itertools.product(range(params.k), repeat=2)
        if any(_accepted_from_three_blocks(rho, *place) == accepted for place in places):
            return d + bytes(32)


def _prefixed(data):
    return len(data).to_bytes(2, "big") + data


class Peer:
    """kyber-py with the calls of `HostLibrary`."""

    def __init__(self, params):
        self.kem = getattr(ml_kem, f"ML_KEM_{size_of(params)}")
        self.hpke_id = {"512": 0x40, "768": 0x41, "1024": 0x42}[size_of(params)]

    def keygen(self, coins):
        return self.kem.key_derive(coins)

    def encaps(self, pk, coins):
        ss, ct = self.kem._encaps_internal(pk, coins)
        return ct, ss

    def decaps(self, sk, ct):
        return self.kem.decaps(sk, ct)

    def encrypt(self, pk, message, coins):
        """HPKE by its draft, since cryptography has no ML-KEM-512 and takes no coins."""
        ct, ss = self.encaps(pk, coins)
        suite = b"HPKE" + b"".join(n.to_bytes(2, "big") for n in (self.hpke_id, 0x11, 0x02))
        secrets, context = _prefixed(b"") + _prefixed(ss), b"\0" + 2 * _prefixed(b"")
        label = b"HPKE-v1" + suite + _prefixed(b"secret") + (32 + 12 + 64).to_bytes(2, "big")
        stream = hashlib.shake_256(secrets + label + context).digest(44)
        return ct + AESGCM(stream[:32]).encrypt(stream[32:], message, None)
