"""AES-GCM (SP 800-38D, section 7) with a 12-byte nonce and no associated data."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.streams import SWEEP, command_port, delayed, fired, register_before
from .aes import Aes
from .aes_steps import BLOCK_BITS, BLOCK_BYTES, bytes_of
from .commands import GCM, NONCE_BYTES, GcmStep
from .ghash import Ghash
from .key_schedule import KEY_WORDS, KeySchedule

_LENGTH_BITS = 24
_COUNTER_BYTES = 4
_TAG_COUNTER, _FIRST_TEXT_COUNTER = 1, 2


def _big_endian(value: Value) -> Value:
    return Cat(reversed(bytes_of(value)))


class AesGcm(wiring.Component):
    """Takes and gives bytes; `GcmStep` says which.

    The key stream comes at 2 * rounds + 2 cycles a block. The mover does the XOR, so the same
    engine encrypts and decrypts. TAG serves texts below 16 MiB; longer ones go in pieces.
    A wipe must wait while it `makes_hash_key`, which goes on after the nonce is taken.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "command": command_port(GCM),
                "i": In(stream.Signature(8)),
                "o": Out(stream.Signature(8)),
                "wipe": In(SWEEP),
                "bad_key_length": Out(1),
                "makes_hash_key": Out(1),
                "working": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.schedule = schedule = KeySchedule()
        m.submodules.aes = aes = Aes()
        m.submodules.ghash = ghash = Ghash()
        wiring.connect(m, wiring.flipped(self.wipe), schedule.wipe)
        command, byte = self.command.payload, self.i.payload

        nonce, counter = Signal(8 * NONCE_BYTES), Signal(8 * _COUNTER_BYTES)
        text_bytes, bytes_taken = Signal(_LENGTH_BITS), Signal(range(NONCE_BYTES))
        m.d.comb += [
            schedule.round.eq(aes.round),
            schedule.key.payload.eq(byte),
            aes.lends.eq(delayed(m, ~schedule.expanded)),
            aes.lent_word.eq(schedule.last_word),
            schedule.substituted_word.eq(aes.substituted_word),
            aes.rounds.eq(schedule.rounds),
            aes.round_key.eq(schedule.round_key),
            aes.i.payload.eq(Cat(nonce, _big_endian(counter))),
            ghash.i.payload.eq(byte),
            self.working.eq(aes.working | fired(ghash.i)),
            self.bad_key_length.eq(
                (command.step == GcmStep.KEY) & ~command.key_words.matches(*KEY_WORDS)
            ),
        ]
        with m.If(aes.i.ready):
            m.d.sync += counter.eq(counter + 1)

        # The output is the key stream, the digest, or for a tag the XOR of both.
        gives_key_stream, gives_digest, drops_output = Signal(), Signal(), Signal()
        key_block, has_key_block = Signal(BLOCK_BITS), Signal()
        byte_to_give = Signal(range(BLOCK_BYTES))
        output = register_before(m, self.o, flush=drops_output)
        m.d.comb += ghash.shows.eq(gives_digest), ghash.shown_position.eq(byte_to_give)
        m.d.comb += output.valid.eq(Mux(gives_key_stream, has_key_block, gives_digest))
        m.d.comb += output.payload.eq(
            Mux(gives_key_stream, key_block.word_select(byte_to_give, 8), 0)
            ^ Mux(gives_digest, ghash.digest_byte, 0)
        )
        with m.If(gives_key_stream):
            m.d.comb += aes.o.ready.eq(~has_key_block)
            with m.If(fired(aes.o)):
                m.d.sync += key_block.eq(aes.o.payload), has_key_block.eq(1)
        with m.If(fired(output)):
            m.d.sync += byte_to_give.eq(byte_to_give + 1)
            with m.If(has_key_block & byte_to_give.all()):
                m.d.sync += has_key_block.eq(0)

        def restart_output() -> None:
            m.d.comb += aes.cancel.eq(1), drops_output.eq(1)
            m.d.sync += has_key_block.eq(0), byte_to_give.eq(0)

        def hash_input() -> None:
            m.d.comb += ghash.i.valid.eq(self.i.valid), self.i.ready.eq(ghash.i.ready)

        def take_bytes(count: int, target: Value, shifted: Value, *, then: str) -> None:
            m.d.comb += self.i.ready.eq(1)
            with m.If(self.i.valid):
                m.d.sync += target.eq(shifted), bytes_taken.eq(bytes_taken + 1)
                with m.If(bytes_taken == count - 1):
                    m.d.sync += bytes_taken.eq(0)
                    m.next = then

        def after_hashing_a_block(*, then: str) -> None:
            with m.If(fired(ghash.i) & ghash.position.all()):
                m.next = then

        wants_tag = Signal()
        with m.FSM():
            with m.State("TEXT"):
                hash_input()
                m.d.comb += self.command.ready.eq(ghash.i.ready), aes.i.valid.eq(gives_key_stream)
                with m.If(fired(ghash.i)):
                    m.d.sync += text_bytes.eq(text_bytes + 1)
                with m.If(fired(self.command)):
                    m.d.comb += drops_output.eq(command.step != GcmStep.TEXT)
                    m.d.sync += gives_key_stream.eq(command.step == GcmStep.TEXT)
                    m.d.sync += gives_digest.eq(0), wants_tag.eq(command.step == GcmStep.TAG)
                    with m.Switch(command.step):
                        with m.Case(GcmStep.KEY):
                            m.d.sync += schedule.key_words.eq(command.key_words)
                            m.next = "FORGET_KEY"
                        with m.Case(GcmStep.RESUME):
                            m.d.sync += ghash.identity.eq(1)
                            m.next = "FORGET_DIGEST"
                        with m.Case(GcmStep.SUSPEND, GcmStep.TAG):
                            m.next = "PAD_TEXT"

            # KEY. The hash key is the encryption of a block of zeros.
            with m.State("FORGET_KEY"):
                restart_output()
                m.d.comb += schedule.restart.eq(1), ghash.clear.eq(1)
                m.next = "TAKE_KEY"
            with m.State("TAKE_KEY"):
                m.d.comb += schedule.key.valid.eq(self.i.valid), self.i.ready.eq(schedule.key.ready)
                m.d.comb += aes.i.valid.eq(schedule.expanded & ~aes.lends)
                with m.If(aes.i.ready):
                    m.next = "TAKE_NONCE"
            with m.State("TAKE_NONCE"):
                take_bytes(NONCE_BYTES, nonce, Cat(nonce[8:], byte), then="AWAIT_HASH_KEY")
            with m.State("AWAIT_HASH_KEY"):
                m.d.comb += aes.o.ready.eq(1), self.makes_hash_key.eq(1)
                with m.If(aes.o.valid):
                    m.d.sync += ghash.key.eq(aes.o.payload), counter.eq(_FIRST_TEXT_COUNTER)
                    m.next = "TEXT"

            # RESUME. The saved digest is loaded by hashing it with a key of one.
            with m.State("FORGET_DIGEST"):
                restart_output()
                m.d.comb += ghash.clear.eq(1)
                m.next = "TAKE_DIGEST"
            with m.State("TAKE_DIGEST"):
                hash_input()
                after_hashing_a_block(then="TAKE_COUNTER")
            with m.State("TAKE_COUNTER"):
                m.d.sync += ghash.identity.eq(0)
                take_bytes(_COUNTER_BYTES, counter, Cat(byte, counter), then="TEXT")

            # SUSPEND and TAG.
            with m.State("PAD_TEXT"):
                restart_output()
                m.d.comb += ghash.i.payload.eq(0), ghash.i.valid.eq(ghash.position != 0)
                with m.If((ghash.position == 0) & ghash.i.ready):
                    with m.If(wants_tag):
                        m.d.sync += counter.eq(_TAG_COUNTER)
                        m.next = "HASH_LENGTH"
                    with m.Else():
                        m.next = "AWAIT_DIGEST"
            with m.State("HASH_LENGTH"):
                lengths = Cat(Const(0, 3), text_bytes, Const(0, BLOCK_BITS - 3 - _LENGTH_BITS))
                m.d.comb += ghash.i.payload.eq(_big_endian(lengths).word_select(ghash.position, 8))
                m.d.comb += ghash.i.valid.eq(1), aes.i.valid.eq(1)
                after_hashing_a_block(then="AWAIT_DIGEST")
            with m.State("AWAIT_DIGEST"):
                with m.If(ghash.i.ready):
                    m.d.sync += gives_key_stream.eq(wants_tag), gives_digest.eq(1)
                    m.next = "TEXT"

        # Only an assignment that overrides all others becomes the flip-flops' own reset.
        with m.If(schedule.restart):
            m.d.sync += nonce.eq(0), counter.eq(0), text_bytes.eq(0)
        return m
