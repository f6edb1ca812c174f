"""The codec: reduces, rounds and masks the results of a product."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.streams import (
    command_port,
    fired,
    latched,
    next_stage,
    pass_handshake,
    register_before,
)
from .commands import CODEC, INDEX_BITS, Addend

ADDEND_BITS = 9


class Codec(wiring.Component):
    """Turns a result a cycle into (±result + `offset` + (addend << `up`)) >> `down`.

    That one formula rounds a coefficient, hides a symbol in one, and recovers it. `start` asks for
    `last_field` + 1 outputs. Bits above those that the caller wants are not cleared. A negated
    result is its ones' complement, so `offset` must make up the missing one.

        cycle  0                1                  2          3         4
        stage  take             align              add        shift     o
               result − first   ±result + offset,  their sum  >> down
               result, addend   addend << up
    """

    def __init__(self, *, bits: int) -> None:
        self._bits = bits
        results, addends = stream.Signature(bits), stream.Signature(ADDEND_BITS)
        super().__init__(
            {
                "command": command_port(CODEC),
                "start": In(1),
                "last_field": In(INDEX_BITS),
                "products": In(results),
                "dots": In(results),
                "symbols": In(addends),
                "memory": In(addends),
                "o": Out(results),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, bits = Module(), self._bits
        m.d.comb += self.command.ready.eq(1)
        setup = latched(m, self.command)
        field, last_field = Signal(INDEX_BITS), Signal(INDEX_BITS)
        first_result, awaits_first_result = Signal(bits), Signal()

        result = Mux(setup.dots, self.dots.payload, self.products.payload)
        has_result = Mux(setup.dots, self.dots.valid, self.products.valid)
        addend, has_addend = Signal(ADDEND_BITS), Signal(init=1)
        take = stream.Signature(1).create()
        for kind, port in (Addend.CODEWORD, self.symbols), (Addend.MEMORY, self.memory):
            with m.If(setup.addend == kind):
                m.d.comb += addend.eq(port.payload), has_addend.eq(port.valid)
                m.d.comb += port.ready.eq(fired(take))

        with m.FSM() as phase:
            with m.State("IDLE"):
                m.d.sync += last_field.eq(self.last_field)
                with m.If(self.start & awaits_first_result):
                    m.next = "TAKING_FIRST_RESULT"
                with m.Elif(self.start):
                    m.next = "CONVERTING"
            with m.State("TAKING_FIRST_RESULT"):
                m.d.comb += self.products.ready.eq(1)
                with m.If(self.products.valid):
                    m.d.sync += first_result.eq(self.products.payload), awaits_first_result.eq(0)
                    m.next = "CONVERTING"
            with m.State("CONVERTING"):
                m.d.comb += [
                    take.valid.eq(has_result & has_addend),
                    self.products.ready.eq(fired(take) & ~setup.dots),
                    self.dots.ready.eq(fired(take) & setup.dots),
                ]
                with m.If(fired(take) & (field == last_field)):
                    m.next = "IDLE"
        with m.If(phase.ongoing("IDLE")):
            m.d.sync += field.eq(0)
        with m.Elif(fired(take)):
            m.d.sync += field.eq(field + 1)
        with m.If(fired(self.command)):
            m.d.sync += first_result.eq(0), awaits_first_result.eq(self.command.payload.reduce)

        # The ones' complement of `result` − `first_result`. A carry chain needs its first operand
        # on a wire of its own, and `result` would take a LUT a bit for that.
        negated = ((first_result << 1) - Cat(1, result))[1:][:bits]
        align = next_stage(m, "align", take, negated=negated, addend=addend)
        signed = Mux(setup.addend == Addend.MEMORY, align.payload.negated, ~align.payload.negated)
        add = next_stage(
            m,
            "add",
            align,
            result=(signed + setup.offset)[:bits],
            addend=(align.payload.addend << setup.up)[:bits],
        )
        shift = next_stage(m, "shift", add, total=(add.payload.result + add.payload.addend)[:bits])
        output = register_before(m, self.o)
        pass_handshake(m, shift, output)
        m.d.comb += output.payload.eq(shift.payload.total >> setup.down)
        return m
