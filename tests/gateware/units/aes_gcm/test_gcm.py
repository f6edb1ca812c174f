import random

import pytest
from Crypto.Cipher import AES
from r5soc.gateware.isa import GcmStep
from r5soc.gateware.units.aes_gcm.commands import ROUND_KEY_ENTRIES
from r5soc.gateware.units.aes_gcm.gcm import AesGcm
from r5soc.gateware.units.aes_gcm.key_schedule import KeySchedule
from support.benches.drive import command, receive, send, simulate, sweep

rng = random.Random(1)


async def set_key(ctx, dut, key, nonce, stall):
    await command(ctx, dut.command, step=GcmStep.KEY, key_words=len(key) // 4)
    await send(ctx, dut.i, key + nonce, stall)


async def encrypt(ctx, dut, message, stall):
    await command(ctx, dut.command, step=GcmStep.TEXT)
    pad = await receive(ctx, dut.o, len(message), stall)
    text = bytes(a ^ b for a, b in zip(message, pad, strict=True))
    await send(ctx, dut.i, text, stall)
    return text


async def take_block(ctx, dut, step, stall):
    await command(ctx, dut.command, step=step)
    return bytes(await receive(ctx, dut.o, 16, stall))


@pytest.mark.parametrize("stall", [0, 0.4])
def test_matches_pycryptodome(stall):
    dut = AesGcm()

    async def bench(ctx):
        for key_bytes in (32, 16, 24):
            for length in (0, 1, 15, 16, 17, 32, 49):
                key, nonce, message = map(rng.randbytes, (key_bytes, 12, length))
                await set_key(ctx, dut, key, nonce, stall)
                text = await encrypt(ctx, dut, message, stall)
                tag = await take_block(ctx, dut, GcmStep.TAG, stall)
                assert (text, tag) == AES.new(key, AES.MODE_GCM, nonce).encrypt_and_digest(message)

    simulate(dut, bench)


@pytest.mark.parametrize("stall", [0, 0.4])
def test_resumes_where_it_was_suspended(stall):
    dut = AesGcm()
    key, nonce, message = map(rng.randbytes, (24, 12, 53))

    async def bench(ctx):
        await set_key(ctx, dut, key, nonce, stall)
        text = await encrypt(ctx, dut, message, stall)
        whole = await take_block(ctx, dut, GcmStep.SUSPEND, stall)

        await set_key(ctx, dut, key, nonce, stall)
        await encrypt(ctx, dut, message[:32], stall)
        saved = await take_block(ctx, dut, GcmStep.SUSPEND, stall)
        await set_key(ctx, dut, key, nonce, stall)
        await command(ctx, dut.command, step=GcmStep.RESUME)
        await send(ctx, dut.i, saved + (4).to_bytes(4, "big"), stall)
        assert await encrypt(ctx, dut, message[32:], stall) == text[32:]
        assert await take_block(ctx, dut, GcmStep.SUSPEND, stall) == whole != saved

    simulate(dut, bench)


def test_the_key_stream_waits_for_a_consumer_slower_than_aes():
    dut = AesGcm()
    key, nonce, message = map(rng.randbytes, (16, 12, 100))

    async def bench(ctx):
        await set_key(ctx, dut, key, nonce, 0)
        text = await encrypt(ctx, dut, message, 0.8)
        tag = await take_block(ctx, dut, GcmStep.TAG, 0.8)
        assert (text, tag) == AES.new(key, AES.MODE_GCM, nonce).encrypt_and_digest(message)

    simulate(dut, bench)


def test_a_step_may_come_at_any_moment_of_the_key_stream():
    dut = AesGcm()
    key, nonce, message = map(rng.randbytes, (16, 12, 3))

    async def bench(ctx):
        for pause in range(1, 50):
            await set_key(ctx, dut, key, nonce, 0)
            await command(ctx, dut.command, step=GcmStep.TEXT)
            await ctx.tick().repeat(pause)
            await set_key(ctx, dut, key, nonce, 0)
            text = await encrypt(ctx, dut, message, 0)
            await ctx.tick().repeat(pause)
            tag = await take_block(ctx, dut, GcmStep.TAG, 0)
            assert (text, tag) == AES.new(key, AES.MODE_GCM, nonce).encrypt_and_digest(message)

    simulate(dut, bench)


def test_the_round_keys_are_free_to_wipe_once_the_hash_key_is_made():
    dut = AesGcm()
    key, nonce, text = map(rng.randbytes, (32, 12, 16))

    async def bench(ctx):
        digests = []
        for wipes in False, True:
            await set_key(ctx, dut, key, nonce, 0)
            while ctx.get(dut.makes_hash_key):
                await ctx.tick()
            if wipes:
                await sweep(ctx, dut.wipe, ROUND_KEY_ENTRIES)
            await send(ctx, dut.i, text)
            digests.append(await take_block(ctx, dut, GcmStep.SUSPEND, 0))
        assert digests[0] == digests[1] != bytes(16)

    simulate(dut, bench)


def test_a_wipe_clears_every_round_key():
    dut = KeySchedule()

    def round_keys(ctx):
        for number in range(15):
            ctx.set(dut.round, number)
            yield ctx.get(dut.round_key)

    async def bench(ctx):
        ctx.set(dut.key_words, 8)
        ctx.set(dut.restart, 1)
        await ctx.tick()
        ctx.set(dut.restart, 0)
        await send(ctx, dut.key, rng.randbytes(32))
        await ctx.tick().until(dut.expanded)
        assert all(round_keys(ctx))
        await sweep(ctx, dut.wipe, ROUND_KEY_ENTRIES)
        assert not any(round_keys(ctx))

    simulate(dut, bench)
