"""SampleNTT and SamplePolyCBD (FIPS 203, algorithms 7 and 8)."""

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.streams import (
    SWEEP,
    StreamRegister,
    command_port,
    delayed,
    join,
    latched,
    operand_layout,
    registered,
)
from ..sponge.commands import LANE_WORDS, WORD_BITS
from .commands import (
    BLOCK_LANES,
    COEFFICIENT_BITS,
    COEFFICIENTS,
    DRAW,
    MATRIX_ENTRIES,
    NOISE_ENTRIES,
    ROW_COEFFICIENTS,
    ROWS,
    Distribution,
    Q,
)
from .rows import ROW, ROWS_IN_ORDER, RowBuffer

_CANDIDATES = 4
_GROUP = data.ArrayLayout(COEFFICIENT_BITS, _CANDIDATES)
"""The most bits that one step uses: four candidates, or a row of the wider noise."""
_STEPS_IN_BLOCK = BLOCK_LANES * LANE_WORDS * WORD_BITS // _GROUP.size


class Sampler(wiring.Component):
    """Makes a row of noise a cycle, or tests four candidates for the matrix, which is public.

    One command can wait behind the one that is under way. A UNIFORM one uses up whole blocks.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "command": command_port(DRAW),
                "i": In(stream.Signature(LANE_WORDS * WORD_BITS)),
                "matrix": Out(ROWS_IN_ORDER),
                "noise": Out(ROWS_IN_ORDER),
                "wipe": In(SWEEP),
                "bad_command": Out(1),
                "busy": Out(1),
                "working": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.matrix = matrix = RowBuffer(depth=MATRIX_ENTRIES)
        m.submodules.noise = noise = RowBuffer(depth=NOISE_ENTRIES)
        wiring.connect(m, matrix.o, wiring.flipped(self.matrix))
        wiring.connect(m, noise.o, wiring.flipped(self.noise))
        wiring.connect(m, wiring.flipped(self.wipe), noise.wipe)
        m.submodules.waiting_command = register = StreamRegister(operand_layout(DRAW))
        join(m, self.command, register.i)
        m.d.comb += self.bad_command.eq(~self.command.payload.distribution.matches(*Distribution))

        command, distribution = register.o, latched(m, register.o).distribution
        is_uniform = distribution == Distribution.UNIFORM
        is_narrow = distribution == Distribution.BINOMIAL_2
        wants_bits, steps = Signal(), self.working
        bits = self._next_bits(m, wants_bits, Mux(is_narrow, 2, 3))
        group = registered(m, "group", valid=steps, bits=bits)

        m.d.comb += noise.push.eq(group.valid & ~is_uniform)
        for number, coefficient in enumerate(noise.row):
            narrow, wide = (group.bits.word_select(number, 2 * eta) for eta in (2, 3))
            m.d.comb += coefficient.eq(Mux(is_narrow, _binomial(narrow), _binomial(wide)))
        accepted = Signal(range(COEFFICIENTS + _CANDIDATES))
        is_complete = accepted >= COEFFICIENTS
        is_far_from_complete = accepted < COEFFICIENTS - 2 * _CANDIDATES
        is_judging = self._keep_accepted(m, matrix, group, accepted, is_uniform)

        # Noise is one run of steps. A UNIFORM polynomial has a run for each block.
        step, last_step = Signal(range(ROWS)), Mux(is_uniform, _STEPS_IN_BLOCK - 1, ROWS - 1)
        with m.FSM() as phase:
            with m.State("IDLE"):
                m.d.comb += command.ready.eq(1)
                with m.If(command.valid):
                    m.d.sync += accepted.eq(0)
                    m.next = "DRAWING"
            with m.State("DRAWING"):
                m.d.comb += wants_bits.eq(Mux(is_uniform, matrix.has_room, noise.has_room))
                with m.If(steps):
                    m.d.sync += step.eq(step + 1)
                    with m.If(step == last_step):
                        m.d.sync += step.eq(0)
                        m.next = "JUDGING"
            with m.State("JUDGING"):
                with m.If(~is_uniform | is_complete):
                    m.next = "IDLE"
                with m.Elif(~is_judging | is_far_from_complete):
                    m.next = "DRAWING"
        m.d.sync += self.busy.eq(self.command.valid | command.valid | ~phase.ongoing("IDLE"))
        return m

    def _next_bits(self, m: Module, wanted: Value, words: Value) -> Value:
        """The stream's next words: what is left of the last lane, and then the next one's."""
        last_lane, left = latched(m, self.i), Signal(range(LANE_WORDS))
        needs_lane = left < words
        m.d.comb += self.i.ready.eq(wanted & needs_lane)
        m.d.comb += self.working.eq(wanted & (self.i.valid | ~needs_lane))
        with m.If(self.working):
            m.d.sync += left.eq(left - words)
        both = Cat(last_lane, self.i.payload)
        starts = ((LANE_WORDS - count) * WORD_BITS for count in range(LANE_WORDS))
        return Array(both[start : start + _GROUP.size] for start in starts)[left]

    def _keep_accepted(
        self, m: Module, buffer: RowBuffer, group: data.View, accepted: Signal, is_uniform: Value
    ) -> Value:
        """Lays the candidates that are below Q end to end, and counts them as `accepted`.
        Returns whether any has yet to be counted.

        They go round a row. Its first half is copied when it is full, as the next row may begin to
        replace it in the very cycle in which the second half is completed.
        """
        verdicts = Cat(group.valid & is_uniform & (each < Q) for each in _GROUP(group.bits))
        judged = registered(m, "judged", valid=group.valid, bits=group.bits, verdicts=verdicts)
        ring, count = Signal(ROW), accepted
        for candidate, is_good in zip(_GROUP(judged.bits), judged.verdicts, strict=True):
            for place, coefficient in enumerate(ring):
                with m.If(is_good & (count % ROW_COEFFICIENTS == place)):
                    m.d.sync += coefficient.eq(candidate)
            count = count + is_good
        with m.If(accepted < COEFFICIENTS):
            m.d.sync += accepted.eq(count)

        half, first_half = ROW.size // 2, Signal(ROW.size // 2)
        in_second_half = accepted % ROW_COEFFICIENTS >= ROW_COEFFICIENTS // 2
        was_in_second_half = delayed(m, in_second_half)
        with m.If(~was_in_second_half):
            m.d.sync += first_half.eq(ring.as_value()[:half])
        m.d.comb += buffer.push.eq(was_in_second_half & ~in_second_half)
        m.d.comb += buffer.row.eq(Cat(first_half, ring.as_value()[half:]))
        return group.valid | judged.valid


def _binomial(bits: Value) -> Value:
    """The ones in the lower half of `bits` less those in the upper, modulo Q."""
    eta = len(bits) // 2
    values = (
        ((index % (1 << eta)).bit_count() - (index >> eta).bit_count()) % Q
        for index in range(1 << len(bits))
    )
    return Array(Const(value, COEFFICIENT_BITS) for value in values)[bits]
