"""The sponge: absorbing, padding and squeezing around Keccak or SNEIK."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from .. import isa
from ..keccak_steps import LANE_BITS, LANES, tuplehash_state
from ..packer import Packer
from ..streams import FIELDS, WORD_BITS, WORDS, commands, delayed, fired, index_shape, latched
from .keccak import Keccak
from .sneik import WORD_BITS as SNEIK_WORD_BITS
from .sneik import WORDS as SNEIK_WORDS
from .sneik import Sneik

_SQUEEZE_DOMAIN = 0x40


class Sponge(wiring.Component):
    """Absorbs a field or squeezes a word each cycle, except between blocks.

    The closing field must end with the suffix and first padding bit; the last padding bit is added
    here. Each block is one whole turn of the state through its shift register. The first turn
    replaces the old state with the starting one, so starting a hash takes no time.
    """

    def __init__(self, *, slices: int = 64, sneik: bool = False) -> None:
        self._sneik = sneik
        self._width = SNEIK_WORD_BITS if sneik else slices
        self._lanes = SNEIK_WORDS * SNEIK_WORD_BITS // LANE_BITS if sneik else LANES
        super().__init__(
            {
                "command": commands(isa.SPONGE),
                "i": In(FIELDS),
                "o": Out(WORDS),
                "bad_rate": Out(1),
                "working": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        width = self._width
        m.submodules.core = core = Sneik() if self._sneik else Keccak(slices=width)
        m.submodules.packer = packer = Packer()
        wiring.connect(m, wiring.flipped(self.i), packer.i)

        chunks_per_lane = LANE_BITS // width
        chunks = self._lanes * chunks_per_lane
        position = Signal(range(chunks))
        words = width // WORD_BITS
        word_number = Signal(index_shape(words))
        setup = latched(m, self.command)
        last_in_rate = Signal.like(position)
        first_turn, closed, in_rate = Signal(), Signal(), Signal(init=1)
        turning = Signal()

        m.d.comb += [
            self.command.ready.eq(in_rate & ~packer.busy),
            packer.o.ready.eq(in_rate & ~closed),
            self.o.valid.eq(in_rate & closed),
            self.working.eq(~in_rate | fired(packer.o) | fired(self.o)),
        ]
        absorbs = fired(packer.o)
        closes = absorbs & packer.o.payload.close
        steps = absorbs | fired(self.o)
        ends_chunk = Signal()
        m.d.comb += ends_chunk.eq(turning | closes | (steps & (word_number == words - 1)))

        # The state shifts one cycle after the position moves, to drive it from a register.
        m.d.sync += core.shift.eq(ends_chunk)
        head_word = core.head.word_select(word_number, WORD_BITS)
        m.d.comb += self.o.payload.eq(Mux(core.shift, core.following, head_word))

        gathered = [Signal(WORD_BITS, name=f"gathered{i}") for i in range(words)]
        for number, word in enumerate(gathered):
            with m.If(absorbs & (word_number == number)):
                m.d.sync += word.eq(packer.o.payload.data)
            with m.Elif(core.shift):
                m.d.sync += word.eq(0)

        padding = Signal()
        at_rate_end = position == last_in_rate
        last_block = padding | closes
        last_padding_bit = delayed(m, at_rate_end & last_block & (setup.rate_lanes != self._lanes))
        starting = 0 if self._sneik else self._starting_state(m, setup.start, position)
        before = Mux(delayed(m, first_turn), starting, core.head)
        m.d.comb += core.feed.eq(before ^ Cat(gathered) ^ (last_padding_bit << (width - 1)))

        with m.If(steps):
            m.d.sync += word_number.eq(word_number + 1)
        with m.If(closes):
            m.d.sync += closed.eq(1), padding.eq(1)
        m.d.sync += core.start.eq(0)
        with m.If(ends_chunk):
            m.d.sync += position.eq(position + 1), word_number.eq(0)
            with m.If(position == chunks - 1):
                permutes = setup.rounds.any() if self._sneik else setup.rate_lanes != isa.RAW_RATE
                if self._sneik:
                    domain = Mux(closed & ~padding, _SQUEEZE_DOMAIN, setup.domain | last_block)
                    m.d.sync += core.domain.eq(domain), core.rounds.eq(setup.rounds)
                m.d.sync += position.eq(0), first_turn.eq(0), padding.eq(0), turning.eq(0)
                m.d.sync += core.start.eq(permutes), in_rate.eq(~permutes)
            with m.Elif(at_rate_end | closes):
                m.d.sync += turning.eq(1), in_rate.eq(0)
        with m.If(core.finishing):
            m.d.sync += in_rate.eq(1)

        command = self.command.payload
        m.d.comb += self.bad_rate.eq((command.rate_lanes == 0) | (command.rate_lanes > self._lanes))
        with m.If(fired(self.command)):
            m.d.sync += [
                position.eq(0),
                word_number.eq(0),
                last_in_rate.eq(command.rate_lanes * chunks_per_lane - 1),
                first_turn.eq(command.start < isa.SpongeStart.KEEP_ABSORBING),
                closed.eq(command.start == isa.SpongeStart.KEEP_SQUEEZING),
            ]
        return m

    def _starting_state(self, m: Module, start: Signal, position: Signal) -> Signal:
        """The starting state's chunk at the position of one cycle ago."""
        width, depth = self._width, 1 << len(position)
        states = (
            sum(lane << (LANE_BITS * i) for i, lane in enumerate(tuplehash_state(rate)))
            for rate in (168, 136)
        )
        table = [
            state >> (width * i) & ((1 << width) - 1) for state in states for i in range(depth)
        ]
        m.submodules.presets = presets = memory.Memory(shape=width, depth=2 * depth, init=table)
        preset = presets.read_port(domain="comb")
        m.d.comb += preset.addr.eq(Cat(position, start[0]))
        chunk = Signal(width)
        m.d.sync += chunk.eq(Mux(start[1], preset.data, 0))
        return chunk
