"""The memories of the codeword store: one for the message, and one for each parity register."""

from amaranth import Module, Mux, Signal
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from .commands import SETTING_BITS


class BitMemory(wiring.Component):
    """`bit` is the one at `address`. `toggle` inverts it, and `clear` zeroes it.

    `en` must be set for either. It is apart from `toggle` so that no enable depends on the data.
    """

    def __init__(self, *, depth: int) -> None:
        self._depth = depth
        super().__init__(
            {
                "address": In(range(depth)),
                "en": In(1),
                "toggle": In(1),
                "clear": In(1),
                "bit": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.bits = bits = memory.Memory(shape=1, depth=self._depth, init=[])
        write, read = bits.write_port(), bits.read_port(domain="comb")
        m.d.comb += [
            read.addr.eq(self.address),
            self.bit.eq(read.data),
            write.addr.eq(self.address),
            write.en.eq(self.en),
            write.data.eq((read.data ^ self.toggle) & ~self.clear),
        ]
        return m


class ParityRegister(wiring.Component):
    """A cyclic register of `last` + 1 bits, seen one `bit` at a time; unused if `last` is zero.

    `load` XORs `bit_in` into the bit in view. `step` moves on to the next one, or with `strides`
    by `stride` places, which needs `can_stride`. `wipe` clears a bit each cycle, past `last` too.
    """

    def __init__(self, *, can_stride: bool) -> None:
        self._can_stride = can_stride
        super().__init__(
            {
                "last": In(SETTING_BITS),
                "stride": In(SETTING_BITS),
                "rewind": In(1),
                "step": In(1),
                "strides": In(1),
                "load": In(1),
                "bit_in": In(1),
                "wipe": In(1),
                "bit": Out(1),
                "at_last": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.memory = bits = BitMemory(depth=1 << SETTING_BITS)
        place = Signal(SETTING_BITS)
        m.d.comb += [
            bits.address.eq(place),
            bits.en.eq((self.load & (self.last != 0)) | self.wipe),
            bits.toggle.eq(self.bit_in),
            bits.clear.eq(self.wipe),
            self.bit.eq(bits.bit),
            self.at_last.eq(place == self.last),
        ]
        moves = self.step | self.wipe
        if self._can_stride:
            ahead = place + Mux(self.strides, self.stride, 1)
            room = self.last - ahead  # Past the end, its complement is `ahead` − (`last` + 1).
            next_place = Mux(room[-1] & ~self.wipe, ~room, ahead)
            returns = self.rewind
        else:
            next_place = place + 1
            returns = self.rewind | (self.step & self.at_last & ~self.wipe)
        with m.If(returns):
            m.d.sync += place.eq(0)
        with m.Elif(moves):
            m.d.sync += place.eq(next_place)
        return m
