"""Lays bit fields end to end in words."""

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..streams import fields, fired, register_before


class Packer(wiring.Component):
    """Takes a field a cycle, and gives words of `bits`, which is also the widest field.

    A closing field sends the last word out, padded with zeros; its `last_byte` is the last that the
    string reaches. `skip` makes the next string start `skip_bits` into its first word.
    """

    def __init__(self, *, bits: int) -> None:
        self._bits = bits
        word = data.StructLayout({"data": bits, "last_byte": range(bits // 8), "close": 1})
        super().__init__(
            {
                "i": In(fields(bits)),
                "o": Out(stream.Signature(word)),
                "skip": In(1),
                "skip_bits": In(range(bits)),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, bits = Module(), self._bits
        field, output = self.i.payload, register_before(m, self.o)
        partial_word, bits_used = Signal(bits), Signal(range(bits))

        # The field is laid after the partial word, and may spill into the word after that.
        joined = Signal(data.StructLayout({"this_word": bits, "next_word": bits}))
        field_end = Signal(data.StructLayout({"bit": 3, "byte": range(bits // 8), "spills": 1}))
        m.d.comb += joined.eq(partial_word | field.data << bits_used)
        m.d.comb += field_end.eq(bits_used + field.last_bit)
        fills_word = field_end.spills | (field_end.byte.all() & field_end.bit.all())
        last_spilled_byte = Signal.like(field_end.byte)

        with m.FSM() as phase:
            with m.State("PACKING"):
                m.d.comb += [
                    self.i.ready.eq(output.ready),
                    output.valid.eq(self.i.valid & (fills_word | field.close)),
                    output.payload.data.eq(joined.this_word),
                    output.payload.last_byte.eq(Mux(field_end.spills, -1, field_end.byte)),
                    output.payload.close.eq(field.close & ~field_end.spills),
                ]
                with m.If(fired(self.i)):
                    m.d.sync += [
                        partial_word.eq(Mux(output.valid, joined.next_word, joined.this_word)),
                        bits_used.eq(Mux(field.close, 0, field_end.as_value() + 1)),
                        last_spilled_byte.eq(field_end.byte),
                    ]
                    with m.If(field.close & field_end.spills):
                        m.next = "FLUSHING"
            with m.State("FLUSHING"):
                m.d.comb += [
                    output.valid.eq(1),
                    output.payload.data.eq(partial_word),
                    output.payload.last_byte.eq(last_spilled_byte),
                    output.payload.close.eq(1),
                ]
                with m.If(output.ready):
                    m.d.sync += partial_word.eq(0)
                    m.next = "PACKING"
        m.d.comb += self.busy.eq(self.o.valid | phase.ongoing("FLUSHING"))

        with m.If(self.skip):
            m.d.sync += bits_used.eq(self.skip_bits), partial_word.eq(0)
        return m
