"""The commands with which each edition hashes and expands seeds."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager

from ....gateware import isa
from ....gateware.assembler import Place, Program
from ....gateware.isa import Sink, Source
from ....gateware.units.ternary.commands import COLUMNS
from ..parameters import OFFSET_RANGE, Round5Set


class Hashes(ABC):
    """Writes one set's hashes into a program.

    A hash takes a seed of `kappa` bytes, and perhaps one more item. Its `label` tells its purpose,
    and is the one that the 2020 edition hashes in. Earlier editions only choose a function by it.
    """

    def __init__(self, program: Program, params: Round5Set) -> None:
        self._program, self._params = program, params

    @abstractmethod
    def _start(self, label: str, queued_words: int) -> None:
        """Starts the sponge."""

    @abstractmethod
    def _absorb_prefix(self, label: str) -> None:
        """Absorbs whatever comes before the seed."""

    @abstractmethod
    def begin_item(self, length: int) -> None:
        """Absorbs whatever comes before an item of `length` bytes, which the caller then adds."""

    @abstractmethod
    def close(self, length: int) -> None:
        """Ends the input, for an output of `length` bytes, or of any length if that is 0."""

    @abstractmethod
    def uniform(self, sigma: Place) -> AbstractContextManager[None]:
        """Sends the public vector to the sponge's queue, as `uniform_words` words.

        The `with` block arranges for them to be taken. It comes after as much of the hashing as the
        sponge can hold meanwhile, so it may wait for the sampler at no cost.
        """

    @abstractmethod
    def open_secrets(self, label: str, seed: Place, count: int) -> None:
        """Prepares for `count` secret vectors. No other hash may come before the last of them."""

    @abstractmethod
    def next_secret(self, label: str, seed: Place, count: int) -> None:
        """Samples the vector that the loop index names. If the store has room for all `count`,
        each goes to a column of its own."""

    def samples_ahead(self, count: int) -> bool:
        """Whether sampling one of `count` vectors may already write a part of the next one."""
        return False

    def begin(self, label: str, seed: Place | None, *, queued_words: int = 0) -> None:
        """Starts a hash and absorbs its seed. With None, the caller moves the seed in next."""
        program = self._program
        if seed:
            program.read(seed)
        with program.shared():
            self._start(label, queued_words)
            self._absorb_prefix(label)
            if seed:
                self._absorb_seed()

    def _absorb_seed(self) -> None:
        self._program.move(Source.MEMORY, Sink.SPONGE, self._params.kappa // 2)

    def add(self, item: Place, length: int) -> None:
        with self._program.shared():
            self.begin_item(length)
            self._program.copy(item, Sink.SPONGE, length, paired=True)

    def finish(self, output: Place, length: int) -> None:
        self._program.write(output)
        with self._program.shared():
            self.close(length)
            self._squeeze(length)

    def take(self, output: Place, length: int) -> None:
        """Writes the output of a hash that has been closed."""
        self._program.write(output)
        self._squeeze(length)

    def _squeeze(self, length: int) -> None:
        self._program.move(Source.SPONGE, Sink.MEMORY, length // 2, close=True)

    def offsets(self, sigma: Place) -> None:
        """Samples the row offsets of a non-ring matrix."""
        self.begin("APermutation", sigma)
        self._close_offsets()
        self._program.emit(isa.SAMPLE, last_accepted=self._params.d - 1, offsets=1)

    def _close_offsets(self) -> None:
        self.close(0)

    @property
    def uniform_words(self) -> int:
        return self._params.d if self._params.ring else OFFSET_RANGE

    def _sample(self, count: int, *, queued: bool = False) -> None:
        params, indexed = self._params, count <= COLUMNS
        self._program.emit(
            isa.SAMPLE,
            last_word=params.hmax - 1,
            last_accepted=params.h - 1,
            indexed=indexed,
            queued=queued,
        )
