"""The arithmetic on two neighbouring coefficients: one residue modulo X² − gamma."""

from amaranth import Module, Mux, Signal, Value, signed
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.streams import delayed
from .commands import COEFFICIENT_BITS, Q
from .modular import BIAS, FRACTION_BITS, add_product, fraction, residue

PAIR = data.ArrayLayout(COEFFICIENT_BITS, 2)

FACTOR_CYCLES = 2
"""How much earlier than `x` and `y` the factor must come."""
CYCLES = 6
"""From `x` and `y` to the results."""


class Butterflies(wiring.Component):
    """With t the product of `y` and `factor` (FIPS 203, algorithm 12), gives x + t and x − t.

    With a root of unity and a zero as `factor`, those are two butterflies of the NTT. For the
    `inverse` ones it gives x + y and (x − y) * `factor`. `gamma` is a fraction, and comes with the
    factor. `taken_from_y` is subtracted from the first of `y`, to make that a constant.

        cycle   −2, −1       0           1, 2        3        4     5
        factor  times gamma  made a      multiply    residue  add   reduce
                             fraction    and sum
        x, y                 x + y,
                             y − x
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "factor": In(PAIR),
                "gamma": In(FRACTION_BITS),
                "x": In(PAIR),
                "y": In(PAIR),
                "taken_from_y": In(COEFFICIENT_BITS),
                "inverse": In(1),
                "top": Out(PAIR),
                "bottom": Out(PAIR),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        twisted = delayed(m, add_product(BIAS, self.factor[1], self.gamma), name="twisted_fraction")
        twisted = delayed(m, residue(twisted), name="twisted")
        constant_term, linear_term = (delayed(m, each, FACTOR_CYCLES) for each in self.factor)
        for_own, *for_other = (
            delayed(m, fraction(each), name="fraction")
            for each in (constant_term, twisted, linear_term)
        )

        xs, ys = [], []
        for x, y, taken in zip(self.x, self.y, (self.taken_from_y, 0), strict=True):
            xs.append(delayed(m, x + Mux(self.inverse, y, 0), name="x"))
            ys.append(Signal(signed(COEFFICIENT_BITS + 1), name="y"))
            m.d.sync += ys[-1].eq(y - Mux(self.inverse, x, taken))

        is_inverse = delayed(m, self.inverse, 3)
        for number, (x, own, other) in enumerate(zip(xs, ys, reversed(ys), strict=True)):
            total = delayed(m, add_product(BIAS, own, for_own), name="own_product")
            total = add_product(total, delayed(m, other), delayed(m, for_other[number]))
            total = delayed(m, total, name="both_products")
            t, x = delayed(m, residue(total), name="t"), delayed(m, x, 2)

            top = delayed(m, x) + Mux(delayed(m, is_inverse), 0, t)
            bottom = delayed(m, Mux(is_inverse, 0, x[:COEFFICIENT_BITS])) - t
            top, bottom = delayed(m, top[: COEFFICIENT_BITS + 1]), delayed(m, bottom)
            m.d.sync += self.top[number].eq(_reduced(top))
            m.d.sync += self.bottom[number].eq(bottom + Mux(bottom < 0, Q, 0))
        return m


def _reduced(value: Value) -> Value:
    """For a value below 2 Q."""
    less = value - Q
    return Mux(less < 0, value, less)
