"""The streams between engines, and the registers from which pipelines are built.

There are two kinds of pipeline. One that its consumer can stall is a chain of `StreamRegister`s.
One that never stalls is a chain of `registered` and `delayed` values.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.hdl import ShapeLike, ValueLike
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from .commands import PAIRED_BITS, STORE_ADDRESS_BITS
from .encoding import Command

SWEEP = wiring.Signature({"en": Out(1), "address": Out(STORE_ADDRESS_BITS)})
"""The wiper's visit to a memory, which stores zero at `address` in each cycle with `en`."""


def field_layout(bus_bits: int) -> data.StructLayout:
    """A field is a piece of a bit string, from one bit to the width of the bus.

    Its `data` is zero above `last_bit`, and `close` marks the last field of the string. One that
    `is_pair` stands for two of half its width, the first in its lower half.
    """
    return data.StructLayout(
        {"data": bus_bits, "last_bit": range(bus_bits), "close": 1, "is_pair": 1}
    )


def has_room_for_pairs(bus_bits: int) -> bool:
    return bus_bits >= 2 * PAIRED_BITS


def last_bit_on_bus(command: data.View, bus_bits: int) -> Value:
    """That of a READ's or a MOVE's fields, which go two at a time if `paired` and there is room."""
    is_pair = command.paired & has_room_for_pairs(bus_bits)
    return Mux(is_pair, Cat(1, command.last_bit), command.last_bit)[: exact_log2(bus_bits)]


def is_too_wide(command: data.View, bus_bits: int) -> Value:
    """Whether a READ's or a MOVE's fields do not fit."""
    return command.last_bit >= Mux(command.paired, PAIRED_BITS, bus_bits)


def fields(bus_bits: int) -> stream.Signature:
    return stream.Signature(field_layout(bus_bits))


def operand_layout(command: Command) -> data.StructLayout:
    return data.StructLayout({name: each.width for name, each in command.operands.items()})


def decoded(command: Command, word: Value, extension: Value) -> data.View:
    """What `Command.decode` is to numbers, for signals."""
    wires = (
        Cat(word[each.offset :][: each.bits], extension[each.extra_offset :][: each.extra_bits])
        for each in command.operands.values()
    )
    return operand_layout(command)(Cat(wires))


def command_stream(command: Command) -> stream.Signature:
    # Verilog has no wires without bits, and tools disagree about Yosys' stand-in for them.
    return stream.Signature(operand_layout(command) if command.operands else 1)


def command_port(command: Command) -> wiring.Member:
    """The port on which an engine takes one kind of command."""
    return In(command_stream(command))


def index_shape(count: int) -> range:
    """For an index below `count`. It has at least one bit, as Verilog needs."""
    return range(max(count, 2))


def fired(port: stream.Interface) -> Value:
    """Whether a payload passes in this cycle."""
    return port.valid & port.ready


def has(bits: Value, flags: int) -> Value:
    return (bits & int(flags)).any()


def latched(m: Module, port: stream.Interface) -> data.View:
    """The last payload that passed on a port."""
    held = Signal(port.payload.shape(), name="held")
    with m.If(fired(port)):
        m.d.sync += held.eq(port.payload)
    return held


def bundle(m: Module, name: str, **members: Value) -> data.View:
    """The values as one struct, whose fields have their names."""
    layout = data.StructLayout({key: value.shape() for key, value in members.items()})
    struct = Signal(layout, name=name)
    m.d.comb += [struct[key].eq(value) for key, value in members.items()]
    return struct


def delayed(m: Module, value: Value, cycles: int = 1, *, name: str = "delayed") -> Value:
    """What `value` was that many cycles ago."""
    for _ in range(cycles):
        register = Signal(value.shape(), name=name)
        m.d.sync += register.eq(value)
        value = register
    return value


def registered(m: Module, name: str, **members: Value) -> data.View:
    """A stage of a pipeline that never stalls: what the values were one cycle ago."""
    return delayed(m, bundle(m, f"next_{name}", **members), name=name)


class StreamRegister(wiring.Component):
    """Delays a stream by one cycle, at full rate. `flush` drops what it holds and is taking."""

    def __init__(self, shape: ShapeLike) -> None:
        carried = stream.Signature(shape)
        super().__init__({"i": In(carried), "o": Out(carried), "flush": In(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.d.comb += self.i.ready.eq(self.o.ready | ~self.o.valid)
        with m.If(self.i.ready):
            m.d.sync += self.o.payload.eq(self.i.payload), self.o.valid.eq(self.i.valid)
        with m.If(self.flush):
            m.d.sync += self.o.valid.eq(0)
        return m


def pass_handshake(m: Module, source: stream.Interface, taker: stream.Interface) -> None:
    m.d.comb += taker.valid.eq(source.valid), source.ready.eq(taker.ready)


def join(m: Module, source: stream.Interface, taker: stream.Interface) -> None:
    """Connects two streams. A payload that does not fit loses its upper bits."""
    pass_handshake(m, source, taker)
    m.d.comb += taker.payload.eq(source.payload)


def register_before(m: Module, port: stream.Interface, *, flush: ValueLike = 0) -> stream.Interface:
    """Drives an engine's output from a register, and returns the stream into that register."""
    m.submodules.output_register = register = StreamRegister(port.payload.shape())
    m.d.comb += register.flush.eq(flush)
    join(m, register.o, port)
    return register.i


def next_stage(
    m: Module, name: str, previous: stream.Interface, *, flush: ValueLike = 0, **members: Value
) -> stream.Interface:
    """The stream one cycle after `previous`, which carries these values in place of its payload."""
    payload = bundle(m, f"next_{name}", **members)
    m.submodules[name] = register = StreamRegister(payload.shape())
    m.d.comb += register.i.payload.eq(payload), register.flush.eq(flush)
    pass_handshake(m, previous, register.i)
    return register.o


class SkidBuffer(wiring.Component):
    """A `StreamRegister` with room for a second payload, so that its `ready` is a register too."""

    def __init__(self, shape: ShapeLike) -> None:
        super().__init__({"i": In(stream.Signature(shape)), "o": Out(stream.Signature(shape))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        output = register_before(m, self.o)
        spare, spare_valid = latched(m, self.i), Signal()
        m.d.comb += [
            self.i.ready.eq(~spare_valid),
            output.valid.eq(spare_valid | self.i.valid),
            output.payload.eq(Mux(spare_valid, spare, self.i.payload)),
        ]
        m.d.sync += spare_valid.eq(output.valid & ~output.ready)
        return m
