import random
import struct

import pytest
from kyber_py.polynomials.polynomials import PolynomialRing
from r5soc.gateware.units.ntt.commands import ROWS, Distribution, Q
from r5soc.gateware.units.ntt.forecast import Forecast
from r5soc.gateware.units.ntt.sampler import Sampler
from support.benches.drive import command, receive, send, simulate
from support.benches.polynomials import from_rows

RING = PolynomialRing()
rng = random.Random(1)


def blocks_with(*counts):
    """Blocks of SHAKE128 in which just so many candidates are accepted."""
    values = []
    for count in counts:
        block = [rng.choice([0, Q - 1, rng.randrange(Q)]) for _ in range(count)]
        block += [rng.choice([Q, 4095, rng.randrange(Q, 4096)]) for _ in range(112 - count)]
        values += rng.sample(block, 112)
    return sum(value << 12 * i for i, value in enumerate(values)).to_bytes(
        168 * len(counts), "little"
    )


STREAMS = [
    blocks_with(*counts)
    for counts in [
        (112, 112, 112),
        (90, 90, 76),
        (90, 90, 75, 1),
        (0, 112, 112, 31, 0, 112),
        (91, 91, 74),
    ]
]


@pytest.mark.parametrize("stall", [0, 0.4])
def test_draws_each_distribution_after_each_other(stall):
    dut = Sampler()
    noise = [(eta, rng.randbytes(64 * eta)) for eta in (2, 3, 3)]
    uniform = [(0, stream) for stream in STREAMS]
    draws = [noise[0], *uniform[:2], *noise[1:], *uniform[2:]]

    async def issue(ctx):
        for kind, _ in draws:
            await command(ctx, dut.command, distribution=Distribution(kind))

    async def sponge(ctx):
        stream = b"".join(stream for _, stream in draws)
        await send(ctx, dut.i, struct.unpack(f"<{len(stream) // 8}Q", stream), stall)

    async def check(ctx):
        for kind, stream in draws:
            rows = await receive(ctx, dut.noise if kind else dut.matrix, ROWS, stall)
            expected = RING.cbd(stream, kind) if kind else RING.ntt_sample(stream)
            assert from_rows(rows) == expected.coeffs
        await ctx.tick().repeat(10)
        assert not ctx.get(dut.noise.valid | dut.matrix.valid | dut.busy)

    simulate(dut, issue, sponge, check)


def test_the_forecast_ends_each_stream_with_the_block_that_the_sampler_needs_last():
    dut = Forecast()

    async def bench(ctx):
        for stream in STREAMS:
            for start in range(0, len(stream), 168):
                state, verdicts = stream[start : start + 168] + bytes(32), []
                for cycle in range(30):
                    ctx.set(dut.squeezed.valid, cycle < 5)
                    ctx.set(dut.squeezed.chunk, int.from_bytes(state[40 * cycle :][:40], "little"))
                    verdicts.append(ctx.get(dut.squeezed.is_enough))
                    await ctx.tick()
                assert sum(verdicts) == (start + 168 == len(stream))

    simulate(dut, bench)
