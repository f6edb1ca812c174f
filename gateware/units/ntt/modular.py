"""Arithmetic modulo Q by multiplications alone, with no division and no comparison.

A factor a is first made a fraction: a / Q in FRACTION_BITS binary places. Multiplying that by b
and dropping the whole part leaves (a * b mod Q) / Q, and multiplying by Q gives the residue. Each
of those steps is one DSP.
"""

from amaranth import Cat, Const, Value

from .commands import COEFFICIENT_BITS, Q

FRACTION_BITS = 25

_RECIPROCAL_BITS = FRACTION_BITS + COEFFICIENT_BITS
_RECIPROCAL = (1 << _RECIPROCAL_BITS) // Q

BIAS = (1 << FRACTION_BITS) // (2 * Q)
"""Half the distance between two residues. Added to a sum of products, it makes `residue` round.

A fraction is off by about half its last place at most. With two factors below Q, the sum is then
off by less than this.
"""


def fraction(a: Value, bits: int = FRACTION_BITS) -> Value:
    """For an a below Q. The reciprocal is too wide for a DSP, so its top bit is an addition."""
    top = 1 << FRACTION_BITS
    top_and_rounding = Cat(Const(1 << (COEFFICIENT_BITS - 1), FRACTION_BITS), a)
    return (a * (_RECIPROCAL - top) + top_and_rounding)[_RECIPROCAL_BITS - bits : _RECIPROCAL_BITS]


def constant_fraction(a: int) -> int:
    return ((a << FRACTION_BITS) + Q // 2) // Q


def add_product(total: Value | int, b: Value, a_fraction: Value) -> Value:
    # Only the lowest bits count, so the fraction may as well be signed, as a DSP's factors are.
    return (b * a_fraction.as_signed() + total)[:FRACTION_BITS]


def residue(total: Value) -> Value:
    """The last place is dropped, which leaves a DSP room for the sign."""
    places = FRACTION_BITS - 1
    return (total[1:] * Q)[places : places + COEFFICIENT_BITS]
