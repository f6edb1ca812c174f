"""The one path to memory: a Wishbone master, and the vault beside it."""

from amaranth import Cat, Const, Module, Mux, ResetSignal, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..streams import SWEEP, delayed
from .vault import Vault

MEMORY_BITS = 32
MEMORY_BYTES = MEMORY_BITS // 8
ADDRESS_BITS = 30

BIT_ADDRESS = data.StructLayout({"bit": range(MEMORY_BITS), "word": ADDRESS_BITS})
PLACE = data.StructLayout({**BIT_ADDRESS.members, "vault": 1})
"""The address of a bit, in memory or in the vault."""

WISHBONE = wiring.Signature(
    {
        "adr": Out(ADDRESS_BITS),
        "dat_w": Out(MEMORY_BITS),
        "dat_r": In(MEMORY_BITS),
        "sel": Out(MEMORY_BYTES),
        "cyc": Out(1),
        "stb": Out(1),
        "we": Out(1),
        "ack": In(1),
        "err": In(1),
    }
)

_READ = {
    "request": Out(1),
    "word": Out(ADDRESS_BITS),
    "vault": Out(1),
    "taken": In(1),
    "cancel": Out(1),
    "done": In(1),
    "failed": In(1),
    "read_data": In(MEMORY_BITS),
}
READ_ACCESS = wiring.Signature(_READ)
"""A request that is `taken` is later `done` or has `failed`, in order, unless `cancel` came."""
WRITE_ACCESS = wiring.Signature(
    {
        **_READ,
        "write": Out(1),
        "data": Out(MEMORY_BITS),
        "bytes": Out(MEMORY_BYTES),
        "pending": In(1),
    }
)
"""Only its reads are `done`. It is `pending` while any request has been taken but not answered."""

_CLIENTS = data.StructLayout({"writer": 1, "fetcher": 1, "reader": 1})
"""A bit for each, in their order of priority."""
_ACCESS = data.StructLayout(
    {"valid": 1, "client": _CLIENTS, "word": ADDRESS_BITS, "vault": 1, "write": 1}
)


class MemoryPort(wiring.Component):
    """Serves the writer, the command fetcher and the reader.

        cycle  0                   1                    2
        stage  take                asking               answered
               the first request   it is on the bus,    its data goes to the client
               that is waiting     or at the vault

    On a classic bus an access keeps `asking` until it is answered. A `pipelined` one takes an
    access in every cycle, and must answer it in the next.

    `discard` makes the vault ignore writes, which take just as long.
    """

    def __init__(self, *, pipelined: bool) -> None:
        self._pipelined = pipelined
        super().__init__(
            {
                "writer": In(WRITE_ACCESS),
                "reader": In(READ_ACCESS),
                "fetcher": In(READ_ACCESS),
                "bus": Out(WISHBONE),
                "discard": In(1),
                "wipe": In(SWEEP),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, bus, writer = Module(), self.bus, self.writer
        clients = {name: getattr(self, name) for name in _CLIENTS.members}
        requests = Cat(client.request for client in clients.values())
        kept = ~Cat(client.cancel for client in clients.values())
        asking = Signal(_ACCESS)
        if self._pipelined:
            answered, is_free = delayed(m, asking, name="answered"), Const(1)
            m.d.sync += answered.client.eq(asking.client.as_value() & kept)
        else:
            answered, is_free = asking, ~asking.valid | asking.vault | bus.ack | bus.err

        # Take.
        for rank, client in enumerate(clients.values()):
            m.d.comb += client.taken.eq(is_free & client.request & ~requests[:rank].any())
        m.d.sync += asking.client.eq(asking.client.as_value() & kept)
        with m.If(is_free):
            m.d.sync += [
                asking.valid.eq(requests.any()),
                asking.client.eq(Cat(client.taken for client in clients.values()) & kept),
                asking.write.eq(writer.request & writer.write),
                bus.sel.eq(Mux(writer.request & writer.write, writer.bytes, -1)),
                bus.dat_w.eq(writer.data),
            ]
            for rank, client in enumerate(reversed(clients.values())):  # The last one wins.
                with m.If(client.request | (rank == 0)):
                    m.d.sync += asking.word.eq(client.word), asking.vault.eq(client.vault)

        # Ask. No access begins in a reset, whose address would change before its second cycle.
        m.submodules.vault = vault = Vault(bits=MEMORY_BITS)
        wiring.connect(m, wiring.flipped(self.wipe), vault.wipe)
        m.d.comb += [
            bus.stb.eq(asking.valid & ~asking.vault & ~ResetSignal()),
            bus.cyc.eq(bus.stb | (answered.valid & ~answered.vault & ~ResetSignal())),
            bus.adr.eq(asking.word),
            bus.we.eq(asking.write),
            vault.write.eq(asking.write & asking.vault),
            vault.write_word.eq(asking.word),
            vault.write_data.eq(bus.dat_w),
            vault.discard.eq(self.discard),
            vault.read_word.eq(answered.word),
        ]

        # Answer. Idle data is zero, as the clients' queues wipe themselves with it.
        read_data = Mux(answered.valid, Mux(answered.vault, vault.read_data, bus.dat_r), 0)
        for name, client in clients.items():
            is_mine = answered.client[name]
            m.d.comb += [
                client.done.eq(is_mine & ~answered.write & (answered.vault | bus.ack)),
                client.failed.eq(is_mine & ~answered.vault & bus.err),
                client.read_data.eq(read_data),
            ]
        m.d.comb += writer.pending.eq(asking.client.writer | answered.client.writer)
        m.d.comb += self.busy.eq(requests.any() | asking.valid | answered.valid)
        return m
