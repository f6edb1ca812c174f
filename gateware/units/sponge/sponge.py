"""The sponge: its state, between a queue that gathers fields and one that hands out words."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.parts.packer import Packer
from ...fabric.parts.queue import Queue
from ...fabric.streams import (
    StreamRegister,
    command_port,
    fields,
    fired,
    index_shape,
    join,
    latched,
)
from .commands import LANE_WORDS, SPONGE, WORD_BITS
from .keccak_steps import LANE_BITS
from .ring import ENDLESS_OUTPUT, StateRing

_QUEUED_CHUNKS = 31


class Sponge(wiring.Component):
    """Takes a field and gives a word each cycle, for as long as the permutation keeps up.

        i ─► packer ─► gather ─► queue ─► state ring ─► queue ─► register ─► o or queued

    One command can wait behind the hash that is under way, with its input in the first queue. The
    words of a hash with `queued_words` come out on `queued`, and all others on `o`. A command drops
    the words that `o` has not given yet. `is_read` says that a reader waits for `o` to be valid.

    With `gives_pairs`, `o` has two words, which must be an even and then an odd one. `lanes` gives
    the same words as `queued`, four at a time.
    """

    def __init__(
        self, *, bus_bits: int, slices: int = 64, sneik: bool = False, by_rows: bool = False
    ) -> None:
        self._bus_bits = bus_bits
        self._ring = StateRing(slices=slices, is_sneik=sneik, by_rows=by_rows)
        self._by_rows = by_rows
        super().__init__(
            {
                "command": command_port(SPONGE),
                "i": In(fields(bus_bits)),
                "o": Out(stream.Signature(bus_bits)),
                "queued": Out(stream.Signature(WORD_BITS)),
                "lanes": Out(stream.Signature(LANE_BITS)),
                "endless": Out(ENDLESS_OUTPUT),
                "is_read": In(1),
                "gives_pairs": In(1),
                "bad_command": Out(1),
                "working": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.ring = ring = self._ring
        rate, endless = self.command.payload.rate_lanes, self.command.payload.endless
        m.d.comb += self.bad_command.eq(
            (rate == 0) | (rate > ring.lanes) | (endless & (not self._by_rows))
        )
        wiring.connect(m, ring.endless, wiring.flipped(self.endless))
        self._take_input(m)
        self._give_output(m)
        exchanges = fired(self.i) | fired(self.o) | fired(self.queued) | fired(self.lanes)
        m.d.comb += self.working.eq(ring.working | exchanges)
        return m

    def _take_input(self, m: Module) -> None:
        """Gathers fields into chunks, and puts a mark among them for each command."""
        ring, bus_bits = self._ring, self._bus_bits
        m.submodules.packer = packer = Packer(bits=bus_bits)
        m.submodules.input_queue = queue = Queue(ring.input, capacity=_QUEUED_CHUNKS)
        wiring.connect(m, wiring.flipped(self.i), packer.i)
        wiring.connect(m, queue.o, ring.i)

        m.d.comb += [
            packer.o.ready.eq(queue.has_room),
            self.command.ready.eq(queue.has_room & ~packer.busy & ~ring.command.valid),
            ring.command.payload.eq(latched(m, self.command)),
        ]
        restarts = fired(self.command)
        m.d.sync += ring.command.valid.eq(restarts | (ring.command.valid & ~ring.command.ready))

        parts = [Signal(bus_bits, name=f"part{i}") for i in range(ring.chunk_bits // bus_bits)]
        next_part, packed = Signal(index_shape(len(parts))), fired(packer.o)
        closes = packed & packer.o.payload.close
        ends_chunk = next_part == len(parts) - 1
        if self._by_rows:
            ends_chunk |= self._ends_block(m, packed, restarts)
        pushes = restarts | closes | (packed & ends_chunk)
        m.d.comb += queue.entry.data.eq(Cat(parts))
        m.d.sync += [
            queue.push.eq(pushes),
            queue.entry.close.eq(closes),
            queue.entry.restarts.eq(restarts),
        ]
        with m.If(pushes):
            m.d.sync += next_part.eq(0)
        with m.Elif(packed):
            m.d.sync += next_part.eq(next_part + 1)
        for number, part in enumerate(parts):
            with m.If(packed & (next_part == number)):
                m.d.sync += part.eq(packer.o.payload.data)
            with m.Elif(queue.push):
                m.d.sync += part.eq(0)

    def _ends_block(self, m: Module, packed: Value, restarts: Value) -> Value:
        """Whether the part that the packer offers is the last of the rate."""
        parts_per_lane = LANE_BITS // self._bus_bits
        number = Signal(range(self._ring.lanes * parts_per_lane + 1), init=1)
        is_last = number == self._ring.command.payload.rate_lanes * parts_per_lane
        with m.If(restarts | (packed & is_last)):
            m.d.sync += number.eq(1)
        with m.Elif(packed):
            m.d.sync += number.eq(number + 1)
        return is_last

    def _give_output(self, m: Module) -> None:
        """Cuts the chunks into words."""
        ring = self._ring
        m.submodules.output_queue = queue = Queue(ring.output, capacity=_QUEUED_CHUNKS)
        m.submodules.output_register = register = StreamRegister(ring.output)
        join(m, queue.o, register.i)
        chunk, drops = register.o, ring.abandons_output
        is_read, is_empty = self.is_read | self.o.ready, ~(ring.gives | queue.o.valid | chunk.valid)
        m.d.sync += ring.is_read.eq(is_read), ring.starved.eq(is_read & is_empty)
        m.d.comb += [
            ring.has_room.eq(queue.has_room),
            queue.push.eq(ring.gives),
            queue.entry.eq(ring.given),
            queue.flush.eq(drops),
            register.flush.eq(drops),
        ]

        word = Signal.like(chunk.payload.last_word)
        in_pairs = self.gives_pairs & ~chunk.payload.is_queued & (self._bus_bits > WORD_BITS)
        lane, word_in_lane = chunk.payload.data, word
        if self._by_rows:
            lane, word_in_lane = lane.word_select(word // LANE_WORDS, LANE_BITS), word % LANE_WORDS
        words = lane.bit_select(word_in_lane * WORD_BITS, self._bus_bits)
        gives = fired(self.o) | fired(self.queued) | fired(self.lanes)
        last_given = word | in_pairs | Mux(fired(self.lanes), LANE_WORDS - 1, 0)
        m.d.comb += [
            self.o.payload.eq(words),
            self.o.valid.eq(
                chunk.valid & ~chunk.payload.is_queued & ~drops & ~(word[0] & in_pairs)
            ),
            self.queued.payload.eq(words),
            self.queued.valid.eq(chunk.valid & chunk.payload.is_queued),
            self.lanes.payload.eq(lane),
            self.lanes.valid.eq(self.queued.valid & self._by_rows),
            chunk.ready.eq(gives & (last_given == chunk.payload.last_word)),
        ]
        with m.If(chunk.ready | drops):
            m.d.sync += word.eq(0)
        with m.Elif(gives):
            m.d.sync += word.eq(last_given + 1)
