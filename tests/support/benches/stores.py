"""The secret and offset stores around an engine under test."""

from amaranth import EnableInserter, Module
from amaranth.lib import wiring
from r5soc.gateware.units.ternary.stores import (
    OFFSET,
    READ_CYCLES,
    CopiedStore,
    PairedStore,
    VectorStore,
    secret_entry,
)

_CODES = {0: 0, 1: 1, -1: 3}


class Stores:
    def __init__(self, engine, columns, geometry=None):
        self.module = m = Module()
        m.submodules.engine = engine
        entry = secret_entry(matrix=columns > 1)
        if geometry and geometry.chains > 1:
            self.secrets = CopiedStore(entry, readers=2)
            self.offsets = PairedStore(OFFSET, readers=2, distance=geometry.chain_lanes)
            m.d.comb += [
                self.secrets.second_address.eq(engine.second_address),
                engine.second_secret.eq(self.secrets.second_entry),
                engine.second_offset.eq(self.offsets.second_entry),
            ]
        else:
            self.secrets = VectorStore(entry, readers=2)
            self.offsets = VectorStore(OFFSET, readers=2)
        with_engine = EnableInserter(getattr(engine, "runs", {}))
        m.submodules += with_engine(self.secrets), with_engine(self.offsets)

    def connect(self, *pairs):
        for pair in pairs:
            wiring.connect(self.module, *pair)


def encode_secrets(vectors):
    columns = zip(*vectors, strict=True)
    return [sum(_CODES[trit] << (2 * i) for i, trit in enumerate(entry)) for entry in columns]


def encode_offsets(offsets):
    entries = [0] * 2048
    for row, offset in enumerate(offsets):
        entries[offset] = row | 1 << 11
    return entries


async def fill(ctx, store, entries):
    ctx.set(store.write.en, 1)
    for address, entry in enumerate(entries):
        ctx.set(store.write.address, address)
        ctx.set(store.write.data.as_value(), entry)
        await ctx.tick()
    ctx.set(store.write.en, 0)


async def dump(ctx, store, count):
    port, entries = store.read[1], []
    ctx.set(port.en, 1)
    for address in range(count + READ_CYCLES):
        entries.append(ctx.get(port.data.as_value()))
        ctx.set(port.address, address)
        await ctx.tick()
    ctx.set(port.en, 0)
    return entries[READ_CYCLES:]
