"""AES's key expansion (FIPS 197, section 5.2), for keys of 128, 192 and 256 bits."""

from enum import Enum

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, stream, wiring
from amaranth.lib.wiring import In, Out

from ...fabric.streams import SWEEP, fired, registered
from .aes_steps import BLOCK_BITS, times_x
from .commands import ROUND_KEY_ENTRIES

KEY_WORDS = (4, 6, 8)

_ROUND = range(ROUND_KEY_ENTRIES)
_WORD_PLACE = data.StructLayout({"column": range(4), "round": _ROUND})


class _Base(Enum):
    """What a new word starts from."""

    KEY_INPUT = 0
    FOUR_WORDS_AGO = 1
    SIX_WORDS_AGO = 2
    EIGHT_WORDS_AGO = 3


class _Addend(Enum):
    """What is added to that: nothing, or a form of the last word."""

    NOTHING = 0
    PLAIN = 1
    SUBSTITUTED = 2
    ROTATED = 3  # substituted too, and with the round constant


class KeySchedule(wiring.Component):
    """After `restart`, takes a key of `key_words` by the byte, and keeps its round keys.

    Once they are all `expanded`, `round_key` is that of `round`, in the same cycle. Until then
    it borrows S-boxes: `substituted_word` must be SubWord of what `last_word` was a cycle ago.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "restart": In(1),
                "key_words": In(4),
                "key": In(stream.Signature(8)),
                "expanded": Out(1),
                "rounds": Out(_ROUND),
                "round": In(_ROUND),
                "round_key": Out(BLOCK_BITS),
                "last_word": Out(32),
                "substituted_word": In(32),
                "wipe": In(SWEEP),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        recent = [Signal(32, name=f"recent{age}") for age in range(max(KEY_WORDS))]
        first_bytes, bytes_taken = Signal(24), Signal(range(4))
        word_in_key = Signal(range(max(KEY_WORDS)))  # the specification's i mod Nk
        round_constant = Signal(8)
        m.d.sync += self.rounds.eq(self.key_words + 6)

        # A word takes two cycles. In the first, the one before it is stored and substituted.
        appends = Signal()
        storing, place = Signal(), Signal(_WORD_PLACE)
        ends_key = word_in_key == self.key_words - 1
        key_word = Cat(first_bytes, self.key.payload)
        new_word = self._new_word(m, key_word, recent, word_in_key, round_constant)
        m.d.sync += storing.eq(appends)
        with m.If(appends):
            m.d.sync += Cat(recent).eq(Cat(new_word, *recent))
            m.d.sync += word_in_key.eq(Mux(ends_key, 0, word_in_key + 1))
        with m.If(storing):
            m.d.sync += place.eq(place.as_value() + 1)
        self._keep_round_keys(m, storing, place, recent[0])

        def restart_if_asked() -> None:
            with m.If(self.restart):
                m.d.sync += bytes_taken.eq(0), word_in_key.eq(0), place.eq(0), storing.eq(0)
                m.next = "TAKING"

        with m.FSM():
            with m.State("IDLE"):
                restart_if_asked()
            with m.State("TAKING"):
                m.d.comb += self.key.ready.eq(1), appends.eq(self.key.valid & bytes_taken.all())
                m.d.sync += round_constant.eq(1)
                with m.If(fired(self.key)):
                    m.d.sync += first_bytes.eq(Cat(first_bytes[8:], self.key.payload))
                    m.d.sync += bytes_taken.eq(bytes_taken + 1)
                with m.If(appends & ends_key):
                    m.next = "EXPANDING"
                restart_if_asked()
            with m.State("EXPANDING"):
                m.d.comb += appends.eq(~storing)
                with m.If(appends & ends_key):
                    m.d.sync += round_constant.eq(times_x(round_constant))
                with m.If(storing & (place.round == self.rounds) & place.column.all()):
                    m.next = "EXPANDED"
                restart_if_asked()
            with m.State("EXPANDED"):
                m.d.comb += self.expanded.eq(1)
                restart_if_asked()
        return m

    def _new_word(
        self,
        m: Module,
        key_word: Value,
        recent: list[Signal],
        word_in_key: Value,
        round_constant: Value,
    ) -> Value:
        """The word that follows `recent`, which must have been steady for a cycle."""
        # Both choices are registers of two bits, so that a bit of the word takes only two LUTs.
        base, addend = Signal(_Base), Signal(_Addend)
        with m.If(self.key_words == 4):
            m.d.sync += base.eq(_Base.FOUR_WORDS_AGO)
        with m.Elif(self.key_words == 6):
            m.d.sync += base.eq(_Base.SIX_WORDS_AGO)
        with m.Else():
            m.d.sync += base.eq(_Base.EIGHT_WORDS_AGO)
        with m.If(self.key.ready):
            m.d.sync += base.eq(_Base.KEY_INPUT), addend.eq(_Addend.NOTHING)
        with m.Elif(word_in_key == 0):
            m.d.sync += addend.eq(_Addend.ROTATED)
        with m.Elif((self.key_words == 8) & (word_in_key == 4)):
            m.d.sync += addend.eq(_Addend.SUBSTITUTED)
        with m.Else():
            m.d.sync += addend.eq(_Addend.PLAIN)

        m.d.comb += self.last_word.eq(recent[0])
        bases: dict[Enum, Value] = {
            _Base.KEY_INPUT: key_word,
            _Base.FOUR_WORDS_AGO: recent[3],
            _Base.SIX_WORDS_AGO: recent[5],
            _Base.EIGHT_WORDS_AGO: recent[7],
        }
        addends: dict[Enum, Value] = {
            _Addend.PLAIN: recent[0],
            _Addend.SUBSTITUTED: self.substituted_word,
            _Addend.ROTATED: self.substituted_word.rotate_right(8) ^ round_constant,
        }
        return _chosen(m, base, bases) ^ _chosen(m, addend, addends)

    def _keep_round_keys(self, m: Module, stores: Value, place: data.View, word: Signal) -> None:
        # A wipe clears `word` and then stores it everywhere, so the data needs no gates.
        wipe = registered(m, "wipe", en=self.wipe.en, address=self.wipe.address)
        with m.If(self.wipe.en):
            m.d.sync += word.eq(0)
        # LUT RAM is smallest with one address for both reading and writing.
        address = Signal(_ROUND)
        m.d.comb += address.eq(
            Mux(wipe.en, wipe.address, Mux(self.expanded, self.round, place.round))
        )
        for column in range(4):
            keys = memory.Memory(shape=32, depth=ROUND_KEY_ENTRIES, init=[])
            m.submodules[f"keys{column}"] = keys
            write, read = keys.write_port(), keys.read_port(domain="comb")
            m.d.comb += [
                write.en.eq((stores & (place.column == column)) | wipe.en),
                write.addr.eq(address),
                write.data.eq(word),
                read.addr.eq(address),
                self.round_key.word_select(column, 32).eq(read.data),
            ]


def _chosen(m: Module, choice: Signal, words: dict[Enum, Value]) -> Value:
    """The word for `choice`, or zero if it has none."""
    chosen = Signal(32)
    with m.Switch(choice):
        for case, word in words.items():
            with m.Case(case):
                m.d.comb += chosen.eq(word)
    return chosen
