"""The sequencer: fetches a program from memory and hands its commands to the engines."""

from collections.abc import Sequence

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from .commands import (
    ADVANCE,
    CALL,
    COUNT,
    EXTEND,
    LOOP,
    LOOP_BITS,
    NEST,
    PROGRAM_BITS,
    PROGRAM_POINTER,
    READ,
    RETURN,
    VAULT_POINTER,
    WRITE,
)
from .dma.pointers import POINTER_WRITE, Pointers
from .dma.port import PLACE, READ_ACCESS
from .dma.prefetcher import Prefetcher
from .encoding import OPERAND_BITS, WORD_BITS, Command
from .streams import command_stream, decoded, delayed, fired

_JUMPS = (CALL, RETURN, LOOP)
SEQUENCERS_OWN = (*_JUMPS, NEST, EXTEND, ADVANCE)
"""The commands that go to no other engine."""
_NAMING_A_PLACE = (READ, WRITE, ADVANCE, COUNT)
_COMMANDS_AHEAD = 5

_WORD = data.StructLayout({"operands": OPERAND_BITS, "opcode": WORD_BITS - OPERAND_BITS})


class Sequencer(wiring.Component):
    """Issues commands in order, each on a stream of its own, one every two cycles at best.

        cycle     0        1        2        3
        decode    n                 n+1
        issue              n                 n+1

    Commands are fetched ahead, so only a jump waits for memory.
    A command stays on offer until its engine can start on it, and the next one does not wait for
    that work to end, so engines overlap. A command that is not among `commands` is never offered,
    and raises `illegal`. `number` is where the offered command stands in the image, and `place`
    is the address that it names.
    """

    def __init__(self, commands: Sequence[Command]) -> None:
        self._commands = commands
        self._own_ports = {
            c: command_stream(c).create(path=(c.name.lower(),)) for c in SEQUENCERS_OWN
        }
        engine_ports = {
            c.name.lower(): Out(command_stream(c)) for c in commands if c not in SEQUENCERS_OWN
        }
        super().__init__(
            {
                "start": In(1),
                "entry": In(PROGRAM_BITS),
                "set_pointer": In(POINTER_WRITE),
                "access": Out(READ_ACCESS),
                "issue": Out(wiring.Signature(engine_ports)),
                "number": Out(PROGRAM_BITS),
                "place": Out(PLACE),
                "index": Out(LOOP_BITS),
                "outer_index": Out(LOOP_BITS),
                "issued": Out(1),
                "illegal": Out(1),
                "fetch_failed": Out(1),
            }
        )

    def port(self, command: Command) -> stream.Interface:
        return self._own_ports.get(command) or getattr(self.issue, command.name.lower())

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.words = words = Prefetcher(ahead=_COMMANDS_AHEAD)
        wiring.connect(m, words.access, wiring.flipped(self.access))
        # A program starts with a RETURN to its first command, which is not in memory.
        starting = delayed(m, self.start, name="starting")
        fetched, fetched_valid = _WORD(words.o.payload), words.o.valid | starting
        fetched_number, return_number = Signal(PROGRAM_BITS), Signal(PROGRAM_BITS)
        offering, operands = Signal(), Signal(OPERAND_BITS)

        def is_fetched(*commands: Command) -> Value:
            matches = words.o.valid & fetched.opcode.matches(*(each.opcode for each in commands))
            return Mux(starting, RETURN in commands, matches)

        def fetched_as(command: Command) -> data.View:
            return decoded(command, fetched.operands, Const(0, OPERAND_BITS))

        # Decode: the fetched word moves on as soon as nothing is on offer.
        advances_vault = is_fetched(ADVANCE) & (fetched_as(ADVANCE).pointer >= VAULT_POINTER)
        m.d.comb += words.o.ready.eq(~offering)
        with m.If(~offering):
            m.d.sync += [
                offering.eq(fetched_valid),
                operands.eq(fetched.operands),
                self.number.eq(fetched_number),
                self.illegal.eq((fetched_valid & ~is_fetched(*self._commands)) | advances_vault),
                fetched_number.eq(fetched_number + fetched_valid),
            ]
        with m.Elif(self.issued):
            m.d.sync += offering.eq(0)

        # Issue.
        extension = self._extension(m)
        for command in self._commands:
            port = self.port(command)
            arrives = is_fetched(command) & ~(advances_vault if command is ADVANCE else Const(0))
            m.d.comb += port.payload.eq(decoded(command, operands, extension))
            m.d.sync += port.valid.eq(Mux(offering, port.valid & ~port.ready, arrives))
        m.d.comb += self.issued.eq(Cat(fired(self.port(c)) for c in self._commands).any())

        # One adder finds every address, so a jump is an offset from the program's pointer.
        m.submodules.pointers = pointers = Pointers()
        wiring.connect(m, wiring.flipped(self.set_pointer), pointers.set)
        advance = self.port(ADVANCE)
        m.d.comb += [
            pointers.looks_up.eq(~offering),
            self.place.eq(pointers.place),
            advance.ready.eq(1),
            pointers.advance.eq(advance.valid),
            pointers.advanced.eq(advance.payload.pointer),
        ]
        with m.If(is_fetched(*_NAMING_A_PLACE)):
            m.d.comb += pointers.next_number.eq(fetched_as(READ).pointer)
            m.d.comb += pointers.next_offset.eq(fetched_as(READ).offset_bits)
        with m.Else():
            target = Mux(is_fetched(RETURN), return_number, fetched_as(CALL).target)
            m.d.comb += pointers.next_number.eq(PROGRAM_POINTER)
            m.d.comb += pointers.next_offset.word.eq(target)

        # A jump drops the words that were fetched ahead.
        m.d.comb += [self.port(command).ready.eq(1) for command in _JUMPS]
        m.d.comb += words.place.word.eq(self.place.word), self.fetch_failed.eq(words.failed)
        with m.If(fired(self.port(CALL))):
            m.d.sync += return_number.eq(fetched_number)
        with m.If(fired(self.port(CALL)) | fired(self.port(RETURN)) | self._loop_repeats(m)):
            m.d.comb += words.restart.eq(1)
            m.d.sync += fetched_number.eq(pointers.offset.word)
        with m.If(self.start):
            m.d.sync += return_number.eq(self.entry)
        return m

    def _extension(self, m: Module) -> Signal:
        """The operand of an EXTEND, until the command after it has been issued."""
        extend, extension = self.port(EXTEND), Signal(OPERAND_BITS)
        m.d.comb += extend.ready.eq(1)
        with m.If(delayed(m, self.issued & ~extend.valid)):
            m.d.sync += extension.eq(0)
        with m.Elif(extend.valid):
            m.d.sync += extension.eq(extend.payload.high)
        return extension

    def _loop_repeats(self, m: Module) -> Value:
        """Keeps the two loop indices as a stack. Returns whether a LOOP jumps back now."""
        loop, nest = self.port(LOOP), self.port(NEST)
        is_last = self.index == loop.payload.last_index
        m.d.comb += nest.ready.eq(1)
        with m.If(nest.valid):
            m.d.sync += self.outer_index.eq(self.index), self.index.eq(0)
        with m.Elif(fired(loop) & is_last):
            m.d.sync += self.index.eq(self.outer_index), self.outer_index.eq(0)
        with m.Elif(fired(loop)):
            m.d.sync += self.index.eq(self.index + 1)
        return fired(loop) & ~is_last
