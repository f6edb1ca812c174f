"""The roots of unity that each step of the processor needs (FIPS 203, section 4.3)."""

from .commands import ROW_COEFFICIENTS, ROWS, Q
from .modular import constant_fraction
from .schedule import LAYERS

ZETA = 17
"""A primitive 256th root of unity modulo Q."""

PAIRS_IN_ROW = ROW_COEFFICIENTS // 2


def _bit_reversed(index: int) -> int:
    return int(f"{index:0{LAYERS}b}"[::-1], 2)


def twiddles(pair: int) -> list[int]:
    """For one pair of a row: by direction, then by layer, padded to eight, then by step."""

    def twiddle(sign: int, layer: int, step: int) -> int:
        block = (PAIRS_IN_ROW * step + pair) % (1 << layer)
        return pow(ZETA, sign * _bit_reversed((1 << layer) + block), Q)

    layers = (*range(LAYERS), LAYERS - 1)
    return [
        twiddle(s, layer, step) for s in (1, -1) for layer in layers for step in range(ROWS // 2)
    ]


def gammas(pair: int) -> list[int]:
    """For one pair of each row, as fractions (algorithm 11)."""
    exponents = (2 * _bit_reversed(PAIRS_IN_ROW * row + pair) + 1 for row in range(ROWS))
    return [constant_fraction(pow(ZETA, exponent, Q)) for exponent in exponents]
