"""The buffer between the multiplier, which cannot stall, and the codec."""

from amaranth import Module, Mux, Signal
from amaranth.lib import memory, stream, wiring
from amaranth.lib.wiring import In, Out

from ....fabric.streams import (
    SWEEP,
    SkidBuffer,
    fired,
    join,
    next_stage,
    pass_handshake,
    registered,
)
from ..commands import INDEX_BITS, VECTOR_DEPTH
from ..stores import write_port


class ResultBuffer(wiring.Component):
    """A ring that gives out results in the order in which they are written, and clears each.

    With `hold`, results arrive out of order. Each then goes to the place among them that its
    address names, and none of them comes out until `hold` ends. `waiting` counts those that may.
    """

    def __init__(self, *, bits: int) -> None:
        self._bits = bits
        super().__init__(
            {
                "write": In(write_port(bits)),
                "hold": In(1),
                "waiting": Out(range(VECTOR_DEPTH + 1)),
                "o": Out(stream.Signature(bits)),
                "wipe": In(SWEEP),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # These count one bit further than the ring is long, which tells a full one from an empty.
        position, released, written = (Signal(INDEX_BITS + 1) for _ in range(3))
        address = Mux(self.hold, released + self.write.address, written)[:INDEX_BITS]
        store = registered(m, "store", en=self.write.en, address=address)
        with m.If(self.write.en):
            m.d.sync += written.eq(written + 1)
        with m.If(~self.hold):
            m.d.sync += released.eq(written)
        m.d.sync += self.waiting.eq(released - position)

        # Even and odd entries are in separate memories, so that clearing one seldom has to wait
        # for the write port.
        port_is_taken = store.en & (store.address[0] == position[0])
        fetch = stream.Signature(1).create()
        m.d.comb += fetch.valid.eq((position != released) & ~port_is_taken)
        fetches = fired(fetch)
        with m.If(fetches):
            m.d.sync += position.eq(position + 1)

        cleared = Mux(self.wipe.en, self.wipe.address, position)
        fetched_entries = []
        for parity in range(2):
            half = memory.Memory(shape=self._bits, depth=VECTOR_DEPTH // 2, init=[])
            m.submodules[f"half{parity}"] = half
            write, read = half.write_port(), half.read_port()
            stores = store.en & (store.address[0] == parity)
            clears = (fetches | self.wipe.en) & (cleared[0] == parity)
            is_mine = self.write.en & (address[0] == parity)
            m.d.sync += write.data.eq(Mux(is_mine, self.write.data, 0))
            m.d.comb += [
                write.en.eq(stores | clears),
                write.addr.eq(Mux(stores, store.address, cleared)[1:]),
                read.en.eq(fetch.ready),
                read.addr.eq(position[1:INDEX_BITS]),
            ]
            fetched_entries.append(read.data)

        choose = next_stage(m, "choose", fetch, is_odd=position[0])
        # So that `o.ready` does not reach the memories.
        m.submodules.output = output = SkidBuffer(self._bits)
        pass_handshake(m, choose, output.i)
        join(m, output.o, self.o)
        even, odd = fetched_entries
        m.d.comb += output.i.payload.eq(Mux(choose.payload.is_odd, odd, even))
        return m
