"""The error bounds of modular.py, on its own expressions and for every factor."""

import numpy as np
from amaranth import Const, Module
from amaranth.sim import Simulator
from r5soc.gateware.units.ntt.commands import Q
from r5soc.gateware.units.ntt.modular import BIAS, FRACTION_BITS, fraction, residue

ONE = 1 << FRACTION_BITS


def evaluate(function, values, bits):
    results = []

    async def bench(ctx):
        results.extend(ctx.get(function(Const(int(value), bits))) for value in values)

    sim = Simulator(Module())
    sim.add_testbench(bench)
    sim.run()
    return np.array(results)


def test_every_sum_of_products_has_the_right_residue():
    values = np.arange(Q)
    errors = evaluate(fraction, values, 12) - values * ONE / Q
    two_products = 2 * (Q - 1) * np.array([errors.min(), errors.max()])
    one_signed_product = (Q - 1) * np.abs(errors).max() * np.array([-1, 1])
    extremes = np.concatenate([two_products, one_signed_product]) + BIAS
    for exact in (
        np.floor(values * ONE / Q + extremes.min()),
        np.ceil(values * ONE / Q + extremes.max()),
    ):
        assert (evaluate(residue, exact, FRACTION_BITS) == values).all()
