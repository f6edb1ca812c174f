"""Divides the processor's commands into steps, each of which works on one or two rows."""

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.streams import latched, operand_layout
from .commands import MULTIPLY, ROWS
from .registers import TWO_PLACES

LAYERS = 7

JOB = data.StructLayout({**operand_layout(MULTIPLY).members, "transforms": 1, "inverse": 1})
"""Either command."""

STEP = data.StructLayout(
    {
        "valid": 1,
        "job": JOB,
        "number": range(ROWS),
        "layer": range(LAYERS),
        "reads": TWO_PLACES,
        "writes": TWO_PLACES,
    }
)

_STEPS_IN_LAYER = ROWS // 2
_PAUSE_CYCLES = 2
"""After a layer, until the rows that the next one needs soonest are back in their register."""


class Scheduler(wiring.Component):
    """Gives a `step` a cycle. One of a MULTIPLY waits until it `may_multiply`.

    Every layer of a transform has the same shape (Pease's form). A forward step combines rows j and
    j + 16, and interleaves its results in rows 2j and 2j + 1; an inverse step undoes that. Each
    layer thereby rotates the seven bits that number a pair, so the last leaves them in order. The
    layers go back and forth between the two registers.

    A command reads each row late enough after the command before it wrote that, with no pause.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "jobs": In(stream.Signature(JOB)),
                "may_multiply": In(1),
                "step": Out(STEP),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, step = Module(), self.step
        job, number, layers_done = latched(m, self.jobs), Signal(range(ROWS)), Signal(range(LAYERS))
        m.d.comb += [
            step.job.eq(job),
            step.number.eq(number),
            step.layer.eq(Mux(job.inverse, LAYERS - 1 - layers_done, layers_done)),
        ]

        with m.FSM() as phase:
            with m.State("IDLE"):
                m.d.comb += self.jobs.ready.eq(1)
                m.d.sync += layers_done.eq(0)
                with m.If(self.jobs.valid & self.jobs.payload.transforms):
                    m.next = "TRANSFORMING"
                with m.Elif(self.jobs.valid):
                    m.next = "MULTIPLYING"
            with m.State("MULTIPLYING"):
                with m.If(self.may_multiply):
                    m.d.comb += step.valid.eq(1)
                    m.d.sync += number.eq(number + 1)
                    with m.If(number == ROWS - 1):
                        m.next = "IDLE"
            with m.State("TRANSFORMING"):
                m.d.comb += step.valid.eq(number < _STEPS_IN_LAYER)
                m.d.sync += number.eq(number + 1)
                with m.If(number == _STEPS_IN_LAYER + _PAUSE_CYCLES - 1):
                    m.d.sync += number.eq(0), layers_done.eq(layers_done + 1)
                    with m.If(layers_done == LAYERS - 1):
                        m.next = "IDLE"
        m.d.comb += self.busy.eq(~phase.ongoing("IDLE"))

        j, goes_back = number[:-1], layers_done[0]
        for side, (read, write) in enumerate(zip(step.reads, step.writes, strict=True)):
            with m.If(job.transforms):
                apart, adjacent = j + side * _STEPS_IN_LAYER, 2 * j + side
                m.d.comb += [
                    read.register.eq(Mux(goes_back, job.target, job.source)),
                    write.register.eq(Mux(goes_back, job.source, job.target)),
                    read.row.eq(Mux(job.inverse, adjacent, apart)),
                    write.row.eq(Mux(job.inverse, apart, adjacent)),
                ]
            with m.Else():
                m.d.comb += (
                    read.register.eq(job.source if side else job.target),
                    read.row.eq(number),
                )
                m.d.comb += write.eq(read)
        return m
