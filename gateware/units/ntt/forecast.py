"""Tells the sponge when it has squeezed enough for SampleNTT, well before the sampler knows."""

from amaranth import Array, Cat, Const, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from ...fabric.streams import delayed, registered
from ..sponge.keccak_steps import LANE_BITS
from ..sponge.ring import ENDLESS_OUTPUT
from .commands import BLOCK_LANES, COEFFICIENT_BITS, COEFFICIENTS, Q

_NIBBLE = 4
_BLOCK_BITS = LANE_BITS * BLOCK_LANES


class Forecast(wiring.Component):
    """Counts the candidates below Q in each chunk, as the sponge gives it.

    The sampler takes nearly a permutation's time for a block. The next hash can begin meanwhile.
    """

    def __init__(self) -> None:
        super().__init__({"squeezed": In(ENDLESS_OUTPUT)})

    def elaborate(self, platform: object) -> Module:
        m, squeezed = Module(), self.squeezed
        chunk_bits = len(squeezed.chunk)
        chunk_starts = range(0, _BLOCK_BITS, chunk_bits)
        number = Signal(range(len(chunk_starts)))
        ends_block = number == len(chunk_starts) - 1
        # A candidate may begin in the chunk before.
        earlier = Signal(COEFFICIENT_BITS - _NIBBLE)
        with m.If(squeezed.valid):
            m.d.sync += earlier.eq(squeezed.chunk[-len(earlier) :]), number.eq(number + 1)
            with m.If(ends_block):
                m.d.sync += number.eq(0)

        # Test the 12 bits that end with each nibble, and keep the tests that are of a candidate.
        bits, ends = Cat(earlier, squeezed.chunk), range(_NIBBLE, chunk_bits + 1, _NIBBLE)
        is_below = Cat(bits[end - _NIBBLE :][:COEFFICIENT_BITS] < Q for end in ends)
        is_candidate = Array(
            Cat(Const(_ends_candidate(start + end), 1) for end in ends) for start in chunk_starts
        )
        tested = registered(
            m,
            "tested",
            valid=squeezed.valid,
            ends_block=ends_block,
            accepted=is_below & is_candidate[number],
        )
        # Of three nibbles in a row, at most one ends a candidate.
        ones = [tested.accepted[first : first + 3].any() for first in range(0, len(ends), 3)]
        count = sum(delayed(m, sum(ones[first : first + 6])) for first in range(0, len(ones), 6))
        counted = delayed(m, tested, name="counted")

        total = Signal(range(2 * COEFFICIENTS))
        block_is_counted = delayed(m, counted.valid & counted.ends_block)
        m.d.comb += squeezed.is_enough.eq(block_is_counted & (total >= COEFFICIENTS))
        with m.If(squeezed.is_enough):
            m.d.sync += total.eq(0)
        with m.Elif(counted.valid):
            m.d.sync += total.eq(total + count)
        return m


def _ends_candidate(bits_into_block: int) -> bool:
    return bits_into_block % COEFFICIENT_BITS == 0 and bits_into_block <= _BLOCK_BITS
