"""The sponge construction (FIPS 202, section 4): absorbing, padding and squeezing."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.parts.tables import look_up
from ...fabric.streams import command_port, delayed, fired, index_shape, latched, registered
from . import sneik
from .commands import LANE_WORDS, RAW_RATE, SPONGE, WORD_BITS, SpongeStart
from .keccak import ROW_LANES, SHORT_RING_LANES, Keccak
from .keccak_steps import LANE_BITS, LANES, tuplehash_state

_SNEIK_SQUEEZE_DOMAIN = 0x40
_TUPLEHASH_RATES = {SpongeStart.TUPLEHASH128: 168, SpongeStart.TUPLEHASH256: 136}
_KEEPING = SpongeStart.KEEP_ABSORBING, SpongeStart.KEEP_SQUEEZING

ENDLESS_OUTPUT = wiring.Signature(
    {"valid": Out(1), "chunk": Out(ROW_LANES * LANE_BITS), "is_enough": In(1)}
)
"""Shows each chunk of an endless hash as it enters the queue. `is_enough` ends the hash, and may
come only during the permutation after a block."""


class StateRing(wiring.Component):
    """Absorbs or squeezes a chunk of the state each cycle, except between blocks.

    The state is a ring of chunks, and data passes only through the chunk at its head. So a block
    takes three steps: the ring turns through the rate as data comes or goes (OPEN), turns on
    through the rest to where it began (TURNING), and is permuted (PERMUTING). The first turn of a
    hash replaces each old chunk with that of the starting state, so starting takes no time. At
    the most usual rate, later turns leave the rest out of the ring.

        cycle   0                   1
        stage   exchange            shift
                a chunk is taken,   the head is given out, and moves to the
                or finds room       ring's tail, XORed with what was taken

    `command` is taken when `i` has an entry that `restarts`, so it keeps its place among the data.
    The closing chunk must hold the suffix and the first padding bit; the last is added here.

    A hash with `queued_words` gives them as fast as there is room. Any other begins a block only
    when its reader is `starved`, so that the state is at a block boundary whenever the reader is.

    `by_rows`, a chunk is five lanes, and the rate may end within one. Only then can a hash be
    `endless`: it gives blocks as fast as there is room, until that is enough.
    """

    def __init__(self, *, slices: int, is_sneik: bool, by_rows: bool) -> None:
        self._is_sneik, self._by_rows = is_sneik, by_rows
        self._permutation = sneik.Sneik() if is_sneik else Keccak(slices=slices, by_rows=by_rows)
        self.lanes = sneik.WORDS * sneik.WORD_BITS // LANE_BITS if is_sneik else LANES
        self.chunk_bits = bits = len(self._permutation.head)
        last_word = index_shape(bits // WORD_BITS)
        self.input = data.StructLayout({"data": bits, "close": 1, "restarts": 1})
        self.output = data.StructLayout({"data": bits, "last_word": last_word, "is_queued": 1})
        super().__init__(
            {
                "command": command_port(SPONGE),
                "i": In(stream.Signature(self.input)),
                "has_room": In(1),
                "is_read": In(1),
                "starved": In(1),
                "endless": Out(ENDLESS_OUTPUT),
                "gives": Out(1),
                "given": Out(self.output),
                "abandons_output": Out(1),
                "working": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.permutation = permutation = self._permutation
        chunk_words = self.chunk_bits // WORD_BITS
        last_chunk = self.lanes * LANE_BITS // self.chunk_bits - 1
        setup, command = latched(m, self.command), self.command.payload
        chunk = Signal(range(last_chunk + 1))
        last_chunk_of_rate, last_word_of_rate = self._end_of_rate(m, chunk)
        is_first_turn, is_squeezing, closed_this_turn = Signal(), Signal(), Signal()
        is_queued, words_left, has_words_left = Signal(), Signal.like(setup.queued_words), Signal()
        has_streamed = Signal()  # whether this hash has given words that were not queued

        absorbs, gives, shifts = Signal(), Signal(), Signal()
        closes = absorbs & self.i.payload.close
        at_end_of_rate = chunk == last_chunk_of_rate
        last_word = Mux(at_end_of_rate & self._by_rows, last_word_of_rate, chunk_words - 1)
        is_endless = setup.endless & self._by_rows
        is_over = is_endless & ~has_words_left
        gives_last = gives & is_queued & ~is_endless & (words_left <= last_word + 1)
        has_short_ring = not (self._is_sneik or self._by_rows)
        is_short = ~is_first_turn & (setup.rate_lanes == SHORT_RING_LANES) & has_short_ring
        at_end_of_ring = Mux(is_short, at_end_of_rate, chunk == last_chunk)
        is_last_block = closed_this_turn | closes
        is_output_turn = is_squeezing & ~closed_this_turn
        permutes = setup.rounds != 0 if self._is_sneik else setup.rate_lanes != RAW_RATE
        m.d.comb += self.abandons_output.eq(self.command.valid & has_streamed)

        with m.If(closes):
            m.d.sync += is_squeezing.eq(1), closed_this_turn.eq(1)
        with m.If(gives):
            m.d.sync += words_left.eq(words_left - last_word - 1), has_streamed.eq(~is_queued)
        with m.If(gives_last | self.endless.is_enough):
            m.d.sync += has_words_left.eq(0)
        with m.If(shifts):
            m.d.sync += chunk.eq(chunk + 1)
        m.d.sync += permutation.start.eq(0)

        def permute() -> None:
            m.d.sync += permutation.start.eq(1)
            m.next = "PERMUTING"

        def end_turn() -> None:
            m.d.sync += chunk.eq(0), is_first_turn.eq(0), closed_this_turn.eq(0)
            if self._is_sneik:
                domain = Mux(is_output_turn, _SNEIK_SQUEEZE_DOMAIN, setup.domain | is_last_block)
                m.d.sync += permutation.domain.eq(domain), permutation.rounds.eq(setup.rounds)
            with m.If(~permutes):
                m.next = "OPEN"
            with m.Elif(is_output_turn & ~is_queued & ~self.is_read):
                m.next = "RESTING"
            with m.Else():
                permute()

        with m.FSM() as phase:
            with m.State("OPEN"):
                restarts = self.i.valid & self.i.payload.restarts
                streams = ~is_queued & ~self.command.valid & ((chunk != 0) | self.starved)
                m.d.comb += [
                    self.command.ready.eq(restarts & ~(is_squeezing & has_words_left)),
                    absorbs.eq(self.i.valid & ~self.i.payload.restarts & ~is_squeezing),
                    self.i.ready.eq(absorbs | self.command.ready),
                    gives.eq(is_squeezing & self.has_room & (has_words_left | streams)),
                    shifts.eq(absorbs | gives),
                ]
                with m.If(shifts & ~gives_last):
                    with m.If(at_end_of_ring):
                        end_turn()
                    with m.Elif(at_end_of_rate | closes):
                        m.next = "TURNING"
            with m.State("TURNING"):
                m.d.comb += shifts.eq(1)
                with m.If(at_end_of_ring):
                    end_turn()
            with m.State("RESTING"):  # Nobody may ever want the next block.
                with m.If(self.is_read | (self.command.valid & command.start.matches(*_KEEPING))):
                    permute()
                with m.Elif(self.command.valid):
                    m.next = "OPEN"
            with m.State("PERMUTING"):
                with m.If(permutation.finishing | is_over):
                    m.next = "OPEN"
        m.d.comb += self.working.eq(shifts | phase.ongoing("PERMUTING"))

        # The shift stage. It is a cycle late so that the state's many enables come from a register.
        shift = registered(
            m,
            "shift",
            en=shifts,
            absorbed=Mux(absorbs, self.i.payload.data, 0),
            replaces_state=is_first_turn,
            ends_padding=at_end_of_rate & is_last_block & (setup.rate_lanes != self.lanes),
        )
        starting = 0 if self._is_sneik else self._starting_chunk(m, setup.start, chunk)
        last_padding_bit = Cat(
            Cat(Const(0, WORD_BITS - 1), shift.ends_padding & (last_word_of_rate == word))
            for word in range(chunk_words)
        )
        before = Mux(shift.replaces_state, starting, permutation.head)
        m.d.comb += [
            permutation.shift.eq(shift.en),
            permutation.feed.eq(before ^ shift.absorbed ^ last_padding_bit),
            self.given.data.eq(permutation.head),
        ]
        m.d.sync += self.gives.eq(gives)
        if self._by_rows:
            m.d.sync += permutation.stop.eq(is_over), self.endless.valid.eq(gives & is_endless)
            m.d.comb += self.endless.chunk.eq(permutation.head)
        if has_short_ring:
            m.d.sync += permutation.short_ring.eq(is_short)
        with m.If(gives):
            last_given = Mux(gives_last & (chunk_words > 1), words_left - 1, last_word)
            m.d.sync += self.given.last_word.eq(last_given), self.given.is_queued.eq(is_queued)

        with m.If(fired(self.command)):
            will_queue = (command.queued_words != 0) | (command.endless & self._by_rows)
            m.d.sync += [
                chunk.eq(0),
                is_first_turn.eq(~command.start.matches(*_KEEPING)),
                is_squeezing.eq(command.start == SpongeStart.KEEP_SQUEEZING),
                is_queued.eq(will_queue),
                has_words_left.eq(will_queue),
                words_left.eq(command.queued_words),
                has_streamed.eq(0),
            ]
        return m

    def _end_of_rate(self, m: Module, chunk: Signal) -> tuple[Value, Value]:
        """The chunk in which the rate of the current hash ends, and its last word there."""
        rate, chunk_words = self.command.payload.rate_lanes, self.chunk_bits // WORD_BITS
        last_chunk, last_word = Signal.like(chunk), Signal.like(self.given.last_word)
        if not self._by_rows:
            with m.If(fired(self.command)):
                m.d.sync += last_chunk.eq(rate * (LANE_WORDS // chunk_words) - 1)
            return last_chunk, Const(chunk_words - 1)
        with m.If(fired(self.command)), m.Switch(rate):
            for lanes in range(1, self.lanes + 1):
                with m.Case(lanes):
                    whole_chunks, word = divmod(lanes * LANE_WORDS - 1, chunk_words)
                    m.d.sync += last_chunk.eq(whole_chunks), last_word.eq(word)
        return last_chunk, last_word

    def _starting_chunk(self, m: Module, start: Value, chunk: Signal) -> Value:
        """For the shift stage: this chunk of the state that `start` names."""
        width, depth = self.chunk_bits, 1 << len(chunk)
        table = []
        for rate in _TUPLEHASH_RATES.values():
            state = sum(lane << (LANE_BITS * i) for i, lane in enumerate(tuplehash_state(rate)))
            table += [(state >> (width * i)) % (1 << width) for i in range(depth)]
        address = Signal(data.StructLayout({"chunk": len(chunk), "is_second_state": 1}))
        is_preset = start.matches(*_TUPLEHASH_RATES)
        m.d.comb += address.chunk.eq(chunk)
        m.d.comb += address.is_second_state.eq(start == SpongeStart.TUPLEHASH256)
        preset = look_up(m, table, address, bits=width)
        return delayed(m, Mux(is_preset, preset, 0), name="starting_chunk")
