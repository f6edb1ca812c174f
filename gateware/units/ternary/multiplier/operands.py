"""The multiplier's public operands: filling their banks, and the buses that scan them."""

from amaranth import Array, Cat, EnableInserter, Module, Mux, Signal
from amaranth.lib import data, memory, stream, wiring
from amaranth.lib.wiring import In, Out

from ....fabric.streams import command_port, delayed, fired, latched
from ..commands import INDEX_BITS, OPERAND, VECTOR_DEPTH

_BANKS = 2


def coefficients(bits: int) -> stream.Signature:
    """One at a time, or a pair, which must begin at an even position."""
    return stream.Signature(data.StructLayout({"first": bits, "second": bits, "is_pair": 1}))


def _write_layout(bits: int) -> data.StructLayout:
    """To an even position, to the odd one after it, or to both."""
    return data.StructLayout({"en": 2, "pair": INDEX_BITS, "data": data.ArrayLayout(bits, 2)})


class OperandFiller(wiring.Component):
    """Fills `bank` in order, and counts what it has `filled`.

    It takes from `i`, or is `busy` taking `queued_words` from `queued`.
    """

    def __init__(self, *, bits: int) -> None:
        super().__init__(
            {
                "command": command_port(OPERAND),
                "i": In(coefficients(bits)),
                "queued": In(stream.Signature(bits)),
                "write": Out(_write_layout(bits)),
                "bank": Out(range(_BANKS)),
                "filled": Out(INDEX_BITS),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, filled = Module(), self.filled
        setup = latched(m, self.command)
        m.d.comb += [
            self.command.ready.eq(~self.busy),
            self.i.ready.eq(~self.busy),
            self.queued.ready.eq(self.busy),
            self.bank.eq(setup.bank),
        ]
        stores, is_pair = fired(self.i) | fired(self.queued), self.i.payload.is_pair & ~self.busy
        next_filled = filled + Mux(is_pair, 2, 1)
        with m.If(fired(self.command)):
            m.d.sync += filled.eq(0), self.busy.eq(self.command.payload.queued_words != 0)
        with m.Elif(stores):
            m.d.sync += filled.eq(next_filled)
            with m.If(next_filled == setup.queued_words):
                m.d.sync += self.busy.eq(0)

        first = Mux(self.busy, self.queued.payload, self.i.payload.first)
        m.d.sync += [
            self.write.en.eq(Cat(stores & ~filled[0], stores & (filled[0] | is_pair))),
            self.write.pair.eq(Cat(filled[1:], setup.bank)),
            self.write.data[0].eq(first),
            self.write.data[1].eq(Mux(is_pair, self.i.payload.second, first)),
        ]
        return m


class OperandBus(wiring.Component):
    """One of a chain's two buses, with its own copy of both banks, as a block RAM has one port left
    for reading. One bank can be filled while it reads the other.

    It runs cyclically over 0 .. `last_operand`, and shows the coefficient at `origin` four cycles
    after `restart`. It keeps the `bank` that was named then, and whether that is `padded`, which
    makes the last coefficient read as zero. `address` is what it will show in three cycles. Cycles
    count only if it `runs`.
    """

    def __init__(self, *, bits: int) -> None:
        self._bits = bits
        super().__init__(
            {
                "write": In(_write_layout(bits)),
                "runs": In(1),
                "restart": In(1),
                "origin": In(INDEX_BITS),
                "bank": In(range(_BANKS)),
                "padded": In(1),
                "last_operand": In(INDEX_BITS),
                "address": Out(INDEX_BITS),
                "coefficient": Out(bits),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, address = Module(), self.address
        bank, padded, read_out = Signal.like(self.bank), Signal(), []
        for parity in range(2):
            half = memory.Memory(shape=self._bits, depth=_BANKS * VECTOR_DEPTH // 2, init=[])
            m.submodules[f"half{parity}"] = half
            write, read = half.write_port(), half.read_port()
            m.d.comb += [
                write.en.eq(self.write.en[parity]),
                write.addr.eq(self.write.pair),
                write.data.eq(self.write.data[parity]),
                read.en.eq(self.runs),
                read.addr.eq(Cat(address[1:], bank)),
            ]
            read_out.append(read.data)

        scan = Module()
        m.submodules.scan = EnableInserter(self.runs)(scan)
        wraps = address == self.last_operand
        with scan.If(self.restart):
            scan.d.sync += address.eq(self.origin), bank.eq(self.bank), padded.eq(self.padded)
        with scan.Else():
            scan.d.sync += address.eq(Mux(wraps, 0, address + 1))
        is_padding, parity = delayed(scan, wraps & padded), delayed(scan, address[0])
        chosen = delayed(scan, Mux(is_padding, 0, Array(read_out)[parity]), name="chosen")
        scan.d.sync += self.coefficient.eq(chosen)  # One more register, as a bus crosses the chip.
        return m
