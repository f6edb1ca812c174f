"""Transforms and products of polynomials (FIPS 203, algorithms 9 to 11), a row at a time."""

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.parts.queue import Queue
from ...fabric.parts.tables import look_up
from ...fabric.streams import SWEEP, command_port, delayed, fired
from . import butterflies, roots
from .butterflies import PAIR, Butterflies
from .commands import COEFFICIENT_BITS, MULTIPLY, TRANSFORM, Factor, Q, Supply
from .modular import FRACTION_BITS
from .registers import Registers
from .roots import PAIRS_IN_ROW
from .rows import RESULT, ROWS_IN_ORDER
from .schedule import JOB, Scheduler

_QUEUED_JOBS, _QUEUED_ROWS = 31, 63
_PAIRS = data.ArrayLayout(PAIR, PAIRS_IN_ROW)
_CONSTANTS = {
    Factor.ONE: 1,
    Factor.ONE_128TH: pow(128, -1, Q),
    Factor.MINUS_ONE_128TH: pow(-128, -1, Q),
}


class Processor(wiring.Component):
    """Queues its commands, and runs them in order. A MULTIPLY takes 33 cycles if its supply and
    the room for its output keep up, and a TRANSFORM 127.

        cycle  0          1             2            3 to 8        9
        stage  step       read          arrange      butterflies   write
               take the   ask for the   the rows as                the rows, and
               factors    two rows      x and y                    queue the output
    """

    def __init__(self) -> None:
        self._scheduler, self._registers = Scheduler(), Registers()
        self._butterflies = [Butterflies() for _ in range(PAIRS_IN_ROW)]
        super().__init__(
            {
                "transform": command_port(TRANSFORM),
                "multiply": command_port(MULTIPLY),
                "matrix": In(ROWS_IN_ORDER),
                "noise": In(ROWS_IN_ORDER),
                "decoded": In(ROWS_IN_ORDER),
                "o": Out(stream.Signature(RESULT)),
                "wipe": In(SWEEP),
                "bad_transform": Out(1),
                "bad_multiply": Out(1),
                "busy": Out(1),
                "working": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.scheduler, m.submodules.registers = self._scheduler, self._registers
        for number, pair in enumerate(self._butterflies):
            m.submodules[f"butterflies{number}"] = pair
        wiring.connect(m, wiring.flipped(self.wipe), self._registers.wipe)

        stages = [self._scheduler.step]
        for _ in range(1 + butterflies.FACTOR_CYCLES + butterflies.CYCLES):
            stages.append(delayed(m, stages[-1], name=f"stage{len(stages)}"))
        step, read, arrange, *_, write = stages
        m.submodules.results = results = Queue(RESULT, capacity=_QUEUED_ROWS, latency=len(stages))
        wiring.connect(m, results.o, wiring.flipped(self.o))

        has_jobs = self._queue_jobs(m)
        has_supply = self._take_factors(m, step)
        has_room = results.has_room | (step.job.output_bits == 0)
        m.d.comb += self._scheduler.may_multiply.eq(has_supply & has_room)
        m.d.comb += self._registers.read_places.eq(read.reads)
        self._arrange(m, arrange.job)
        self._write(m, write, results)

        in_stages = Cat(stage.valid for stage in stages[1:]).any()
        m.d.sync += self.busy.eq(has_jobs | self._scheduler.busy | in_stages)
        m.d.comb += self.working.eq(step.valid | (self._scheduler.busy & step.job.transforms))
        return m

    def _queue_jobs(self, m: Module) -> Value:
        """Returns whether any has yet to begin."""
        m.submodules.jobs = jobs = Queue(JOB, capacity=_QUEUED_JOBS)
        wiring.connect(m, jobs.o, self._scheduler.jobs)
        transform, multiply = self.transform.payload, self.multiply.payload
        same_bank = multiply.source[0] == multiply.target[0]
        m.d.comb += [
            self.transform.ready.eq(jobs.has_room),
            self.multiply.ready.eq(jobs.has_room),
            self.bad_transform.eq(transform.source == transform.target),
            self.bad_multiply.eq(
                (multiply.output_bits > COEFFICIENT_BITS)
                | ((multiply.factor == Factor.REGISTER) & same_bank)
            ),
        ]
        arrives = fired(self.transform) | fired(self.multiply)
        m.d.sync += jobs.push.eq(arrives), jobs.entry.eq(0)
        with m.If(self.transform.valid):
            m.d.sync += [jobs.entry[name].eq(transform[name]) for name in TRANSFORM.operands]
            m.d.sync += jobs.entry.transforms.eq(1), jobs.entry.accumulate.eq(1)
            m.d.sync += jobs.entry.factor.eq(Factor.REGISTER)
        with m.Else():
            m.d.sync += [jobs.entry[name].eq(multiply[name]) for name in MULTIPLY.operands]
        return arrives | jobs.push | jobs.o.valid

    def _take_factors(self, m: Module, step: data.View) -> Value:
        """They are a row of the supply, or a transform's roots. Returns whether they are there."""
        ports = {Supply.MATRIX: self.matrix, Supply.NOISE: self.noise, Supply.DECODED: self.decoded}
        factors, has_supply = Signal(_PAIRS), Signal(init=1)
        position = Cat(step.number[:-1], step.layer, step.job.inverse)
        for number, pair in enumerate(self._butterflies):
            twiddle = look_up(m, roots.twiddles(number), position, bits=COEFFICIENT_BITS)
            gamma = look_up(m, roots.gammas(number), step.number, bits=FRACTION_BITS)
            m.d.comb += factors[number][0].eq(Mux(step.job.transforms, twiddle, 0))
            m.d.sync += pair.factor.eq(factors[number]), pair.gamma.eq(gamma)
        for supply, port in ports.items():
            with m.If(step.job.supply == supply):
                m.d.comb += factors.eq(port.payload), has_supply.eq(port.valid)
                m.d.comb += port.ready.eq(step.valid)
        return has_supply

    def _arrange(self, m: Module, job: data.View) -> None:
        first, second = (_PAIRS(row.as_value()) for row in self._registers.read_rows)
        adjacent = [*first, *second]
        negated = Array(
            Const(-_CONSTANTS.get(factor, 0) % Q, COEFFICIENT_BITS) for factor in Factor
        )
        for number, pair in enumerate(self._butterflies):
            x = Mux(job.inverse, adjacent[2 * number], first[number])
            y = Mux(job.inverse, adjacent[2 * number + 1], second[number])
            m.d.sync += [
                pair.x.eq(Mux(job.accumulate, x, 0)),
                pair.y.eq(Mux(job.factor == Factor.REGISTER, y, 0)),
                pair.taken_from_y.eq(negated[job.factor]),
                pair.inverse.eq(job.inverse),
            ]

    def _write(self, m: Module, step: data.View, results: Queue) -> None:
        registers, job = self._registers, step.job
        tops = Cat(pair.top for pair in self._butterflies)
        apart = Cat(tops, *(pair.bottom for pair in self._butterflies))
        interleaved = Cat(Cat(pair.top, pair.bottom) for pair in self._butterflies)
        m.d.comb += [
            registers.writes.eq(Cat(step.valid, step.valid & job.transforms)),
            registers.write_places.eq(step.writes),
            registers.write_rows.eq(Mux(job.transforms & ~job.inverse, interleaved, apart)),
            results.push.eq(step.valid & (job.output_bits != 0)),
            results.entry.row.eq(tops),
            results.entry.bits.eq(job.output_bits),
        ]
