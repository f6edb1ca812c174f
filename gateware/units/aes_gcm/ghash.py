"""GHASH (SP 800-38D, section 6.4), a byte a cycle."""

from functools import reduce
from operator import xor

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.streams import delayed, fired, registered
from .aes_steps import BLOCK_BITS, BLOCK_BYTES, bytes_of

# The bits of a byte whose terms are summed before a register. Three terms fill a LUT, and a term
# alone needs none: a zero bit resets its register.
_BIT_GROUPS = ((0, 1, 2), (3, 4, 5), (6,), (7,))


def _reflected(value: Value) -> Value:
    """Converts between bytes as GCM orders their bits, and a polynomial with x^i at bit i."""
    return Cat(byte[::-1] for byte in bytes_of(value))


def _times_x(polynomial: Value) -> Value:
    # x^128 is x^7 + x^2 + x + 1, and the rotation supplies the last of those terms.
    return polynomial.rotate_left(1) ^ Mux(polynomial[-1], 0x86, 0)


class Ghash(wiring.Component):
    """Takes a block in 18 cycles. The digest is that of the whole blocks since `clear`.

        cycle      0 to 15              1 to 16          2 to 17
        stage      take                 multiply         add
                   XOR a byte with      its bits times   those to the product, which
                   that of the digest   the key          in the end is the digest

    While `shows` is set, `digest_byte` is the one at `shown_position`, and no byte may be given.

    With `identity` it multiplies by one in place of `key`, which loads a block as the digest.
    Both must be steady from a cycle before a block's first byte.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "key": In(BLOCK_BITS),
                "identity": In(1),
                "clear": In(1),
                "i": In(stream.Signature(8)),
                "position": Out(range(BLOCK_BYTES)),
                "shows": In(1),
                "shown_position": In(range(BLOCK_BYTES)),
                "digest_byte": Out(8),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        digest = Signal(BLOCK_BITS)
        read_position = Mux(self.shows, self.shown_position, self.position)
        m.d.comb += self.digest_byte.eq(digest.word_select(read_position, 8))
        with m.If(fired(self.i)):
            m.d.sync += self.position.eq(self.position + 1)
        multiply = registered(
            m,
            "multiply",
            valid=fired(self.i),
            ends_block=fired(self.i) & self.position.all(),
            bits=_reflected(self.i.payload ^ self.digest_byte),
        )
        add = registered(m, "add", valid=multiply.valid, ends_block=multiply.ends_block)
        m.d.comb += self.i.ready.eq(~multiply.ends_block & ~add.ends_block)

        # `multiple` is the key times the power of x at which the next byte begins.
        multiple = Signal(BLOCK_BITS)
        terms, next_multiple = [], multiple
        for bit in multiply.bits:
            terms.append(Mux(bit, next_multiple, 0))
            raised = Signal(BLOCK_BITS)
            m.d.comb += raised.eq(_times_x(next_multiple))
            next_multiple = raised
        with m.If(multiply.valid):
            m.d.sync += multiple.eq(next_multiple)
        with m.Elif(self.position == 0):
            m.d.sync += multiple.eq(Mux(self.identity, 1, _reflected(self.key)))
        sums = [delayed(m, reduce(xor, (terms[i] for i in group))) for group in _BIT_GROUPS]

        product = Signal(BLOCK_BITS)
        next_product = reduce(xor, sums, product)
        with m.If(add.valid):
            m.d.sync += product.eq(next_product)
        with m.If(add.ends_block):
            m.d.sync += digest.eq(_reflected(next_product)), product.eq(0)
        with m.If(self.clear):
            m.d.sync += digest.eq(0), product.eq(0), self.position.eq(0), add.eq(0)
        return m
