"""The multiplier's chain of add/subtract lanes."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .stores import TRIT


class LaneChain(wiring.Component):
    """Lane i holds one secret coefficient and adds its term to the sum from lane i − 1.

    A pulse on `load` runs down the chain with the first sum of a pass, and each lane takes `trit`
    and `bus` as it goes by: lane i in cycle i, for use from cycle i + 1. It leaves on `loaded`
    after `lanes` cycles. Two operand buses let the next pass enter while this one drains.

    A lane is one LUT a bit, which leaves no carry-in: a +1 coefficient adds the operand plus one.
    The lanes forget their coefficients and sums two cycles after `active` falls, or a reset.
    """

    def __init__(self, *, lanes: int, bits: int) -> None:
        self._lanes, self._bits = lanes, bits
        super().__init__(
            {
                "active": In(1),
                "load": In(1),
                "trit": In(TRIT),
                "bus": In(1),
                "operands": In(bits).array(2),
                "sum_in": In(bits),
                "sum_out": Out(bits),
                "loaded": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        loads = Signal(self._lanes)
        m.d.sync += loads.eq(Cat(self.load, loads))

        # Verilator runs these plain expressions much faster than registers with conditions.
        clearing = Signal(init=1)
        m.d.sync += clearing.eq(~self.active)

        partial_sum = self.sum_in
        for number, load in enumerate(Cat(self.load, loads[:-1])):
            held = Signal(3, name=f"held{number}", reset_less=True)
            m.d.sync += held.eq(Mux(clearing, 0, Mux(load, Cat(self.trit, self.bus), held)))
            nonzero, negative, bus = held
            operand = Mux(bus, self.operands[1], self.operands[0])
            term = Mux(nonzero, operand ^ (~negative).replicate(self._bits), 0)

            next_sum = Signal(self._bits, name=f"sum{number}", reset_less=True)
            m.d.sync += next_sum.eq(Mux(clearing, 0, (partial_sum - term)[: self._bits]))
            partial_sum = next_sum
        m.d.comb += self.loaded.eq(loads[-1]), self.sum_out.eq(partial_sum)
        return m
