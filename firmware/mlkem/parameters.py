"""The parameter sets of ML-KEM (FIPS 203, section 8): the one table behind C, Python and docs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from ...gateware.config import Engine
from ..scheme import Constants, Draw, ParameterSet

N = 256
"""Coefficients in a polynomial."""
Q = 3329
ZETA = 17
"""A primitive 256th root of unity modulo Q."""
SEED_BYTES = 32
"""Of each of d, z, m, rho and H(ek), and of the shared secret."""
POLY_BYTES = 384
"""Of a polynomial in a key."""

# What HPKE's key schedule hashes around the shared secret and the low byte of the KEM's number:
# base mode, the one-stage derivation by SHAKE256, AES-256-GCM and an empty `info`
# (draft-ietf-hpke-hpke and draft-ietf-hpke-pq). Lengths and identifiers are two bytes, high byte
# first.
HPKE_BEFORE_SECRET = (
    b"\0\0"  # the length of the pre-shared key
    b"\0\x20"  # that of the shared secret
)
HPKE_BEFORE_ID = (
    b"HPKE-v1"  # the version
    b"HPKE\0"  # the suite begins
)
HPKE_AFTER_ID = (
    b"\0\x11"  # SHAKE256
    b"\0\x02"  # AES-256-GCM
    b"\0\x06"  # the label's length
    b"secret"  # the label
    b"\0\x6c"  # the length of key, nonce and exporter secret
    b"\0"  # base mode
    b"\0\0"  # the length of the pre-shared key's name
    b"\0\0"  # that of `info`
)

_C_MEMBERS = ("k", "eta1", "du", "dv", "hpke_id")


@dataclass(frozen=True, kw_only=True)
class MlKemSet(ParameterSet):
    """One set, in the standard's notation. `pk` is its ek, and `sk` its dk."""

    scheme: ClassVar[str] = "mlkem"

    cca: bool = True
    k: int
    """Polynomials in a vector."""
    eta1: int
    """The bound on the coefficients of s, e and y. That of the other noise is always 2."""
    du: int
    """Bits of a coefficient of u, and of v, in a ciphertext."""
    dv: int
    hpke_id: int
    """Its number among HPKE's KEMs."""

    @property
    def vector_bytes(self) -> int:
        return self.k * POLY_BYTES

    @property
    def pk_bytes(self) -> int:
        return self.vector_bytes + SEED_BYTES

    @property
    def sk_bytes(self) -> int:
        return self.vector_bytes + self.pk_bytes + 2 * SEED_BYTES

    @property
    def u_bytes(self) -> int:
        return self.k * N * self.du // 8

    @property
    def ct_bytes(self) -> int:
        return self.u_bytes + N * self.dv // 8

    @property
    def ss_bytes(self) -> int:
        return SEED_BYTES

    @property
    def keygen_draws(self) -> list[Draw]:
        return [Draw("d", SEED_BYTES, gives_public_seed=True), Draw("z", SEED_BYTES)]

    @property
    def encaps_draws(self) -> list[Draw]:
        return [Draw("m", SEED_BYTES)]

    @property
    def lattice(self) -> str:
        return "module"

    @property
    def ciphertext_parts(self) -> dict[str, int]:
        return {"u": 0, "v": self.u_bytes}

    @property
    def secret_key_parts(self) -> dict[str, slice]:
        return {"s": slice(self.vector_bytes), "z": slice(-SEED_BYTES, None)}

    @property
    def public_key_part(self) -> slice:
        return slice(self.vector_bytes, self.vector_bytes + self.pk_bytes)

    @property
    def engines(self) -> int:
        return Engine.SPONGE | Engine.NTT

    @property
    def message_engines(self) -> int:
        return Engine.SPONGE | Engine.AES_GCM

    @property
    def hash_engine(self) -> int:
        return Engine.SPONGE

    @property
    def c_name(self) -> str:
        return "R5_" + self.name.replace("-", "_")


# The failure rates are those of the standard's table 1, rounded towards zero.
SETS = (
    MlKemSet(
        name="ML-KEM-512",
        number=21,
        level=1,
        failure_log2=-138,
        k=2,
        eta1=3,
        du=10,
        dv=4,
        hpke_id=0x40,
        oid="2.16.840.1.101.3.4.4.1",
    ),
    MlKemSet(
        name="ML-KEM-768",
        number=22,
        level=3,
        failure_log2=-164,
        k=3,
        eta1=2,
        du=10,
        dv=4,
        hpke_id=0x41,
        oid="2.16.840.1.101.3.4.4.2",
    ),
    MlKemSet(
        name="ML-KEM-1024",
        number=23,
        level=5,
        failure_log2=-174,
        k=4,
        eta1=2,
        du=11,
        dv=5,
        hpke_id=0x42,
        oid="2.16.840.1.101.3.4.4.3",
    ),
)


def _multiplier(value: int) -> str:
    """`value` as poly.h multiplies by it: value * 2^32 / Q, rounded up."""
    return f"{-(-(value << 32) // Q):#x}u"


def _bit_reversed(index: int) -> int:
    """BitRev7 of the standard."""
    return int(f"{index:07b}"[::-1], 2)


def c_constants(sets: Sequence[MlKemSet]) -> Constants:
    """The rows of `mlkem_params` in params.h, the bounds that C draws from them, and the roots."""
    first = min(params.number for params in sets)
    rows = {
        params.number - first: {name: getattr(params, name) for name in _C_MEMBERS}
        for params in sets
    }
    return {
        "MLKEM_N": N,
        "MLKEM_Q": Q,
        "MLKEM_SEED_BYTES": SEED_BYTES,
        "MLKEM_POLY_BYTES": POLY_BYTES,
        "MLKEM_MAX_K": max(params.k for params in sets),
        "MLKEM_MAX_CT_BYTES": max(params.ct_bytes for params in sets),
        "MLKEM_FIRST_ROW": first,
        "MLKEM_ROWS": rows,
        "MLKEM_ZETAS": [_multiplier(pow(ZETA, _bit_reversed(i), Q)) for i in range(N // 2)],
        "MLKEM_HPKE_BEFORE_SECRET": list(HPKE_BEFORE_SECRET),
        "MLKEM_HPKE_BEFORE_ID": list(HPKE_BEFORE_ID),
        "MLKEM_HPKE_AFTER_ID": list(HPKE_AFTER_ID),
        "MLKEM_TIMES_ONE": _multiplier(1),
        "MLKEM_OVER_128": _multiplier(pow(128, -1, Q)),
    }
