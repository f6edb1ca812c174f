"""Divides a product into passes, and decides when each may begin."""

from amaranth import Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from ....fabric.streams import delayed
from ..commands import INDEX_BITS, VECTOR_DEPTH
from .geometry import Geometry
from .sums import RETURN_CYCLES, SHARES_OVERLAP

SLOT = data.StructLayout(
    {"is_first": 1, "is_last": 1, "is_adder": 1, "bus": 1, "is_shared": 1, "in_final_pass": 1}
)
"""The share of a pass that goes to one lane of each chain."""

_JOINING_CYCLES = 4
"""What several chains need more between passes, to add their sums and to find their operands."""
_SETTLING_CYCLES = 7
"""After a product's last slot, until the multiplier's stages have no more use for its command."""


class Scheduler(wiring.Component):
    """Gives a `slot` a cycle for each lane of a chain, in as many passes as the terms need.

    While it is `loading`, `term` is the number of the first chain's term. `terms_after` is how many
    follow that, and is negative if there is no such term. `last_term` and `last_result` must be
    steady from the cycle after `start` until it is `idle` again, which is when the final pass has
    entered the chains.

    Where the terms would leave the second chain empty in one pass, and it `may_share`, the first
    pass is shared: both chains hold the same terms, and each makes half of the sums.

    A pass waits until it `has_origins`, any but the first while the operand `is_arriving`, and the
    final one until there is `room_for_results`.
    """

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        super().__init__(
            {
                "start": In(1),
                "last_term": In(INDEX_BITS),
                "last_result": In(INDEX_BITS),
                "may_share": In(1),
                "has_origins": In(1),
                "is_arriving": In(1),
                "room_for_results": In(1),
                "slot": Out(SLOT),
                "loading": Out(1),
                "term": Out(INDEX_BITS),
                "terms_after": Out(range(-VECTOR_DEPTH, VECTOR_DEPTH)),
                "idle": Out(1),
                "waiting": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, slot, geometry = Module(), self.slot, self._geometry
        terms_after, loading, lanes = self.terms_after, self.loading, geometry.chain_lanes
        next_pass_is_final = delayed(m, terms_after < geometry.lanes)
        has_room = delayed(m, self.room_for_results)
        age = Signal(INDEX_BITS + 1)  # of the pass: it is 1 at its first slot
        last_age = self.last_result
        if geometry.chains > 1:
            last_sum = Mux(slot.is_shared, self.last_result >> 1, self.last_result)
            idle_cycles = Mux(slot.is_shared, geometry.gap + SHARES_OVERLAP, geometry.gap)
            last_age = delayed(m, last_sum + idle_cycles)
        is_first_pass, chain_is_free = Signal(), Signal()

        # After its last slot, the first chain passes over the terms that the others have taken.
        step = Mux(slot.is_last & ~slot.is_shared, 1 + geometry.lanes - lanes, 1)
        with m.If(loading):
            m.d.sync += terms_after.eq(terms_after - step), self.term.eq(self.term + step)
        m.d.sync += age.eq(age + 1), slot.is_first.eq(0)
        m.d.sync += slot.is_last.eq(loading & (age == lanes - 1))
        with m.If(age == sum(geometry.adder_groups)):
            m.d.sync += slot.is_adder.eq(0)
        with m.If(slot.is_last):
            m.d.sync += loading.eq(0)
        returned = RETURN_CYCLES + (_JOINING_CYCLES if geometry.chains > 1 else 0) - 2
        with m.If(age == Mux(slot.in_final_pass, lanes + _SETTLING_CYCLES, lanes + returned)):
            m.d.sync += chain_is_free.eq(1)

        with m.FSM() as phase:
            with m.State("IDLE"):
                with m.If(self.start):
                    m.d.sync += slot.in_final_pass.eq(0), is_first_pass.eq(1)
                    m.next = "COUNTING_TERMS"
            with m.State("COUNTING_TERMS"):
                m.d.sync += terms_after.eq(self.last_term), self.term.eq(0)
                m.d.sync += slot.is_shared.eq(self._sharing_pays())
                m.next = "SIZING_FIRST_PASS"
            with m.State("SIZING_FIRST_PASS"):
                m.next = "LAUNCHING"
            with m.State("LAUNCHING"):
                m.d.comb += self.waiting.eq(
                    (next_pass_is_final & ~has_room) | (self.is_arriving & ~is_first_pass)
                )
                with m.If(~self.waiting & self.has_origins):
                    m.d.sync += age.eq(1), loading.eq(1), chain_is_free.eq(0)
                    m.d.sync += slot.is_first.eq(1), slot.is_adder.eq(1), slot.bus.eq(~slot.bus)
                    m.d.sync += slot.in_final_pass.eq(next_pass_is_final)
                    m.next = "PASSING"
            with m.State("PASSING"):
                # The next pass follows this one's last sum, and needs its first to have come back.
                with m.If(chain_is_free & (age >= last_age)):
                    m.d.sync += is_first_pass.eq(0), slot.is_shared.eq(0)
                    with m.If(slot.in_final_pass):
                        m.next = "IDLE"
                    with m.Else():
                        m.next = "LAUNCHING"
        m.d.comb += self.idle.eq(phase.ongoing("IDLE"))
        return m

    def _sharing_pays(self) -> Value:
        geometry = self._geometry
        if geometry.chains == 1:
            return Const(0)
        leaves_second_empty = ~self.last_term[exact_log2(geometry.chain_lanes)]
        is_long = (self.last_term >= geometry.lanes) & (self.last_result >= geometry.chain_lanes)
        return self.may_share & leaves_second_empty & is_long
