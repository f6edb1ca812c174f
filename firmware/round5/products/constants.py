"""The constants of the number-theoretic transform, in the forms that modular.h describes."""

from collections.abc import Iterator

from ...scheme import Constants

NTT_PRIME = 2**25 - 2**12 + 1
"""Above twice the largest coefficient of any product, and just below a power of two."""

_POINTS = 256
_NON_RESIDUE = next(g for g in range(2, NTT_PRIME) if pow(g, NTT_PRIME // 2, NTT_PRIME) != 1)
_ROOT = pow(_NON_RESIDUE, NTT_PRIME // _POINTS, NTT_PRIME)
"""A primitive 256th root of unity."""


def _signed(word: int) -> int:
    return (word + 2**31) % 2**32 - 2**31


def _fraction_of(value: int) -> int:
    """The value as a fraction of the prime: times 2^32 / prime, rounded up."""
    return _signed(-(-(value % NTT_PRIME << 32) // NTT_PRIME))


def _fraction(exponent: int) -> int:
    return _fraction_of(pow(_ROOT, exponent, NTT_PRIME))


def _twiddles(twist: int) -> Iterator[int]:
    """Of a 16-point transform whose input i is first multiplied by the root to i × `twist`."""
    for layer in range(4):
        for block in range(2**layer):
            reversed_block = int(f"{block:0{layer}b}"[::-1], 2)
            yield _fraction((8 >> layer) * (twist + 16 * reversed_block))


def ntt_constants() -> Constants:
    # Two transforms multiply a product by 256, and the pointwise step by -1 / 2^32. This undoes
    # both, as a 64-bit fraction of the prime.
    scale = (-(2**24) % NTT_PRIME << 64) // NTT_PRIME
    return {
        "NTT_PRIME": NTT_PRIME,
        "NTT_PRIME_INVERSE": f"{pow(NTT_PRIME, -1, 2**32)}u",
        "NTT_TWIDDLES": [list(_twiddles(twist)) for twist in range(16)],
        "NTT_POINTS": [_fraction(exponent) for exponent in range(_POINTS)],
        "NTT_UNSCALE": _fraction_of(-pow(2**24, -1, NTT_PRIME)),
        "NTT_SCALE_LOW": _signed(scale),
        "NTT_SCALE_HIGH": f"{(scale - _signed(scale) >> 32) % 2**32}u",
    }
