"""The sampler: secret vectors and row offsets from the sponge's words."""

from typing import NamedTuple

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.streams import bundle, command_port, delayed, fired, latched, registered
from .commands import (
    CANDIDATE_BITS,
    INDEX_BITS,
    MOST_QUEUED_RESULTS,
    RECIPROCAL_SHIFT,
    SAMPLE,
    SAMPLER,
    Pace,
)
from .stores import OFFSET, column_number, column_of, read_port, secret_entry, write_port


class _Stages(NamedTuple):
    multiply: data.View
    shift: data.View
    look_up: data.View
    wait: data.View
    judge: data.View
    write: data.View


class Sampler(wiring.Component):
    """Takes a word a cycle and places +1, −1, +1, ... at the free positions that they name.

        cycle  0     1         2      3          4     5             6
        stage  take  multiply  shift  look_up    wait  judge         write
                     word / divisor   is that          accept it or  mark it
                     is a position    one taken?       not           as taken

    Every word goes through every stage, accepted or not. `Pace` says how many words a secret takes,
    and its column must be clear beforehand. Row offsets, which are public, are the words' low bits;
    they take words until all are placed, and a few more. Offsets, several columns and the paces
    other than FIXED need `matrix`.
    """

    def __init__(self, *, matrix: bool) -> None:
        self._matrix = matrix
        entry = secret_entry(matrix=matrix)
        super().__init__(
            {
                "settings": command_port(SAMPLER),
                "command": command_port(SAMPLE),
                "last_term": In(INDEX_BITS),
                "column": In(column_number(entry)),
                "i": In(stream.Signature(CANDIDATE_BITS)),
                "secret_read": Out(read_port(entry)),
                "secret_write": Out(write_port(entry)),
                "offset_read": Out(read_port(OFFSET)),
                "offset_write": Out(write_port(OFFSET)),
                "has_few_rows": Out(1),
                "reads_queue": Out(1),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        settings, setup = latched(m, self.settings), latched(m, self.command)
        draws_offsets = setup.offsets if self._matrix else Const(0)
        has_pace = {pace: (settings.pace == pace) & int(self._matrix) for pace in Pace}
        is_chained = has_pace[Pace.CHAINED] & ~draws_offsets
        is_exact = has_pace[Pace.EXACT] & ~draws_offsets
        column = Signal.like(self.column)
        words_taken, accepted, is_complete = Signal(INDEX_BITS), Signal(INDEX_BITS), Signal()

        stages = self._build_stages(m, settings.reciprocal, draws_offsets)
        in_flight = Cat(stage.valid for stage in stages).any()

        # Judge.
        taken = column_of(m, self.secret_read.data, column).nonzero
        taken = Mux(draws_offsets, self.offset_read.data.used, taken)
        accepts, completes = Signal(), accepted == setup.last_accepted
        m.d.comb += accepts.eq(stages.judge.eligible & ~taken & ~is_complete)
        with m.If(accepts):
            m.d.sync += accepted.eq(accepted + 1), is_complete.eq(completes)
            with m.If(is_chained & completes & (column != settings.last_column)):
                m.d.sync += accepted.eq(0), is_complete.eq(0), column.eq(column + 1)

        # Look up, and write.
        for read, write, is_target in (
            (self.secret_read, self.secret_write, ~draws_offsets),
            (self.offset_read, self.offset_write, draws_offsets),
        ):
            m.d.comb += read.en.eq(stages.look_up.valid & is_target)
            m.d.comb += read.address.eq(stages.look_up.position)
            m.d.comb += write.address.eq(stages.write.position)
            m.d.sync += write.en.eq(accepts & is_target)
        m.d.sync += self.offset_write.data.row.eq(accepted), self.offset_write.data.used.eq(1)
        m.d.sync += self.secret_write.data.eq(self.secret_read.data)
        for number, trit in enumerate(self.secret_write.data):
            with m.If((column == number) if self._matrix else 1):
                m.d.sync += trit.nonzero.eq(1), trit.negative.eq(accepted[0])

        # Chained candidates may be for different columns of one entry, so each is written before
        # the next is looked up. An exact draw waits to learn whether it needs another word.
        chain_pauses = fired(self.i) | stages.multiply.valid | stages.shift.valid
        exact_pauses = fired(self.i) | in_flight | is_complete
        paused = delayed(m, (is_chained & chain_pauses) | (is_exact & exact_pauses), name="paused")

        with m.FSM() as phase:
            with m.State("IDLE"):
                m.d.comb += self.settings.ready.eq(1), self.command.ready.eq(1)
                with m.If(self.command.valid):
                    m.next = "DRAWING"
            with m.State("DRAWING"):
                m.d.comb += self.i.ready.eq(~paused)
                is_last_word = Mux(draws_offsets, is_complete, words_taken == setup.last_word)
                with m.If((fired(self.i) & is_last_word) | (is_exact & is_complete)):
                    m.next = "DRAINING"
            with m.State("DRAINING"):
                with m.If(~in_flight):
                    m.next = "IDLE"
        m.d.comb += self.busy.eq(~phase.ongoing("IDLE"))
        m.d.comb += self.reads_queue.eq(phase.ongoing("DRAWING") & setup.queued)

        with m.If(fired(self.i)):
            m.d.sync += words_taken.eq(words_taken + 1)
        with m.If(~self.busy):
            m.d.sync += words_taken.eq(0)
        command = self.command.payload
        with m.If(fired(self.command) & command.offsets):
            m.d.sync += self.has_few_rows.eq(command.last_accepted < MOST_QUEUED_RESULTS)
        # A chain goes on with the vector that the command before it left unfinished.
        continues_chain = has_pace[Pace.CHAINED] & ~command.offsets
        with m.If(fired(self.settings) | (fired(self.command) & ~continues_chain)):
            m.d.sync += accepted.eq(0), is_complete.eq(0)
            m.d.sync += column.eq(Mux(self.command.valid & command.indexed, self.column, 0))
        return m

    def _build_stages(self, m: Module, reciprocal: Value, draws_offsets: Value) -> _Stages:
        multiply = registered(m, "multiply", valid=fired(self.i), word=self.i.payload)
        shift = registered(
            m, "shift", valid=multiply.valid, word=multiply.word, scaled=multiply.word * reciprocal
        )
        position = Mux(draws_offsets, shift.word, shift.scaled[RECIPROCAL_SHIFT:])[:INDEX_BITS]
        look_up = registered(m, "look_up", valid=shift.valid, position=position)

        eligible = Signal()
        verdict = bundle(
            m, "verdict", valid=look_up.valid, position=look_up.position, eligible=eligible
        )
        wait = delayed(m, verdict, name="wait")
        judge = delayed(m, wait, name="judge")
        write = delayed(m, judge, name="write")

        # The store does not show the three candidates ahead yet. A repeat of one is refused
        # whatever became of it: that position is taken by now, or nothing more is accepted.
        ahead = (
            stage.valid & (stage.position == look_up.position) for stage in (wait, judge, write)
        )
        in_range = draws_offsets | (look_up.position <= self.last_term)
        m.d.comb += eligible.eq(look_up.valid & in_range & ~Cat(ahead).any())
        return _Stages(multiply, shift, look_up, wait, judge, write)
