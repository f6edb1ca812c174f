"""The multiplier's chain of lanes, each of which adds one term to a passing sum."""

from typing import NamedTuple

from amaranth import Cat, Const, Module, Mux, Signal, Value, signed
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ....fabric.streams import bundle
from ..stores import TRIT
from .geometry import Geometry

TERM = data.StructLayout({"trit": TRIT, "bus": 1})
"""What a lane holds for one pass: a secret coefficient, and which operand bus it multiplies."""

_UPPER_FIELD = 23
"""Where a DSP's second sum begins. Its two coefficients then fill a 25-bit factor."""


class LaneChain(wiring.Component):
    """Lane i adds its term's product to the sum from lane i − 1, and passes that on a cycle later.

    A pulse on `load` runs down the chain just ahead of the first sum of a pass, and each lane takes
    `term` as it goes by. Two operand buses let the next pass enter while this one drains.
    Counting from `load`, lane i takes `term` as it is in cycle i, and first adds in cycle i + 2.
    It then sees `operands` as they were in the cycle before, and lane 0 sees `sum_in` as it is.

    An adder lane is one LUT a bit, which leaves no carry-in: there a +1 coefficient adds the
    operand plus one. DSP lanes are exact.

    They stand still in each cycle after one with `will_stop`, which no count above includes. A lane
    may then take its term a cycle early, so they must not stop where two passes follow at once.

    The lanes forget their terms and sums soon after `active` falls, and at once after a reset.
    """

    def __init__(self, geometry: Geometry, *, bits: int) -> None:
        self._geometry = geometry
        super().__init__(
            {
                "active": In(1),
                "will_stop": In(1),
                "load": In(1),
                "term": In(TERM),
                "operands": In(bits).array(2),
                "sum_in": In(bits),
                "sum_out": Out(bits),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, geometry = Module(), self._geometry
        partial_sum, load, clearing, first = self.sum_in, self.load, ~self.active, 0
        for size in (*geometry.adder_groups, *geometry.dsp_groups):
            # Clearing spreads a group a cycle, well ahead of the sums.
            earlier_clearing, clearing = clearing, Signal(init=1, name=f"clearing{first}")
            m.d.sync += clearing.eq(earlier_clearing)
            group = _Group(m, range(first, first + size), load, clearing, self.will_stop)
            choose = group.on_one_bus if geometry.gap else group.on_own_buses
            add = group.adders if first < sum(geometry.adder_groups) else group.dsps
            partial_sum = add(choose(self.term, self.operands), partial_sum)
            load, first = group.loads[-1], first + size
        m.d.comb += self.sum_out.eq(partial_sum)
        return m


class _Factors(NamedTuple):
    """What a lane multiplies."""

    trit: data.View
    operand: Value


class _Group:
    """Builds some consecutive lanes: first their factors, and then what adds those up."""

    def __init__(
        self, m: Module, lanes: range, load: Value, clearing: Value, will_stop: Value
    ) -> None:
        self._m, self._lanes, self._clearing = m, lanes, clearing
        self._runs = Signal(name=f"runs{lanes[0]}", init=1)
        m.d.sync += self._runs.eq(~will_stop | self._clearing)
        self.loads = Signal(len(lanes), name=f"loads{lanes[0]}")
        with m.If(self._runs):
            m.d.sync += self.loads.eq(Cat(load, self.loads))

    def on_own_buses(self, term: data.View, buses: list[Value]) -> list[_Factors]:
        broadcast = bundle(self._m, "broadcast", term=term, even=buses[0], odd=buses[1])
        near = self._registered(f"broadcast{self._lanes[0]}", broadcast)
        terms = (self._held(lane, near.term) for lane in self._lanes)
        return [_Factors(held.trit, Mux(held.bus, near.odd, near.even)) for held in terms]

    def on_one_bus(self, term: data.View, buses: list[Value]) -> list[_Factors]:
        """All change to the first lane's bus when it does."""
        m, first = self._m, self._lanes[0]
        near = self._registered(f"broadcast{first}", term)
        bus, next_bus = Signal(name=f"bus{first}"), Signal(name=f"next_bus{first}")
        m.d.comb += next_bus.eq(Mux(self.loads[0], near.bus, bus))
        m.d.sync += bus.eq(next_bus)
        operand = self._registered(f"operand{first}", Mux(next_bus, buses[1], buses[0]))
        return [_Factors(self._held(lane, near.trit), operand) for lane in self._lanes]

    def adders(self, factors: list[_Factors], partial_sum: Value) -> Value:
        bits = len(partial_sum)
        for lane, (trit, operand) in zip(self._lanes, factors, strict=True):
            subtrahend = Mux(trit.nonzero, operand ^ (~trit.negative).replicate(bits), 0)
            partial_sum = self._registered(f"sum{lane}", (partial_sum - subtrahend)[:bits])
        return partial_sum

    def dsps(self, factors: list[_Factors], partial_sum: Value) -> Value:
        """One multiplication serves two lanes on one bus, whose sums lie side by side in a number.

        A sum goes down the row of DSPs twice: in the lower field, and then in the upper. The lower
        field starts in the middle of its range, so it never carries into the upper or borrows.
        """
        bits, count = len(partial_sum), len(factors) // 2
        after_first_round = Signal(bits)
        middle = Const(1 << (_UPPER_FIELD - 1), _UPPER_FIELD)
        sums = Cat(partial_sum | middle, after_first_round).as_signed()
        for lane, lower, upper in zip(self._lanes, factors, factors[count:], strict=False):
            both = _side_by_side(self._m, lower.trit, upper.trit)
            total = sums + both * lower.operand.as_signed()
            sums = self._registered(f"sums{lane}", total[: _UPPER_FIELD + bits].as_signed())
        self._m.d.comb += after_first_round.eq(sums)
        return sums[_UPPER_FIELD:]

    def _held(self, lane: int, offered: data.View) -> data.View:
        """What was `offered` when the load pulse last came by this lane."""
        held = Signal(offered.shape(), name=f"term{lane}", reset_less=True)
        loads = self.loads[lane - self._lanes[0]]
        self._m.d.sync += held.eq(Mux(self._clearing, 0, Mux(loads, offered, held)))
        return held

    def _registered(self, name: str, value: Value) -> Value:
        # Verilator runs these plain expressions much faster than registers with conditions.
        register = Signal(value.shape(), name=name, reset_less=True)
        self._m.d.sync += register.eq(Mux(self._clearing, 0, Mux(self._runs, value, register)))
        return register


def _side_by_side(m: Module, lower: data.View, upper: data.View) -> Value:
    """The number `lower` + `upper` * 2^_UPPER_FIELD, with no carry chain."""
    factor = Signal(signed(_UPPER_FIELD + 2), name="factor")
    # A negative `lower` is all ones, and takes one from `upper`.
    top_is_odd = upper.nonzero ^ lower.negative
    top_is_negative = upper.negative | (lower.negative & ~upper.nonzero)
    lower_field = Cat(lower.nonzero, lower.negative.replicate(_UPPER_FIELD - 1))
    m.d.comb += factor.eq(Cat(lower_field, top_is_odd, top_is_negative))
    return factor
