"""GHASH (SP 800-38D), a byte a cycle."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..streams import delayed, fired
from .aes import BLOCK_BYTES

_BITS = 8 * BLOCK_BYTES


def _reflected(value: Value) -> Value:
    """Between bytes as GCM orders their bits, and a polynomial with x^i at bit i."""
    return Cat(value[start : start + 8][::-1] for start in range(0, len(value), 8))


def _times_x(polynomial: Value) -> Value:
    # The rotation supplies the lowest term of x^7 + x^2 + x + 1.
    return polynomial.rotate_left(1) ^ Mux(polynomial[-1], 0x86, 0)


class Ghash(wiring.Component):
    """Takes a block in 18 cycles. `digest` is that of the whole blocks since `clear`.

    With `identity` it multiplies by one in place of `key`, which loads a block as the digest.
    Both must be steady from a cycle before a block's first byte.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "key": In(_BITS),
                "identity": In(1),
                "clear": In(1),
                "i": In(stream.Signature(8)),
                "position": Out(range(BLOCK_BYTES)),
                "digest": Out(_BITS),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        multiple, product, digit = Signal(_BITS), Signal(_BITS), Signal(8)
        multiplies = delayed(m, fired(self.i))
        closing = Signal(2)
        m.d.comb += self.i.ready.eq(closing == 0)
        m.d.sync += closing.eq(Cat(fired(self.i) & self.position.all(), closing))
        m.d.sync += digit.eq(_reflected(self.i.payload ^ self.digest.word_select(self.position, 8)))
        with m.If(fired(self.i)):
            m.d.sync += self.position.eq(self.position + 1)

        total, shifted = product, multiple
        for bit in digit:
            total = total ^ Mux(bit, shifted, 0)
            following = Signal(_BITS, name="shifted")
            m.d.comb += following.eq(_times_x(shifted))
            shifted = following
        with m.If(multiplies):
            m.d.sync += product.eq(total), multiple.eq(shifted)
        with m.Elif(self.position == 0):
            m.d.sync += multiple.eq(Mux(self.identity, 1, _reflected(self.key)))
        with m.If(closing[1]):
            m.d.sync += self.digest.eq(_reflected(product)), product.eq(0)
        with m.If(self.clear):
            m.d.sync += Cat(self.digest, product, self.position).eq(0)
        return m
