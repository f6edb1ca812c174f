"""The commands that round results, and that hide and recover a message's codeword."""

from collections.abc import Iterator

from ....gateware import isa
from ....gateware.assembler import Place, Program
from ....gateware.isa import Sink, Source
from ....gateware.units.ternary.commands import (
    FIRST_STRIDE,
    SETTING_BITS,
    SETTINGS_PER_COMMAND,
    Addend,
    CodewordMode,
)
from ..parameters import Round5Set
from .products import reduces_mask


def xef_settings(params: Round5Set) -> Iterator[dict[str, int]]:
    """The operands of the XEF commands that describe a set's code."""
    tables = {0: [length - 1 for length in params.xef_lengths]}
    if params.edition == "2018":  # A word starts 32 places earlier, 63 from the last one's end.
        tables[FIRST_STRIDE] = [-63 % length for length in params.xef_lengths]
    for base, table in tables.items():
        for first in range(0, len(table), SETTINGS_PER_COMMAND):
            values = table[first : first + SETTINGS_PER_COMMAND]
            yield {
                "group": (base + first) // SETTINGS_PER_COMMAND,
                "settings": sum(value << (SETTING_BITS * i) for i, value in enumerate(values)),
            }


class Coding:
    """Writes the codec's and the codeword store's commands into a program.

    With `compare`, a method writes no output. It sets MISMATCH if memory does not already hold it.
    """

    def __init__(self, program: Program, params: Round5Set) -> None:
        self._program, self._params = program, params

    def round_to_p(self, offset: int) -> None:
        """Sets the codec to add `offset` to each result, and round it from q to p."""
        params = self._params
        down = params.q_bits - params.p_bits
        self._program.emit(isa.CODEC, offset=offset, down=down, reduce=params.ring)

    def combine_with_mask(self, offset: int, addend: Addend, *, up: int, down: int) -> None:
        """Sets the codec to combine each value of the mask with the codeword's symbol or with v."""
        params = self._params
        self._program.emit(
            isa.CODEC,
            offset=offset,
            addend=addend,
            up=up,
            down=down,
            reduce=reduces_mask(self._params),
            dots=not params.ring,
        )

    def codeword(self, mode: CodewordMode, symbol_bits: int) -> None:
        """Sets the direction of the codeword store, which computes XEf (section 2.4.1)."""
        program, params = self._program, self._params
        if mode == CodewordMode.LOAD:
            with program.shared():
                for operands in xef_settings(params):
                    program.emit(isa.XEF, **operands)
        program.emit(
            isa.CODEWORD,
            mode=mode,
            last_message_byte=params.kappa - 1,
            last_symbol_bit=symbol_bits - 1,
            last_in_group=params.xef_group - 1,
            errors=params.f,
            strided=params.edition == "2018",
        )

    def load_message(self, message: Place) -> None:
        """Puts it in the codeword store, which works out its parity."""
        program, params = self._program, self._params
        program.read(message, 1)
        with program.shared():
            self.codeword(CodewordMode.LOAD, 1)
            program.move(Source.MEMORY, Sink.CODEWORD, 8 * params.kappa, 1)

    def hide_message(self, v: Place, *, compare: bool) -> None:
        """Makes v from the loaded message and the mask, which is under way (algorithm 2)."""
        program, params = self._program, self._params
        self.codeword(CodewordMode.ENCODE, params.b_bits)
        self.combine_with_mask(
            params.h2_v,
            Addend.CODEWORD,
            up=params.p_bits - params.b_bits,
            down=params.p_bits - params.t_bits,
        )
        sinks = self.open_output(v, params.t_bits, compare=compare)
        program.move(Source.CODEC, sinks, params.mu, params.t_bits, close=True, xor_memory=compare)
        if compare:
            self.compare_padding(v, params.mu * params.t_bits)

    def open_output(self, place: Place, width: int, *, compare: bool) -> int:
        """Prepares to write fields at `place` or to compare them there. Returns their sink."""
        if compare:
            self._program.read(place, width)
            return Sink.MISMATCH
        self._program.write(place)
        return Sink.MEMORY

    def compare_padding(self, place: Place, bits: int) -> None:
        """Sets MISMATCH unless zeros fill the last byte of a string of that many bits."""
        if bits % 8:
            self._program.read(Place(place.pointer, place.bits + bits), -bits % 8)
            self._program.move(Source.MEMORY, Sink.MISMATCH, 1, -bits % 8)
