"""Compress and Decompress (FIPS 203, section 4.2.1). The DMA does the encoding as bytes."""

from collections.abc import Callable

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.streams import (
    SWEEP,
    delayed,
    fields,
    fired,
    next_stage,
    pass_handshake,
    register_before,
    registered,
)
from .commands import COEFFICIENT_BITS, DECODED_ENTRIES, ROW_COEFFICIENTS, Q
from .modular import fraction
from .rows import RESULT, ROWS_IN_ORDER, RowBuffer

_PAIR = data.ArrayLayout(COEFFICIENT_BITS, 2)
_PAIRS_IN_ROW = ROW_COEFFICIENTS // 2
_HALF = 1 << (COEFFICIENT_BITS - 1)


class Decoder(wiring.Component):
    """Takes two coefficients a field, each half as wide as that, and gives them as rows.

        cycle  0     1            2              3               4
        stage  take  split        aligned        scaled          gathered
                     the two      each at the    times Q, or     in the row
                     apart        top of 12 bits reduced

    Coefficients of 12 bits are reduced, and `unreduced` says whether any needed that. It is not
    valid while one is under way or `more_is_coming`.
    """

    def __init__(self, *, bus_bits: int) -> None:
        super().__init__(
            {
                "i": In(fields(bus_bits)),
                "more_is_coming": In(1),
                "o": Out(ROWS_IN_ORDER),
                "unreduced": Out(stream.Signature(1)),
                "wipe": In(SWEEP),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.buffer = buffer = RowBuffer(depth=DECODED_ENTRIES)
        wiring.connect(m, buffer.o, wiring.flipped(self.o))
        wiring.connect(m, wiring.flipped(self.wipe), buffer.wipe)
        m.d.comb += self.i.ready.eq(buffer.has_room)

        bits, last_bit = self.i.payload.data[: _PAIR.size], self.i.payload.last_bit[1:]
        pair = Cat(bits[:COEFFICIENT_BITS], (bits[1:] >> last_bit)[:COEFFICIENT_BITS])
        split = registered(m, "split", valid=fired(self.i), pair=pair, last_bit=last_bit)
        zeros = Const(0, COEFFICIENT_BITS - 1)
        pair = _for_each(split.pair, lambda each: Cat(zeros, each) >> split.last_bit)
        is_whole = split.last_bit == COEFFICIENT_BITS - 1
        aligned = registered(m, "aligned", valid=split.valid, pair=pair, is_whole=is_whole)
        scaled = registered(
            m,
            "scaled",
            valid=aligned.valid,
            is_whole=aligned.is_whole,
            reduced=_for_each(aligned.pair, lambda each: Mux(each >= Q, each - Q, each)),
            decompressed=_for_each(
                aligned.pair, lambda each: (each * Q + _HALF) >> COEFFICIENT_BITS
            ),
        )
        is_too_large = Cat(each >= Q for each in _PAIR(aligned.pair)).any()
        with m.If(aligned.valid & aligned.is_whole & is_too_large):
            m.d.sync += self.unreduced.payload.eq(1)

        pairs, row = Signal(range(_PAIRS_IN_ROW)), buffer.row.as_value()
        m.d.sync += buffer.push.eq(scaled.valid & pairs.all())
        with m.If(scaled.valid):
            decoded = Mux(scaled.is_whole, scaled.reduced, scaled.decompressed)
            m.d.sync += row.eq(Cat(row[_PAIR.size :], decoded)), pairs.eq(pairs + 1)

        # It stays busy until the buffer shows the last row.
        in_stages = self.i.valid | split.valid | aligned.valid | scaled.valid
        m.d.sync += self.busy.eq(in_stages | buffer.push | delayed(m, buffer.push))
        m.d.comb += self.unreduced.valid.eq(~self.busy & ~self.more_is_coming)
        return m


class Encoder(wiring.Component):
    """Gives a row as fields of two coefficients, compressed if they are to be below 12 bits.

    cycle  0     1         2           3            4          5
    stage  take  chosen    divided     rounded      narrowed   o
                 one pair  by Q        at the last  to those   side by side
                                       bit to keep  bits
    """

    def __init__(self) -> None:
        super().__init__(
            {"i": In(stream.Signature(RESULT)), "o": Out(stream.Signature(_PAIR.size))}
        )

    def elaborate(self, platform: object) -> Module:
        m, result = Module(), self.i.payload
        take, number = stream.Signature(1).create(), Signal(range(_PAIRS_IN_ROW))
        m.d.comb += take.valid.eq(self.i.valid), self.i.ready.eq(take.ready & number.all())
        with m.If(fired(take)):
            m.d.sync += number.eq(number + 1)

        pair = result.row.as_value().word_select(number, _PAIR.size)
        chosen = next_stage(m, "chosen", take, pair=pair, bits=result.bits)
        pair, bits = chosen.payload.pair, chosen.payload.bits
        fractions = _for_each(pair, lambda each: fraction(each, COEFFICIENT_BITS))
        divided = next_stage(m, "divided", chosen, pair=pair, fractions=fractions, bits=bits)

        bits = divided.payload.bits
        pair = Mux(bits == COEFFICIENT_BITS, divided.payload.pair, divided.payload.fractions)
        pair = _for_each(pair, lambda each: each + (_HALF >> bits))
        spare_bits = (COEFFICIENT_BITS - bits)[: len(bits)]
        rounded = next_stage(m, "rounded", divided, pair=pair, bits=bits, spare_bits=spare_bits)
        pair = _for_each(rounded.payload.pair, lambda each: each >> rounded.payload.spare_bits)
        narrowed = next_stage(m, "narrowed", rounded, pair=pair, bits=rounded.payload.bits)

        output, (first, second) = register_before(m, self.o), _PAIR(narrowed.payload.pair)
        pass_handshake(m, narrowed, output)
        m.d.comb += output.payload.eq(first | second << narrowed.payload.bits)
        return m


def _for_each(pair: Value, function: Callable[[Value], Value]) -> Value:
    """The pair of the results' lowest 12 bits."""
    return Cat(function(each)[:COEFFICIENT_BITS] for each in _PAIR(pair))
