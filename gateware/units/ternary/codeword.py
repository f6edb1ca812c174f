"""The codeword store: a message with the parity registers of its XEf error-correcting code."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.streams import (
    SWEEP,
    command_port,
    delayed,
    fired,
    index_shape,
    latched,
    next_stage,
    register_before,
)
from .commands import (
    CODEWORD,
    FIRST_STRIDE,
    MESSAGE_BITS,
    PARITY_REGISTERS,
    SETTING_BITS,
    SETTINGS_PER_COMMAND,
    STRIDED_REGISTERS,
    XEF,
    CodewordMode,
)
from .parity import BitMemory, ParityRegister

MAX_SYMBOL_BITS = 4

_MESSAGE_POSITION = data.StructLayout({"bit": range(8), "byte": range(MESSAGE_BITS // 8)})
_STRIDE_PERIOD = 32


class CodewordStore(wiring.Component):
    """Walks through the codeword a bit a cycle, in symbols of `last_symbol_bit` + 1 bits.

    Each message bit belongs to one bit of every parity register, and the registers follow the
    message in order. LOAD, into a clear store, keeps the message and XORs every bit into the
    registers that it belongs to. After a message alone they hold its parity; after a whole
    codeword, ones where the parity disagrees. ENCODE gives the message, the registers and then
    zeros. CORRECT gives the message, flipping each bit that over `errors` registers dispute.

    A wipe must last MESSAGE_BITS cycles. Symbols of several bits, and `strided` registers, need
    `all_codes`.
    """

    def __init__(self, *, all_codes: bool) -> None:
        self._all_codes = all_codes
        self._symbol_bits = MAX_SYMBOL_BITS if all_codes else 1
        symbols = stream.Signature(self._symbol_bits)
        super().__init__(
            {
                "settings": command_port(XEF),
                "command": command_port(CODEWORD),
                "i": In(symbols),
                "o": Out(symbols),
                "wipe": In(SWEEP),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.d.comb += self.settings.ready.eq(1), self.command.ready.eq(1)
        setup, wipes = latched(m, self.command), self.wipe.en
        restarts = delayed(m, self.command.valid, name="restarts")
        is_loading = setup.mode == CodewordMode.LOAD
        is_correcting = setup.mode == CodewordMode.CORRECT

        # One bit passes in each cycle with `steps`.
        bit_in_symbol = Signal(index_shape(self._symbol_bits))
        ends_symbol = bit_in_symbol == (setup.last_symbol_bit if self._all_codes else 0)
        loads, bit_in = self.i.valid & is_loading, self.i.payload.bit_select(bit_in_symbol, 1)
        read, steps = stream.Signature(1).create(), Signal()
        m.d.comb += self.i.ready.eq(ends_symbol & ~restarts), read.valid.eq(~is_loading)
        m.d.comb += steps.eq(loads | fired(read))

        position = Signal(_MESSAGE_POSITION)
        in_message = Signal()
        in_register = Signal(PARITY_REGISTERS)  # one bit each; none is set after the last
        at_message_end = position.bit.all() & (position.byte == setup.last_message_byte)
        ends_message = steps & in_message & at_message_end & ~wipes

        m.submodules.message = message = BitMemory(depth=MESSAGE_BITS)
        m.d.comb += [
            message.address.eq(position),
            message.en.eq((loads & in_message) | wipes),
            message.toggle.eq(bit_in),
            message.clear.eq(wipes),
        ]
        registers = self._add_registers(m)
        ends_group = (~position.as_value() & setup.last_in_group) == 0
        ends_period = Signal()  # a register, as two adders follow it
        for number, register in enumerate(registers):
            # A group of consecutive message bits shares one bit of the first register.
            follows_message = in_message & ends_group if number == 0 else in_message
            m.d.comb += [
                register.rewind.eq(restarts | ends_message),
                register.step.eq(steps & (follows_message | in_register[number])),
                register.strides.eq(setup.strided & in_message & ends_period & ~wipes),
                register.load.eq(loads & (in_message | in_register[number])),
                register.bit_in.eq(bit_in),
                register.wipe.eq(wipes),
            ]

        with m.If(steps | wipes):
            m.d.sync += position.eq(position.as_value() + 1)
            m.d.sync += ends_period.eq(position.as_value() % _STRIDE_PERIOD == _STRIDE_PERIOD - 2)
        with m.If(steps):
            m.d.sync += bit_in_symbol.eq(Mux(ends_symbol, 0, bit_in_symbol + 1))
            finished = in_register & Cat(register.at_last for register in registers)
            m.d.sync += in_register.eq((in_register & ~finished) | Cat(ends_message, finished))
        with m.If(ends_message):
            m.d.sync += in_message.eq(0)
        with m.If(restarts):
            m.d.sync += position.eq(0), bit_in_symbol.eq(0), in_message.eq(1), in_register.eq(0)
            m.d.sync += ends_period.eq(0)

        # Encoding is correcting with no tolerance: a parity bit is a zero that its register flips.
        may_vote = Mux(in_message, is_correcting.replicate(PARITY_REGISTERS), in_register)
        count = next_stage(
            m,
            "count",
            read,
            flush=restarts,
            bit=in_message & message.bit,
            votes=Cat(register.bit for register in registers) & may_vote,
            place=bit_in_symbol,
            ends_symbol=ends_symbol,
        )
        self._give_symbols(m, count, Mux(is_correcting, setup.errors, 0), flush=restarts)
        return m

    def _add_registers(self, m: Module) -> list[ParityRegister]:
        registers = []
        for number in range(PARITY_REGISTERS):
            can_stride = self._all_codes and number < STRIDED_REGISTERS
            m.submodules[f"register{number}"] = register = ParityRegister(can_stride=can_stride)
            m.d.comb += register.last.eq(self._setting(m, number))
            if can_stride:
                m.d.comb += register.stride.eq(self._setting(m, FIRST_STRIDE + number))
            registers.append(register)
        return registers

    def _setting(self, m: Module, number: int) -> Signal:
        value = Signal(SETTING_BITS, name=f"setting{number}")
        group, member = divmod(number, SETTINGS_PER_COMMAND)
        with m.If(fired(self.settings) & (self.settings.payload.group == group)):
            m.d.sync += value.eq(self.settings.payload.settings.word_select(member, SETTING_BITS))
        return value

    def _give_symbols(
        self, m: Module, count: stream.Interface, tolerated: Value, *, flush: Value
    ) -> None:
        """The stages after a bit is read: count its votes, then flip it and add it to a symbol."""
        flip = next_stage(
            m,
            "flip",
            count,
            flush=flush,
            bit=count.payload.bit,
            votes=Value.cast(sum(count.payload.votes))[: PARITY_REGISTERS.bit_length()],
            place=count.payload.place,
            ends_symbol=count.payload.ends_symbol,
        )
        bit = flip.payload.bit ^ (flip.payload.votes > tolerated)
        # A symbol builds up in the output register, which is valid only once it is whole.
        earlier_bits = Mux(flip.payload.place == 0, 0, self.o.payload)
        output = register_before(m, self.o, flush=flush)
        m.d.comb += [
            flip.ready.eq(output.ready),
            output.valid.eq(flip.valid & flip.payload.ends_symbol),
            output.payload.eq(earlier_bits | bit << flip.payload.place),
        ]
