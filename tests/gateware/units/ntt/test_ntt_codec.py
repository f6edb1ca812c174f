"""Every value at each width that ML-KEM uses."""

import pytest
from r5soc.gateware.units.ntt.codec import Decoder, Encoder
from r5soc.gateware.units.ntt.commands import Q
from support.benches.drive import receive, send, simulate
from support.benches.polynomials import from_rows, to_rows

each_width = pytest.mark.parametrize("bits", [1, 4, 5, 10, 11, 12])


def paired(values, bits):
    return [low | high << bits for low, high in zip(values[::2], values[1::2], strict=True)]


@each_width
def test_compresses(bits):
    dut, values = Encoder(), [*range(Q), *[Q - 1] * 7]
    rounded = [((value << bits) + Q // 2) // Q % (1 << bits) for value in values]

    async def give(ctx):
        await send(ctx, dut.i, [{"row": row, "bits": bits} for row in to_rows(values)])

    async def check(ctx):
        fields = await receive(ctx, dut.o, len(values) // 2, 0.1)
        assert fields == paired(values if bits == 12 else rounded, bits)

    simulate(dut, give, check)


@each_width
def test_decompresses_and_reduces(bits):
    dut, values = Decoder(bus_bits=32), [i % (1 << bits) for i in range(max(8, 1 << bits))]
    rounded = [(value * Q + (1 << bits - 1)) >> bits for value in values]

    async def give(ctx):
        await send(
            ctx, dut.i, [{"data": x, "last_bit": 2 * bits - 1} for x in paired(values, bits)]
        )

    async def check(ctx):
        rows = await receive(ctx, dut.o, len(values) // 8, 0.8)
        assert from_rows(rows) == ([value % Q for value in values] if bits == 12 else rounded)
        assert await receive(ctx, dut.unreduced, 1) == [bits == 12]

    simulate(dut, give, check)
