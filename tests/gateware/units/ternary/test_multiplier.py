import numpy as np
import pytest
from r5soc.gateware.isa import ProductKind
from r5soc.gateware.units.ternary.multiplier.geometry import Geometry
from r5soc.gateware.units.ternary.multiplier.multiplier import Multiplier
from support.benches.drive import command, receive, send, simulate
from support.benches.references import convolve
from support.benches.stores import Stores, dump, encode_offsets, encode_secrets, fill

LANES = 16
TWO_CHAINS = Geometry(chains=2, adder_groups=(15, 7), dsp_groups=(42,))
rng = np.random.default_rng(1)


def build(lanes=LANES, columns=1):
    geometry = lanes if isinstance(lanes, Geometry) else Geometry.of(lanes)
    dut = Multiplier(geometry, bits=16, matrix=columns > 1)
    stores = Stores(dut, columns, geometry)
    stores.connect((dut.secret, stores.secrets.read[0]), (dut.offset, stores.offsets.read[0]))
    return dut, stores


async def load(ctx, dut, a, terms, period, bank=0):
    ctx.set(dut.shape, {"last_term": terms - 1, "last_operand": period - 1})
    await command(ctx, dut.operand_command, bank=bank)
    await send(ctx, dut.operand, [{"first": int(x)} for x in a])


async def cycles_busy(ctx, dut):
    cycles = 0
    while ctx.get(dut.busy):
        await ctx.tick()
        cycles += 1
    return cycles


def check_convolutions(lanes, cases, stall):
    dut, stores = build(lanes)

    async def bench(ctx):
        for number, (a, s, first, count) in enumerate(cases):
            n, bank = len(a), number % 2
            await load(ctx, dut, [*a, 12345], n, n + 1, bank)
            await fill(ctx, stores.secrets, encode_secrets([s]))
            window = {"first_operand": (first + 2) % (n + 1), "last_result": count - 1}
            await command(ctx, dut.command, bank=bank, forget=1, **window)
            expected = np.roll(convolve(a, s), -first)[:count]
            assert await receive(ctx, dut.o, count, stall) == list(expected), (n, first, count)
            await cycles_busy(ctx, dut)
            assert not any(await dump(ctx, stores.secrets, n))

    simulate(stores.module, bench)


