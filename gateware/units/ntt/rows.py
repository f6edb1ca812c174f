"""Rows of coefficients, and the buffer in which they wait for the processor."""

from amaranth import Module, Mux, Signal
from amaranth.lib import data, memory, stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.streams import SWEEP, delayed, fired
from .commands import COEFFICIENT_BITS, ROW_COEFFICIENTS

ROW = data.ArrayLayout(COEFFICIENT_BITS, ROW_COEFFICIENTS)
ROWS_IN_ORDER = stream.Signature(ROW)
RESULT = data.StructLayout({"row": ROW, "bits": range(COEFFICIENT_BITS + 1)})
"""A row on its way out, and the width to which its coefficients are to be compressed."""

_LATE_ROWS = 10


class RowBuffer(wiring.Component):
    """First in, first out, in block RAM. Several rows may still come after `has_room` falls."""

    def __init__(self, *, depth: int) -> None:
        self._depth = depth
        super().__init__(
            {
                "has_room": Out(1),
                "push": In(1),
                "row": In(ROW),
                "o": Out(ROWS_IN_ORDER),
                "wipe": In(SWEEP),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, wipes = Module(), self.wipe.en
        m.submodules.rows = rows = memory.Memory(shape=ROW.size, depth=self._depth, init=[])
        write, read = rows.write_port(), rows.read_port()
        pushed, taken, held = (Signal(range(self._depth)) for _ in range(3))
        m.d.sync += [
            write.en.eq(self.push | wipes),
            write.addr.eq(Mux(wipes, self.wipe.address, pushed)),
            write.data.eq(Mux(wipes, 0, self.row)),
            pushed.eq(pushed + self.push),
            taken.eq(read.addr),
            # A row can be read from the cycle after it was written.
            self.o.valid.eq(read.addr != delayed(m, pushed, name="written")),
            self.has_room.eq(held < self._depth - _LATE_ROWS),
        ]
        m.d.comb += [
            read.addr.eq(Mux(fired(self.o), taken + 1, taken)),
            self.o.payload.eq(read.data),
            held.eq(pushed - taken),
        ]
        return m
