"""Where in the operand each pass of a product begins."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ....fabric.streams import delayed
from ..commands import INDEX_BITS
from .geometry import Geometry


class Origins(wiring.Component):
    """Has each chain's `origins` for the next pass, once they `are_ready`.

    The first chain begins at `first_operand`, which is read a cycle after `start`, and at
    `next_origin` after each `moves_on`. The second begins a chain's length further on, modulo the
    period. In the first pass it begins `first_distance` further on, which is read a cycle later.

    `reach` stays a few ahead of every position that the first pass reads.
    """

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        super().__init__(
            {
                "start": In(1),
                "first_operand": In(INDEX_BITS),
                "last_operand": In(INDEX_BITS),
                "first_distance": In(INDEX_BITS),
                "moves_on": In(1),
                "next_origin": In(INDEX_BITS),
                "origins": Out(INDEX_BITS).array(geometry.chains),
                "are_ready": Out(1, init=1),
                "reach": Out(INDEX_BITS + 1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, first = Module(), self.origins[0]
        begins = delayed(m, self.start)
        has_begun, has_moved = delayed(m, begins), delayed(m, self.moves_on)
        with m.If(begins):
            m.d.sync += first.eq(self.first_operand)
        with m.Elif(self.moves_on):
            m.d.sync += first.eq(self.next_origin)

        furthest = first
        if self._geometry.chains > 1:
            furthest = first + Mux(has_begun, self.first_distance, self._geometry.chain_lanes)
            second = Signal(INDEX_BITS + 1)
            is_beyond = second > self.last_operand
            with m.If(has_begun | has_moved):
                m.d.sync += second.eq(furthest)
            with m.Elif(is_beyond):
                m.d.sync += second.eq(second - self.last_operand - 1)
            m.d.comb += self.origins[1].eq(second), self.are_ready.eq(~is_beyond)

        m.d.sync += self.reach.eq(Mux(self.start, 0, Mux(has_begun, furthest, self.reach + 1)))
        return m
