import random

import pytest
from kyber_py.polynomials.polynomials import PolynomialRing
from r5soc.gateware.units.ntt.commands import ROWS, Factor, Q, Supply
from r5soc.gateware.units.ntt.processor import Processor
from support.benches.drive import command, receive, send, simulate
from support.benches.polynomials import from_rows, to_rows

RING = PolynomialRing()
rng = random.Random(1)


def any_polynomial():
    return [rng.choice([0, 1, Q - 1, rng.randrange(Q), rng.randrange(Q)]) for _ in range(256)]


def run(jobs, supplies, outputs, stall):
    dut, results = Processor(), []

    async def issue(ctx):
        for job in jobs:
            await command(ctx, dut.transform if "inverse" in job else dut.multiply, **job)
        results.extend(await receive(ctx, dut.o, outputs * ROWS, stall))

    def supplier(port, polynomials):
        async def supply(ctx):
            await send(
                ctx,
                getattr(dut, port),
                [row for each in polynomials for row in to_rows(each)],
                stall,
            )

        return supply

    simulate(dut, issue, *(supplier(*each) for each in supplies.items()))
    values = from_rows(result.row for result in results)
    return [values[start : start + 256] for start in range(0, len(values), 256)]


def send_out(register):
    return {"target": register, "accumulate": 1, "output_bits": 12}


@pytest.mark.parametrize("stall", [0, 0.5])
@pytest.mark.parametrize(("source", "target"), [(8, 0), (3, 6)])
def test_transforms_there_and_back(source, target, stall):
    f = any_polynomial()
    jobs = [
        {"supply": Supply.NOISE, "target": source, "output_bits": 12},
        {"source": source, "target": target, "inverse": 0},
        send_out(target),
        {"source": target, "target": source, "inverse": 1},
        {"source": source, "target": target, "inverse": 0},
        {"source": target, "target": source, "inverse": 1},
        send_out(source),
    ]
    expected = [f, RING(f[:]).to_ntt().coeffs, [value * 128**2 % Q for value in f]]
    assert run(jobs, {"noise": [f]}, 3, stall) == expected


@pytest.mark.parametrize("stall", [0, 0.5])
def test_sums_products(stall):
    a, b, s, e = any_polynomial(), [Q - 1] * 256, any_polynomial(), any_polynomial()
    product = {"supply": Supply.MATRIX, "factor": Factor.REGISTER, "source": 2, "target": 5}
    jobs = [
        {"supply": Supply.DECODED, "factor": Factor.MINUS_ONE_128TH, "target": 2},
        product,
        product | {"accumulate": 1},
        send_out(5) | {"supply": Supply.NOISE, "factor": Factor.ONE_128TH},
    ]
    (result,) = run(jobs, {"decoded": [s], "matrix": [a, b], "noise": [e]}, 1, stall)
    a, b, s, e = (RING(each, is_ntt=True) for each in (a, b, s, e))
    assert [128 * value % Q for value in result] == (e - (a + b) * s).coeffs
