"""Reads memory as a stream of bit fields."""

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..commands import READ
from ..streams import command_port, fired, last_bit_on_bus, register_before
from .port import MEMORY_BITS, PLACE, READ_ACCESS
from .prefetcher import Prefetcher

_WORDS_AHEAD = 7
_POSITION = data.StructLayout({"bit": range(MEMORY_BITS), "word": 1})


class Reader(wiring.Component):
    """Gives up to a field a cycle from any bit address. Bits above the field are not cleared.

    A field is cut from the word in which it ends, and the word before that. After a bus error the
    fields end, and `failed` is set.
    """

    def __init__(self, *, bus_bits: int) -> None:
        self._bus_bits = bus_bits
        super().__init__(
            {
                "command": command_port(READ),
                "place": In(PLACE),
                "access": Out(READ_ACCESS),
                "o": Out(stream.Signature(bus_bits)),
                "failed": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, starts = Module(), fired(self.command)
        m.submodules.words = words = Prefetcher(ahead=_WORDS_AHEAD)
        wiring.connect(m, words.access, wiring.flipped(self.access))
        m.d.comb += [
            self.command.ready.eq(1),
            words.restart.eq(starts),
            words.place.eq(self.place),
            self.failed.eq(words.failed),
        ]

        # `start` counts from the earlier word's lowest bit, and `end` from the current word's.
        # Only a first field can end in the next word, and the current one is then passed over.
        earlier_word, last_bit = Signal(MEMORY_BITS), Signal(range(self._bus_bits))
        start, end, next_end = Signal(_POSITION), Signal(_POSITION), Signal(_POSITION)
        cut = register_before(m, self.o, flush=starts)
        m.d.comb += [
            cut.payload.eq(self._shifted(m, Cat(earlier_word, words.o.payload), start)),
            cut.valid.eq(words.o.valid & ~end.word),
            next_end.eq(end.bit + last_bit + 1),
            words.o.ready.eq(end.word | (cut.ready & next_end.word)),
        ]
        with m.If(fired(cut)):
            m.d.sync += end.bit.eq(next_end.bit), start.eq(end.bit + 1 + MEMORY_BITS)
        with m.If(fired(words.o)):
            m.d.sync += earlier_word.eq(words.o.payload), end.word.eq(0)
            m.d.sync += start.word.eq(fired(cut) & end.bit.all())

        with m.If(starts):
            wanted = last_bit_on_bus(self.command.payload, self._bus_bits)
            m.d.sync += last_bit.eq(wanted), end.eq(self.place.bit + wanted)
            m.d.sync += start.bit.eq(self.place.bit), start.word.eq(1)
        return m

    def _shifted(self, m: Module, bits: Value, start: data.View) -> Value:
        """The field at `start`. The longest steps come first, which keeps the later ones narrow."""
        for low in 4, 2, 0:
            step = 1 << low
            window = Signal(self._bus_bits + step - 1, name=f"window{step}")
            m.d.comb += window.eq(bits >> start.as_value()[low : low + 2] * step)
            bits = window
        return bits
