import hashlib
import random

import pytest
from Crypto.Hash import TupleHash128, TupleHash256
from model import sneik
from r5soc.gateware.units.sponge.commands import RAW_RATE, SpongeStart
from r5soc.gateware.units.sponge.sponge import Sponge
from support.benches.drive import command, fields, receive, send, simulate, words_to_bytes

KINDS = pytest.mark.parametrize(
    "kind", [{"slices": 64}, {"slices": 32}, {"slices": 16}, {"by_rows": True}], ids=str
)


async def digest(ctx, dut, start, rate, padded, length, stall):
    await command(ctx, dut.command, start=start, rate_lanes=rate // 8)
    await send(ctx, dut.i, fields(padded, random.Random(len(padded))), stall)
    return words_to_bytes(await receive(ctx, dut.o, length // 2, stall))


@KINDS
@pytest.mark.parametrize("stall", [0, 0.4])
def test_matches_hashlib_around_block_ends(kind, stall):
    dut = Sponge(bus_bits=16, **kind)

    async def bench(ctx):
        for rate, shake in ((168, hashlib.shake_128), (136, hashlib.shake_256)):
            for length in (0, 1, rate - 2, rate - 1, rate, rate + 1):
                text = random.Random(length).randbytes(length)
                wanted = (2, rate, rate + 8)[length % 3]
                got = await digest(ctx, dut, SpongeStart.ZERO, rate, text + b"\x1f", wanted, stall)
                assert got == shake(text).digest(wanted)
        got = await digest(ctx, dut, SpongeStart.ZERO, 72, bytes(150) + b"\x06", 64, stall)
        assert got == hashlib.sha3_512(bytes(150)).digest()

    simulate(dut, bench)


@KINDS
def test_queued_hashes_come_out_in_order_while_the_next_goes_in(kind):
    dut, counts = Sponge(bus_bits=16, **kind), (1, 67, 68, 69, 3, 136, 200)
    texts = [bytes([words % 256]) * 20 for words in counts]

    async def writer(ctx):
        for words, text in zip(counts, texts, strict=True):
            await command(ctx, dut.command, rate_lanes=17, queued_words=words)
            await send(ctx, dut.i, fields(text + b"\x1f", random.Random(words)))
        got = await digest(ctx, dut, SpongeStart.ZERO, 136, b"\x1f", 8, 0)
        assert got == hashlib.shake_256().digest(8)

    async def reader(ctx):
        for words, text in zip(counts, texts, strict=True):
            got = words_to_bytes(await receive(ctx, dut.queued, words, 0.3))
            assert got == hashlib.shake_256(text).digest(2 * words)

    simulate(dut, writer, reader)


def test_an_endless_hash_gives_whole_blocks_until_that_is_enough():
    dut, cases = Sponge(bus_bits=32, by_rows=True), [(pause, 1 + pause % 4) for pause in range(20)]

    async def writer(ctx):
        for pause, _ in cases:
            await command(ctx, dut.command, rate_lanes=21, endless=1)
            await send(ctx, dut.i, fields(bytes([pause, 0x1F]), random.Random(pause)))

    async def watcher(ctx):
        for pause, blocks in cases:
            for _ in range(5 * blocks):
                await ctx.tick().until(dut.endless.valid)
            for level in [0] * pause + [1, 0]:
                ctx.set(dut.endless.is_enough, level)
                await ctx.tick()

    async def reader(ctx):
        for pause, blocks in cases:
            lanes = await receive(ctx, dut.lanes, 21 * blocks, 0.6)
            got = b"".join(lane.to_bytes(8, "little") for lane in lanes)
            assert got == hashlib.shake_128(bytes([pause])).digest(len(got))

    simulate(dut, writer, watcher, reader)


@KINDS
@pytest.mark.parametrize("pause", [0, 400])
def test_the_state_is_at_the_block_boundary_that_the_reader_has_reached(kind, pause):
    dut = Sponge(bus_bits=16, **kind)

    async def bench(ctx):
        await digest(ctx, dut, SpongeStart.ZERO, 136, b"\x1f", 2 * 136, 0)
        for _ in range(pause):
            await ctx.tick()
        await command(ctx, dut.command, start=SpongeStart.KEEP_SQUEEZING, rate_lanes=RAW_RATE)
        rate_part = words_to_bytes(await receive(ctx, dut.o, 68))
        assert rate_part == hashlib.shake_256().digest(3 * 136)[-136:]

    simulate(dut, bench)


@KINDS
def test_starts_from_the_tuplehash_states(kind):
    dut = Sponge(bus_bits=16, **kind)
    framed = b"\x01\x18abc" + b"\x01\x00\x02" + b"\x04"

    async def bench(ctx):
        for start, rate, reference in (
            (SpongeStart.TUPLEHASH128, 168, TupleHash128),
            (SpongeStart.TUPLEHASH256, 136, TupleHash256),
        ):
            got = await digest(ctx, dut, start, rate, framed, 32, 0)
            assert got == reference.new(digest_bytes=32).update(b"abc").digest()

    simulate(dut, bench)


@KINDS
def test_a_saved_state_resumes_after_another_hash(kind):
    dut, rng = Sponge(bus_bits=16, **kind), random.Random(1)
    text = rng.randbytes(150)

    async def bench(ctx):
        await command(ctx, dut.command, start=SpongeStart.ZERO, rate_lanes=17)
        await send(ctx, dut.i, fields(text[:136], rng, close=False))
        await command(ctx, dut.command, start=SpongeStart.KEEP_SQUEEZING, rate_lanes=RAW_RATE)
        saved = words_to_bytes(await receive(ctx, dut.o, 100))
        await digest(ctx, dut, SpongeStart.ZERO, 168, b"other\x1f", 2, 0)
        await command(ctx, dut.command, start=SpongeStart.ZERO, rate_lanes=RAW_RATE)
        await send(ctx, dut.i, fields(saved, rng, close=False))
        got = await digest(ctx, dut, SpongeStart.KEEP_ABSORBING, 136, text[136:] + b"\x1f", 32, 0)
        assert got == hashlib.shake_256(text).digest(32)

    simulate(dut, bench)


@pytest.mark.parametrize("stall", [0, 0.4])
@pytest.mark.parametrize(("rate", "rounds"), [(16, 8), (32, 6), (48, 3), (64, 7)])
def test_sneik_matches_the_specification(rate, rounds, stall):
    dut, rng = Sponge(bus_bits=16, sneik=True), random.Random(rate)

    async def bench(ctx):
        for length in (0, rate - 2, rate - 1, rate, 2 * rate + 1):
            text = rng.randbytes(length)
            await command(ctx, dut.command, rate_lanes=rate // 8, rounds=rounds, domain=0x10)
            await send(ctx, dut.i, fields(text + b"\x01", rng), stall)
            got = words_to_bytes(await receive(ctx, dut.o, 40, stall))
            assert got == sneik.xof((rate, rounds), text).read(80)

    simulate(dut, bench)