@pytest.mark.parametrize("stall", [0, 0.5])
def test_convolves_at_every_length_around_the_lane_count(stall):
    cases = [
        (rng.integers(65536, size=n), rng.integers(-1, 2, size=n), first, count)
        for n in (2, 15, 16, 17, 18, 19, 20, 31, 32, 33, 70)
        for first, count in ((n, n + 1), (1, 1), (0, min(n, 19)), (n // 2, min(n, 20)))
    ]
    check_convolutions(LANES, cases, stall)


def test_two_chains_convolve_at_lengths_around_each_of_theirs():
    cases = [
        (rng.integers(65536, size=n), rng.integers(-1, 2, size=n), first, count)
        for n in (9, 63, 64, 65, 128, 129, 270)
        for first, count in ((n, n + 1), (n // 2, 3))
    ]
    check_convolutions(TWO_CHAINS, cases, 0.2)


def test_two_chains_share_a_pass_for_every_remainder_of_the_results():
    a, s = rng.integers(65536, size=170), rng.integers(-1, 2, size=170)
    counts = 64, 65, 66, 67, 68, 169, 170, 171
    check_convolutions(TWO_CHAINS, [(a, s, 170 - count, count) for count in counts], 0)


@pytest.mark.parametrize(("lanes", "n"), [(LANES, 14), (LANES, 40), (TWO_CHAINS, 170)])
@pytest.mark.parametrize("stall", [0, 0.7])
@pytest.mark.parametrize("few", [2, 12])
def test_a_product_follows_another_and_its_own_arriving_operand(lanes, n, stall, few):
    dut, stores = build(lanes)
    a, b = rng.integers(65536, size=(2, n))
    s = rng.integers(-1, 2, size=n)

    async def bench(ctx):
        ctx.set(dut.shape, {"last_term": n - 1, "last_operand": n})
        await fill(ctx, stores.secrets, encode_secrets([s]))
        await command(ctx, dut.operand_command, bank=1)
        pairs = [{"first": int(x), "second": int(y), "is_pair": 1} for x, y in b.reshape(-1, 2)]
        await send(ctx, dut.operand, pairs)
        await command(ctx, dut.command, bank=1, first_operand=2, last_result=n - few)
        await command(ctx, dut.operand_command, bank=0, queued_words=n)
        await command(ctx, dut.command, first_operand=2, last_result=n, forget=1)
        await send(ctx, dut.queued_operand, [int(x) for x in a], stall)
        expected = [*convolve(b, s)[: n - few + 1], *convolve(a, s)]
        assert await receive(ctx, dut.o, len(expected)) == expected
        await cycles_busy(ctx, dut)
        assert not any(await dump(ctx, stores.secrets, n))

    simulate(stores.module, bench)


def test_a_product_enters_while_the_last_one_drains():
    dut, stores = build(64)

    async def bench(ctx):
        await load(ctx, dut, rng.integers(65536, size=60), 60, 61)
        durations = []
        for products in 1, 2:
            for _ in range(products):
                await command(ctx, dut.command, last_result=99)
            durations.append(await cycles_busy(ctx, dut))
            await receive(ctx, dut.o, 100 * products)
        assert durations[1] - durations[0] < 110 < durations[0] - 50

    simulate(stores.module, bench)


@pytest.mark.parametrize(("lanes", "n"), [(LANES, 50), (TWO_CHAINS, 130)])
def test_extreme_coefficients(lanes, n):
    operands = 0, 32767, 32768, 65535
    cases = [(np.full(n, a), np.full(n, s), 0, 40) for a in operands for s in (-1, 0, 1)]
    check_convolutions(lanes, cases, 0)


def test_two_chains_take_a_period_that_is_shorter_than_one():
    dut, stores = build(TWO_CHAINS, columns=8)
    a, s = rng.integers(65536, size=10), rng.integers(-1, 2, size=150)
    expected = [int(np.resize(np.roll([*a, 0], -k), 150) @ s[::-1] % 65536) for k in range(3, 8)]

    async def bench(ctx):
        await load(ctx, dut, a, 150, 11)
        await fill(ctx, stores.secrets, encode_secrets([s]))
        await command(ctx, dut.command, first_operand=3, last_result=4)
        assert await receive(ctx, dut.o, 5) == expected

    simulate(stores.module, bench)


def test_a_product_starts_behind_a_few_waiting_results():
    dut, stores = build()
    a, s = rng.integers(65536, size=15), rng.integers(-1, 2, size=15)

    async def bench(ctx):
        await load(ctx, dut, a, 15, 16)
        await fill(ctx, stores.secrets, encode_secrets([s]))
        for _ in range(3):
            await command(ctx, dut.command, first_operand=2, last_result=15)
        await cycles_busy(ctx, dut)
        assert await receive(ctx, dut.o, 48, 0.3) == 3 * list(convolve(a, s))

    simulate(stores.module, bench)


@pytest.mark.long
def test_the_longest_ring_on_the_most_lanes():
    check_convolutions(512, [(rng.integers(65536, size=2047), np.ones(2047, int), 0, 2048)], 0)


def test_duration_is_the_same_for_every_secret():
    dut, stores = build()

    async def bench(ctx):
        await load(ctx, dut, rng.integers(65536, size=40), 40, 41)
        durations = set()
        for s in (np.zeros(40, int), np.ones(40, int), rng.integers(-1, 2, size=40)):
            await fill(ctx, stores.secrets, encode_secrets([s]))
            await command(ctx, dut.command, last_result=40)
            durations.add(await cycles_busy(ctx, dut))
            await receive(ctx, dut.o, 41)
        (duration,) = durations
        assert 0 <= duration - (3 * 41 + LANES) <= 16

    simulate(stores.module, bench)


@pytest.mark.parametrize(("lanes", "has_few_rows"), [(64, 0), (TWO_CHAINS, 1)])
def test_gathers_and_scatters_a_matrix_with_results_left_waiting(lanes, has_few_rows):
    dut, stores = build(lanes, columns=8)
    d, a = 70, rng.integers(65536, size=2048)
    offsets = [2047, 0, *rng.choice(np.arange(1, 2047), d - 2, replace=False)]
    matrix = np.array([np.roll(a, -offset)[:d] for offset in offsets])
    vectors = rng.integers(-1, 2, size=(8, d))

    async def bench(ctx):
        await load(ctx, dut, a, d, 2048)
        await fill(ctx, stores.secrets, encode_secrets(vectors))
        await fill(ctx, stores.offsets, [int(entry) for entry in encode_offsets(offsets)])
        ctx.set(dut.has_few_rows, has_few_rows)
        ctx.set(dut.column, 2)
        await command(ctx, dut.command, kind=ProductKind.SCATTER, last_result=d - 1, indexed=1)
        ctx.set(dut.column, 7)
        await command(ctx, dut.command, kind=ProductKind.GATHER, last_result=2047, indexed=1)
        await ctx.tick().until(~dut.crowded)
        await ctx.tick().repeat(2500)
        assert ctx.get(dut.busy & ~dut.working) != has_few_rows
        assert await receive(ctx, dut.o, d) == list(vectors[2] @ matrix % 65536)
        assert await receive(ctx, dut.o, d, 0.3) == list(matrix @ vectors[7] % 65536)

    simulate(stores.module, bench)


def test_correlates_with_the_last_result_first():
    dut, stores = build(columns=8)
    a, s = rng.integers(65536, size=40), rng.integers(-1, 2, size=40)
    expected = [int(np.roll([*a, 0], -k)[:40] @ s % 65536) for k in (40, *range(15, 40))]

    async def bench(ctx):
        await load(ctx, dut, [*a, 12345], 40, 41)
        await fill(ctx, stores.secrets, encode_secrets([s]))
        for stall in (0, 0.5):
            window = {"first_operand": 15, "last_result": 25}
            await command(ctx, dut.command, kind=ProductKind.CORRELATE, **window)
            assert await receive(ctx, dut.o, 26, stall) == expected

    simulate(stores.module, bench)
