"""The mover: the one bus on which fields pass between engines."""

from collections.abc import Sequence

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from .commands import (
    COUNT,
    COUNT_BITS,
    FROM_MEMORY,
    FROM_ZERO,
    LITERAL,
    LITERAL_BITS,
    LOOP_BITS,
    MOVE,
    TO_MEMORY,
    LoopIndex,
)
from .declarations import Sink, Source
from .streams import (
    SkidBuffer,
    command_port,
    field_layout,
    fields,
    fired,
    has,
    has_room_for_pairs,
    is_too_wide,
    last_bit_on_bus,
)


class Mover(wiring.Component):
    """Runs MOVE and LITERAL at a field a cycle, from one of `sources` to any of `sinks`.

        cycle      0              1                     2
                   command taken  field taken from      field offered to the sinks,
                                  the source            until all take it together

    `moving` is set in each cycle in which a field is taken, `delivering` while one is on its way
    to the sinks, and `busy` from the command until the last has arrived.
    `count_value` is the value of the pointer that COUNT names.
    """

    def __init__(self, *, bus_bits: int, sources: Sequence[Source], sinks: Sequence[Sink]) -> None:
        self._bus_bits, self._sinks = bus_bits, sinks
        self._sources = [source for source in sources if source is not FROM_ZERO]
        inputs = {source.name.lower(): In(stream.Signature(bus_bits)) for source in self._sources}
        outputs = {sink.name.lower(): Out(fields(bus_bits)) for sink in sinks}
        super().__init__(
            {
                "move": command_port(MOVE),
                "literal": command_port(LITERAL),
                "count": command_port(COUNT),
                "count_value": In(COUNT_BITS + 1),
                "index": In(LOOP_BITS),
                "outer_index": In(LOOP_BITS),
                "sources": Out(wiring.Signature(inputs)),
                "sinks": Out(wiring.Signature(outputs)),
                "chosen_sources": Out(Source.room),
                "last_bit": Out(range(bus_bits)),
                "bad_move": Out(1),
                "bad_literal": Out(1),
                "taking": Out(1),
                "moving": Out(1),
                "delivering": Out(1),
                "busy": Out(1),
                "uses_memory": Out(1),
            }
        )

    def source(self, source: Source) -> stream.Interface:
        return getattr(self.sources, source.name.lower())

    def sink(self, sink: Sink) -> stream.Interface:
        return getattr(self.sinks, sink.name.lower())

    def has_chosen(self, source: Source) -> Value:
        """Whether the last command reads this source. It is doing so while `taking` is set."""
        return self.chosen_sources[source.number]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        beat = data.StructLayout({"field": field_layout(self._bus_bits), "sinks": Sink.room})
        m.submodules.bus = bus = SkidBuffer(beat)
        field_number, last_number = Signal(COUNT_BITS), Signal(COUNT_BITS)
        is_literal, is_pair = Signal(), Signal()
        is_last_field = is_literal | (field_number == last_number)
        constant, mask = Signal(LITERAL_BITS), Signal(self._bus_bits)
        close, sinks = Signal(), Signal(Sink.room)

        # XORing everything that is chosen is both the multiplexer and `xor_memory`.
        value, supplied = constant, self.taking
        for source in self._sources:
            port, chosen = self.source(source), self.has_chosen(source)
            value ^= Mux(chosen, port.payload, 0)
            supplied &= port.valid | ~chosen
            m.d.comb += port.ready.eq(chosen & self.moving)
        m.d.comb += [
            bus.i.valid.eq(supplied),
            bus.i.payload.field.data.eq(value & mask),
            bus.i.payload.field.last_bit.eq(self.last_bit),
            bus.i.payload.field.close.eq(close & is_last_field),
            bus.i.payload.field.is_pair.eq(is_pair),
            bus.i.payload.sinks.eq(sinks),
            self.moving.eq(fired(bus.i)),
            self.delivering.eq(bus.o.valid),
            self.busy.eq(self.taking | self.delivering),
        ]

        move, literal = self.move.payload, self.literal.payload
        is_counted, count_is_zero = Signal(), Signal()

        def set_width(last_bit: Value) -> None:
            m.d.sync += self.last_bit.eq(last_bit)
            m.d.sync += mask.eq(Cat(1, *(last_bit >= bit for bit in range(1, self._bus_bits))))

        def begin_move() -> None:
            set_width(last_bit_on_bus(move, self._bus_bits))
            with m.If(move.paired & has_room_for_pairs(self._bus_bits)):
                # A pair has the number of its second field.
                m.d.sync += is_pair.eq(1), field_number.eq(is_counted + 1)
            for source in self._sources:
                is_xored = move.xor_memory if source is FROM_MEMORY else 0
                m.d.sync += self.has_chosen(source).eq((move.source == source) | is_xored)
            with m.If(~is_counted):
                m.d.sync += last_number.eq(move.last_field)
            m.d.sync += is_literal.eq(0), is_counted.eq(0), count_is_zero.eq(0)
            m.d.sync += constant.eq(0), close.eq(move.close), sinks.eq(move.sinks)

        def begin_literal() -> None:
            set_width(literal.last_bit)
            m.d.sync += self.chosen_sources.eq(0), is_literal.eq(1)
            m.d.sync += constant.eq(literal.value), close.eq(literal.close)
            m.d.sync += sinks.eq(1 << literal.sink)
            with m.If(literal.index == LoopIndex.INNER):
                m.d.sync += constant[:LOOP_BITS].eq(self.index)
            with m.If(literal.index == LoopIndex.OUTER):
                m.d.sync += constant[:LOOP_BITS].eq(self.outer_index)

        with m.FSM() as phase:
            with m.State("IDLE"):
                m.d.comb += [port.ready.eq(1) for port in (self.move, self.literal, self.count)]
                # Counted fields are numbered from one, which saves subtracting one from the count.
                m.d.sync += field_number.eq(is_counted), is_pair.eq(0)
                with m.If(self.count.valid):
                    m.d.sync += last_number.eq(self.count_value), is_counted.eq(1)
                    m.d.sync += count_is_zero.eq(self.count_value == 0)
                with m.If(self.move.valid):
                    begin_move()
                with m.Else():  # Idle registers are free to follow LITERAL, which saves enables.
                    begin_literal()
                with m.If((self.move.valid & ~count_is_zero) | self.literal.valid):
                    m.next = "TAKING"
            with m.State("TAKING"):
                with m.If(self.moving):
                    m.d.sync += field_number.eq(field_number + Mux(is_pair, 2, 1))
                    with m.If(is_last_field):
                        m.next = "IDLE"
        m.d.comb += self.taking.eq(phase.ongoing("TAKING"))

        self._check_commands(m, is_odd=Mux(is_counted, last_number[0], ~move.last_field[0]))
        self._deliver(m, bus.o)

        # A field for memory may still be in the buffer after the next command has begun.
        reads = self.taking & self.has_chosen(FROM_MEMORY)
        writes, write_in_buffer = self.taking & has(sinks, TO_MEMORY), Signal()
        buffer_keeps_a_field = bus.o.valid & (~bus.i.ready | ~bus.o.ready)
        m.d.sync += write_in_buffer.eq(writes | (write_in_buffer & buffer_keeps_a_field))
        m.d.comb += self.uses_memory.eq(reads | writes | write_in_buffer)
        return m

    def _check_commands(self, m: Module, *, is_odd: Value) -> None:
        """Finds the commands that name an absent source or sink, or whose fields do not fit."""
        move, literal = self.move.payload, self.literal.payload
        absent_sinks = Const(~sum(self._sinks), Sink.room)
        m.d.comb += self.bad_move.eq(
            ~move.source.matches(FROM_ZERO, *self._sources)
            | (move.sinks & absent_sinks).any()
            | is_too_wide(move, self._bus_bits)
            | (move.paired & (is_odd | (move.source != FROM_MEMORY)))
        )
        m.d.comb += self.bad_literal.eq(absent_sinks.bit_select(literal.sink, 1))

    def _deliver(self, m: Module, bus: stream.Interface) -> None:
        """Offers a field to each of its sinks once all the others are ready for it too."""
        beat = bus.payload
        agrees = {sink: self.sink(sink).ready | ~has(beat.sinks, sink) for sink in self._sinks}
        m.d.comb += bus.ready.eq(Cat(agrees.values()).all())
        for sink in self._sinks:
            port = self.sink(sink)
            others_agree = Cat(each for other, each in agrees.items() if other is not sink).all()
            m.d.comb += port.valid.eq(bus.valid & has(beat.sinks, sink) & others_agree)
            m.d.comb += port.payload.eq(beat.field)
            if sink is not TO_MEMORY:
                # So that a string can end in memory and still go on in, say, a hash.
                m.d.comb += port.payload.close.eq(beat.field.close & ~has(beat.sinks, TO_MEMORY))
