"""A short queue in LUT memory, for a producer that cannot stop at once."""

from amaranth import Module, Shape, Signal
from amaranth.hdl import ShapeLike
from amaranth.lib import memory, stream, wiring
from amaranth.lib.wiring import In, Out

from ..streams import fired


class Queue(wiring.Component):
    """First in, first out, for up to `capacity` entries. `flush` drops what it holds.

    A `push` may follow `has_room` by `latency` cycles. After a reset it writes `entry` over all its
    memory, a word a cycle. Its owner gives it zeros then, so no secret outlasts a program.
    """

    def __init__(self, shape: ShapeLike, *, capacity: int, latency: int = 2) -> None:
        self._bits, self._capacity = Shape.cast(shape).width, capacity
        # An entry counts a cycle after its push, and `has_room` falls a cycle after that.
        self._most_with_room = capacity - latency - 2
        super().__init__(
            {
                "has_room": Out(1),
                "push": In(1),
                "entry": In(shape),
                "o": Out(stream.Signature(shape)),
                "flush": In(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, depth = Module(), 1 << self._capacity.bit_length()
        m.submodules.entries = entries = memory.Memory(shape=self._bits, depth=depth, init=[])
        write, read = entries.write_port(), entries.read_port(domain="comb")
        wiping, held = Signal(init=1), Signal(range(depth))
        m.d.comb += [
            write.en.eq(self.push | wiping),
            write.data.eq(self.entry),
            held.eq(write.addr - read.addr),
            self.o.valid.eq(~wiping & (write.addr != read.addr)),
            self.o.payload.eq(read.data),
        ]
        is_low = self.flush | (held <= self._most_with_room)
        m.d.sync += self.has_room.eq(~wiping & is_low)

        with m.If(write.en):
            m.d.sync += write.addr.eq(write.addr + 1)
        with m.If(write.addr == depth - 1):
            m.d.sync += wiping.eq(0)
        with m.If(self.flush & ~wiping):
            m.d.sync += read.addr.eq(write.addr)
        with m.Elif(fired(self.o)):
            m.d.sync += read.addr.eq(read.addr + 1)
        return m
