"""The memory in which the multiplier's sums wait between passes."""

from amaranth import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

from ....fabric.streams import SWEEP, delayed
from ..commands import INDEX_BITS, VECTOR_DEPTH

RETURN_CYCLES = 3
"""From when a sum leaves the chain until it can enter again."""

SHARES_OVERLAP = 3
"""A shared pass has at most this many sums more than half of them."""


def second_share(last_result: Value) -> Value:
    """The second chain's first sum in a shared pass. It is odd, and a little below the middle."""
    return Cat(1, last_result[2:] - 1)[: INDEX_BITS - 1]


class SumStore(wiring.Component):
    """Takes each pass's sums from the end of the chains, and feeds them to the start in the next.

    Sum 0 is on `entering` three cycles after `pass_enters`, and is expected on `leaving` one cycle
    after `pass_leaves`, which is when `last_result` is read. The others follow, one a cycle. If
    that pass `is_final`, its sums are the `result`s, and zeros are stored for the next product.

    With two chains a pass can be shared. It starts from zeros, and the sums from `second_share` on
    come on `second_leaving`, beside the others. Even and odd sums have a memory each for that.
    """

    def __init__(self, *, bits: int, chains: int) -> None:
        self._bits, self._banks = bits, chains
        super().__init__(
            {
                "last_result": In(INDEX_BITS),
                "pass_enters": In(1),
                "enters_shared": In(1),
                "entering": Out(bits),
                "pass_leaves": In(1),
                "leaves_shared": In(1),
                "is_final": In(1),
                "leaving": In(bits),
                "second_leaving": In(bits),
                "result": Out(data.StructLayout({"valid": 1, "number": INDEX_BITS})),
                "wipe": In(SWEEP),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, bank_bits = Module(), self._banks.bit_length() - 1
        next_entering, enters_shared = Signal(INDEX_BITS), Signal()
        m.d.sync += next_entering.eq(Mux(self.pass_enters, 0, next_entering + 1))
        with m.If(self.pass_enters):
            m.d.sync += enters_shared.eq(self.enters_shared)

        number, second_number, last_number = (Signal(INDEX_BITS) for _ in range(3))
        is_leaving, is_shared, are_results = Signal(), Signal(), Signal()
        m.d.sync += number.eq(number + 1), second_number.eq(second_number + 1)
        with m.If(self.pass_leaves):
            m.d.sync += [
                number.eq(0),
                second_number.eq(Mux(self.leaves_shared, second_share(self.last_result), 0)),
                last_number.eq(self.last_result),
                is_leaving.eq(1),
                is_shared.eq(self.leaves_shared),
                are_results.eq(self.is_final),
            ]
        with m.Elif((second_number if bank_bits else number) == last_number):
            m.d.sync += is_leaving.eq(0)
        m.d.comb += self.result.valid.eq(is_leaving & are_results), self.result.number.eq(number)

        read_out = []
        for bank in range(self._banks):
            sums = memory.Memory(shape=self._bits, depth=VECTOR_DEPTH >> bank_bits, init=[])
            m.submodules[f"sums{bank}"] = sums
            write, read = sums.write_port(), sums.read_port()
            takes_first = number[:bank_bits] == bank
            address = Mux(takes_first, number, second_number)
            value = Mux(takes_first, self.leaving, self.second_leaving)
            m.d.comb += [
                write.en.eq((is_leaving & (takes_first | is_shared)) | self.wipe.en),
                write.addr.eq(Mux(self.wipe.en, self.wipe.address, address)[bank_bits:]),
                write.data.eq(Mux(are_results | self.wipe.en, 0, value)),
                read.addr.eq(next_entering[bank_bits:]),
            ]
            read_out.append(read.data)
        stored = Array(read_out)[delayed(m, next_entering[0])] if bank_bits else read_out[0]
        m.d.sync += self.entering.eq(Mux(enters_shared, 0, stored))
        return m
