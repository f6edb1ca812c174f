"""Writes a stream of bit fields to memory."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..commands import SCATTER, WRITE
from ..parts.packer import Packer
from ..streams import command_port, fields, fired, index_shape
from .port import MEMORY_BITS, PLACE, WRITE_ACCESS


class Writer(wiring.Component):
    """Packs fields from any byte address, and touches only the bytes that they cover.

    The last bytes go out with the closing field. With `scatter`, fields can instead be ORed into
    memory at a stride, from any bit address. After a bus error it stays busy and sets `failed`.
    `if_equal` is that operand of the last WRITE. A `prompt` port takes every request at once.
    """

    def __init__(self, *, bus_bits: int, scatter: bool, prompt: bool) -> None:
        self._bus_bits, self._can_scatter, self._prompt = bus_bits, scatter, prompt
        super().__init__(
            {
                "command": command_port(WRITE),
                "scatter": command_port(SCATTER),
                "place": In(PLACE),
                "i": In(fields(bus_bits)),
                "access": Out(WRITE_ACCESS),
                "if_equal": Out(1),
                "busy": Out(1),
                "failed": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.packer = packer = Packer(bits=self._bus_bits)
        scattering, stepping = Signal(), Signal()
        access, merging = self.access, Signal()
        storing = merging | self.failed | (0 if self._prompt else access.request)
        m.d.comb += [
            # A scattered field is a string of its own.
            packer.i.payload.eq(self.i.payload),
            packer.i.payload.close.eq(self.i.payload.close | scattering),
            packer.i.valid.eq(self.i.valid & ~stepping),
            self.i.ready.eq(packer.i.ready & ~stepping),
            self.busy.eq(packer.busy | storing | stepping | access.request | access.pending),
            self.command.ready.eq(~self.busy),
            self.scatter.ready.eq(~self.busy),
        ]

        # A string begins at `origin` in each cycle with `seeks`.
        seeks, origin = Signal(), Signal(PLACE)
        m.d.comb += seeks.eq(fired(self.command)), origin.eq(self.place)
        with m.If(fired(self.command)):
            m.d.sync += self.access.vault.eq(self.place.vault)
            m.d.sync += self.if_equal.eq(self.command.payload.if_equal)

        if self._can_scatter:
            next_place, stride = Signal(PLACE), Signal.like(self.scatter.payload.stride_bits)
            with m.If(fired(self.scatter)):
                m.d.sync += scattering.eq(1), stride.eq(self.scatter.payload.stride_bits)
            with m.If(scattering & fired(self.i)):
                m.d.sync += stepping.eq(1), next_place.eq(next_place.as_value() + stride)
            with m.If(stepping):
                m.d.comb += seeks.eq(~packer.busy), origin.eq(next_place)
                m.d.sync += stepping.eq(packer.busy)
            with m.If(fired(self.command)):
                m.d.sync += next_place.eq(self.place), scattering.eq(0)

        m.d.comb += packer.skip.eq(seeks), packer.skip_bits.eq(origin.bit)
        self._store(m, merging)
        with m.If(self._gather(m, packer.o, seeks, origin, storing=storing)):
            m.d.sync += access.request.eq(1), merging.eq(scattering)
        m.d.comb += access.write.eq(~merging)
        return m

    def _gather(
        self,
        m: Module,
        packed: stream.Interface,
        seeks: Value,
        origin: data.View,
        *,
        storing: Value,
    ) -> Value:
        """Collects packed words as the parts of a memory word. Returns whether one is complete."""
        access, part_bits = self.access, self._bus_bits
        parts, part_bytes = MEMORY_BITS // part_bits, part_bits // 8
        word, part = Signal.like(access.word), Signal(index_shape(parts))
        first_byte = Signal(range(part_bytes))
        from_first = Const(-1, part_bytes) << first_byte
        beyond_last = Const(-2, part_bytes) << packed.payload.last_byte
        covered = (from_first & ~beyond_last)[:part_bytes]
        ends_word = (part == parts - 1) | packed.payload.close
        m.d.comb += packed.ready.eq(~storing | ~ends_word)

        word_data, word_bytes = [], []
        for number in range(parts - 1):
            held_data, held_bytes = Signal(part_bits), Signal(part_bytes)
            with m.If(fired(packed) & (part == number)):
                m.d.sync += held_data.eq(packed.payload.data), held_bytes.eq(covered)
            with m.If(seeks):
                m.d.sync += held_bytes.eq(0)
            word_data.append(Mux(part > number, held_data, packed.payload.data))
            word_bytes.append(Mux(part > number, held_bytes, Mux(part == number, covered, 0)))
        word_data.append(packed.payload.data)
        word_bytes.append(Mux(part == parts - 1, covered, 0))

        with m.If(fired(packed)):
            m.d.sync += part.eq(Mux(part == parts - 1, 0, part + 1)), first_byte.eq(0)
            with m.If(ends_word):
                m.d.sync += [
                    access.word.eq(word),
                    access.data.eq(Cat(word_data)),
                    access.bytes.eq(Cat(word_bytes)),
                    word.eq(word + 1),
                ]
        with m.If(seeks):
            m.d.sync += word.eq(origin.word), part.eq(origin.bit[len(self.i.payload.last_bit) :])
            m.d.sync += first_byte.eq(origin.bit >> 3)
        return fired(packed) & ends_word

    def _store(self, m: Module, merging: Signal) -> None:
        """Writes the gathered word. While `merging`, it first waits for what memory holds there."""
        access = self.access
        with m.If(access.taken):
            m.d.sync += access.request.eq(0)
        if self._can_scatter:
            with m.If(access.done):
                m.d.sync += access.data.eq(access.data | access.read_data), merging.eq(0)
                m.d.sync += access.request.eq(1)
        with m.If(access.failed):
            m.d.sync += self.failed.eq(1)
