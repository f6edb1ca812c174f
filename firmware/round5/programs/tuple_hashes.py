"""The hashes of the 2020 edition, all of them TupleHash (SP 800-185)."""

from collections.abc import Iterator
from contextlib import contextmanager

from ....gateware import isa
from ....gateware.assembler import Place
from ....gateware.units.sponge.commands import SpongeStart
from ....gateware.units.ternary.commands import reciprocal
from .hashing import Hashes

CSHAKE_SUFFIX = b"\x04"
_UNIFORM_BLOCKS = 8
_BLOCKS_AHEAD = 2
"""The sponge holds one hash that is under way, and the input of the next."""


def _integer(value: int) -> bytes:
    return value.to_bytes(max(1, (value.bit_length() + 7) // 8), "big")


def _item_header(length: int) -> bytes:
    """left_encode of an item's length in bits."""
    bits = _integer(8 * length)
    return bytes([len(bits)]) + bits


def _trailer(output_bytes: int) -> bytes:
    """right_encode of the output's length in bits, and the start of cSHAKE's padding."""
    bits = _integer(8 * output_bytes)
    return bits + bytes([len(bits)]) + CSHAKE_SUFFIX


class TupleHashes(Hashes):
    def _start(self, label: str, queued_words: int) -> None:
        program, kappa = self._program, self._params.kappa
        start, rate_lanes = (
            (SpongeStart.TUPLEHASH128, 21) if kappa == 16 else (SpongeStart.TUPLEHASH256, 17)
        )
        program.emit(isa.SPONGE, start=start, rate_lanes=rate_lanes, queued_words=queued_words)

    def _absorb_prefix(self, label: str) -> None:
        item = _item_header(len(label)) + label.encode()
        self._program.absorb(item + _item_header(self._params.kappa))

    def begin_item(self, length: int) -> None:
        self._program.absorb(_item_header(length))

    def close(self, length: int) -> None:
        self._program.absorb(_trailer(length), close=True)

    @property
    def uniform_words(self) -> int:
        return -(-super().uniform_words // _UNIFORM_BLOCKS) * _UNIFORM_BLOCKS

    @contextmanager
    def uniform(self, sigma: Place) -> Iterator[None]:
        """Each block is a hash of its own, which is begun during the one before."""
        program, block_words = self._program, self.uniform_words // _UNIFORM_BLOCKS

        def hash_blocks(start: int, stop: int) -> None:
            with program.repeat(stop, start=start), program.shared():
                self.begin("AGEN", sigma, queued_words=block_words)
                self._close_with_index(2 * block_words)

        ahead = _BLOCKS_AHEAD if self._params.ring else 0  # A matrix's A follows no sampling.
        hash_blocks(0, ahead)
        yield
        hash_blocks(ahead, _UNIFORM_BLOCKS)

    def open_secrets(self, label: str, seed: Place, count: int) -> None:
        self._program.emit(isa.SAMPLER, reciprocal=reciprocal(self._params.d))

    def next_secret(self, label: str, seed: Place, count: int) -> None:
        self._program.read(seed)
        self._start(label, self._params.hmax)
        with self._program.shared():  # The sets of one security level have this in common.
            self._absorb_prefix(label)
            self._absorb_seed()
            self._close_with_index(0)
        self._sample(count, queued=True)

    def _close_with_index(self, output_bytes: int) -> None:
        """Ends a hash whose last item is one byte, the loop's index. It shares a 16-bit field with
        the trailer's first byte."""
        trailer = _trailer(output_bytes)
        self.begin_item(1)
        self._program.emit(
            isa.LITERAL, value=trailer[0] << 8, last_bit=15, index=isa.LoopIndex.INNER
        )
        self._program.absorb(trailer[1:], close=True)
