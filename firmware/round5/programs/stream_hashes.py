"""The hashes of the earlier editions: plain concatenation, and one stream for each seed."""

from collections.abc import Iterator
from contextlib import contextmanager

from ....gateware import isa
from ....gateware.assembler import Place
from ....gateware.isa import Sink, Source
from ....gateware.units.sponge.commands import SpongeStart
from ....gateware.units.ternary.commands import COLUMNS, Pace, reciprocal
from .hashing import Hashes
from .tuple_hashes import CSHAKE_SUFFIX

_SNEIK_HASH_DOMAIN = 0x10
_OFFSETS_CUSTOMIZATION = b"\x00\x01"


class _StreamHashes(Hashes):
    _suffix: bytes

    def begin_item(self, length: int) -> None:
        pass

    def close(self, length: int) -> None:
        self._program.absorb(self._suffix, close=True)

    @contextmanager
    def uniform(self, sigma: Place) -> Iterator[None]:
        yield
        self.begin("AGEN", sigma, queued_words=self.uniform_words)
        self.close(0)

    def samples_ahead(self, count: int) -> bool:
        return 1 < count <= COLUMNS

    def open_secrets(self, label: str, seed: Place, count: int) -> None:
        if count > COLUMNS:
            # Only a long-term secret has that many columns. The time shows where each starts.
            pace = Pace.EXACT
        elif count > 1:
            pace = Pace.CHAINED
        else:
            pace = Pace.FIXED
        self._program.emit(
            isa.SAMPLER,
            reciprocal=reciprocal(self._params.d),
            pace=pace,
            last_column=(count - 1) % COLUMNS,
        )
        self.begin(label, seed)
        self.close(0)

    def next_secret(self, label: str, seed: Place, count: int) -> None:
        self._sample(count)


class ShakeHashes(_StreamHashes):
    """The editions of 2019 and 2018."""

    _suffix = b"\x1f"

    @property
    def _rate(self) -> int:
        return 168 if self._params.kappa == 16 and self._params.edition == "2019" else 136

    def _start(self, label: str, queued_words: int) -> None:
        self._program.emit(isa.SPONGE, queued_words=queued_words, rate_lanes=self._rate // 8)

    def _absorb_prefix(self, label: str) -> None:
        if label == "APermutation":
            # cSHAKE's first block: the rate, an empty name and 16 bits, as SP 800-185 encodes them.
            block = bytes([1, self._rate, 1, 0, 1, 16]) + _OFFSETS_CUSTOMIZATION
            self._program.absorb(block)
            self._program.move(Source.ZERO, Sink.SPONGE, (self._rate - len(block)) // 2)

    def _close_offsets(self) -> None:
        self._program.absorb(CSHAKE_SUFFIX, close=True)


class SneikHashes(_StreamHashes):
    """R5Sneik: SNEIKHA for the hashes of the CCA transform, and SNEIGEN for the rest."""

    _suffix = b"\x01"

    def _setup(self, label: str) -> dict[str, int]:
        kappa = self._params.kappa
        if label in ("GCCAKEM", "HCCAKEM"):
            rate, rounds = (32, 6) if kappa == 16 else (16, 8)
        else:
            rate, rounds = {16: (48, 3), 24: (40, 4), 32: (32, 5)}[kappa]
        return {"rate_lanes": rate // 8, "rounds": rounds, "domain": _SNEIK_HASH_DOMAIN}

    def _start(self, label: str, queued_words: int) -> None:
        self._program.emit(isa.SPONGE, queued_words=queued_words, **self._setup(label))

    def _absorb_prefix(self, label: str) -> None:
        if label == "APermutation":
            self._program.absorb(_OFFSETS_CUSTOMIZATION + self._suffix, close=True)
            self._program.emit(isa.SPONGE, start=SpongeStart.KEEP_ABSORBING, **self._setup(label))
