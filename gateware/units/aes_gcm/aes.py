"""AES encryption (FIPS 197, section 5.1)."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.streams import registered
from .aes_steps import BLOCK_BITS, BLOCK_BYTES, bytes_of, mix_columns, shift_rows, sub_bytes
from .commands import ROUND_KEY_ENTRIES

_HALF_BITS = BLOCK_BITS // 2
_SUBSTITUTED_ZEROS = int.from_bytes(b"\x63" * BLOCK_BYTES)
_STEP = data.StructLayout({"half": 1, "round": range(ROUND_KEY_ENTRIES)})

# ShiftRows brings these bytes of each half from the other. Only they have a multiplexer before
# their S-boxes, so those S-boxes cost nothing more to lend.
_LENT_BYTES = (2, 3, 5, 6)


class Aes(wiring.Component):
    """Encrypts half a block a cycle, with the key that it asks for by `round`.

        cycle  0                        1
        stage  fetch                    mix
               half a round key, plus   SubBytes, MixColumns, and the
               in round 0 the block's   XOR with what was fetched

    A block is read for two cycles, and `i.ready` is set only in the second. Blocks follow each
    other at 2 * `rounds` + 2 cycles, and all of them wait while one is not taken from `o`.

    `cancel` drops the blocks that are under way or waiting. While `lends` is set there must be
    none, and `substituted_word` is `lent_word` through the S-boxes, a cycle later.
    """

    def __init__(self) -> None:
        block = stream.Signature(BLOCK_BITS)
        super().__init__(
            {
                "rounds": In(range(ROUND_KEY_ENTRIES)),
                "round": Out(range(ROUND_KEY_ENTRIES)),
                "round_key": In(BLOCK_BITS),
                "cancel": In(1),
                "i": In(block),
                "o": Out(block),
                "working": Out(1),
                "lends": In(1),
                "lent_word": In(32),
                "substituted_word": Out(32),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        step, in_first_round = Signal(_STEP), Signal(init=1)
        in_last_round = step.round == self.rounds
        advances = self.o.ready | ~self.o.valid
        is_under_way = step.half | ~in_first_round
        m.d.comb += [
            self.round.eq(step.round),
            self.i.ready.eq(advances & in_first_round & step.half),
            self.working.eq(advances & is_under_way),
        ]

        shifted = Signal(_HALF_BITS)
        substituted = sub_bytes(m, shifted)
        m.d.comb += self.substituted_word.eq(Cat(bytes_of(substituted)[i] for i in _LENT_BYTES))

        with m.If(advances):
            with m.If(is_under_way | self.i.valid):
                m.d.sync += step.eq(step.as_value() + 1)
            with m.If(step.half):
                m.d.sync += in_first_round.eq(in_last_round)
                with m.If(in_last_round):
                    m.d.sync += step.eq(0)

            # Round 0 only adds the key, but skipping the other steps would take multiplexers. So
            # the S-boxes get zeros, MixColumns keeps their equal bytes, and this cancels them.
            addend = self.round_key ^ Mux(in_first_round, self.i.payload ^ _SUBSTITUTED_ZEROS, 0)
            mix = registered(
                m,
                "mix",
                half=step.half,
                ends_block=step.half & in_last_round,
                addend=addend.word_select(step.half, _HALF_BITS),
            )
            # The last round has no MixColumns.
            output_half = substituted ^ mix.addend
            m.d.sync += self.o.payload.eq(Cat(self.o.payload[_HALF_BITS:], output_half))
            m.d.sync += self.o.valid.eq(mix.ends_block)

            # A round's state is whole as its second half is mixed, and is kept for a cycle more.
            state = Signal(BLOCK_BITS)
            next_state = Cat(state[_HALF_BITS:], mix_columns(substituted) ^ mix.addend)
            first_half = shift_rows(next_state)[:_HALF_BITS]
            second_half = shift_rows(state)[_HALF_BITS:]
            m.d.sync += state.eq(next_state), shifted.eq(Mux(mix.half, first_half, second_half))
            with m.If(self.lends):
                m.d.sync += Cat(bytes_of(shifted)[i] for i in _LENT_BYTES).eq(self.lent_word)

        with m.If(advances & in_first_round & ~self.lends):
            m.d.sync += shifted.eq(0)
        with m.If(self.cancel):
            m.d.sync += step.eq(0), in_first_round.eq(1), mix.ends_block.eq(0), self.o.valid.eq(0)
        return m
