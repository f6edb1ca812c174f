"""What a coprocessor is built with, and the named profiles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntFlag
from typing import Any

from .fabric.commands import FABRIC
from .fabric.declarations import Declaration, Unit, merge
from .units.aes_gcm.unit import AesGcmUnit
from .units.ntt.unit import NttUnit
from .units.sponge.unit import SpongeUnit
from .units.ternary.unit import TernaryUnit

BUS_WIDTHS = (16, 32)


@dataclass(frozen=True, kw_only=True)
class Config:
    """The units that are plugged into the fabric, and the widest field that moves between them.

    `lanes` sets the multiplier's lane count, and adds a ternary unit if `units` has none. Left
    out, it is read from `units`, and is 0 with no multiplier.

    The DMA is classic Wishbone. `pipelined_dma` makes it twice as fast, for a memory of its own
    that takes an access in every cycle and answers it in the next.
    """

    units: Sequence[Unit] = (SpongeUnit(),)
    bus_bits: int = 16
    lanes: int = 0
    pipelined_dma: bool = False

    def __post_init__(self) -> None:
        if self.bus_bits not in BUS_WIDTHS:
            raise ValueError(f"bus_bits must be one of {BUS_WIDTHS}, not {self.bus_bits}")
        units = _with_lanes(self.units, self.lanes) if self.lanes else tuple(self.units)
        lanes = sum(unit.lanes for unit in units if isinstance(unit, TernaryUnit))
        # This is how a frozen dataclass completes itself.
        object.__setattr__(self, "units", units)
        object.__setattr__(self, "lanes", lanes)
        declared = self.declaration  # This refuses units that clash.
        for unit in units:
            unit.check_fit(self.bus_bits, declared)

    @property
    def declaration(self) -> Declaration:
        """The whole command set of this coprocessor."""
        return merge(FABRIC, *(unit.declaration for unit in self.units))

    @property
    def engines(self) -> IntFlag:
        return Engine(sum(self.declaration.capabilities))

    @property
    def activity_bits(self) -> int:
        """The width of the `activity` output: whole bytes, enough for every line."""
        return (self.declaration.activities[-1].number // 8 + 1) * 8


def _with_lanes(units: Sequence[Unit], lanes: int) -> tuple[Unit, ...]:
    if not any(isinstance(unit, TernaryUnit) for unit in units):
        return *units, TernaryUnit(lanes=lanes)
    return tuple(replace(u, lanes=lanes) if isinstance(u, TernaryUnit) else u for u in units)


PROFILES: dict[str, Config | None] = {
    "fast": Config(
        units=[SpongeUnit(), TernaryUnit(lanes=512, matrix=True), AesGcmUnit()], bus_bits=32
    ),
    "compact": Config(units=[SpongeUnit(slices=16), TernaryUnit(lanes=128, lane_bits=14)]),
    "keccak": Config(units=[SpongeUnit()]),
    "plain": None,
    "sneik": Config(units=[SpongeUnit(sneik=True), TernaryUnit(lanes=128, lane_bits=14)]),
    "mlkem": Config(units=[SpongeUnit(by_rows=True), NttUnit(), AesGcmUnit()], bus_bits=32),
    "full": Config(
        units=[
            SpongeUnit(by_rows=True),
            TernaryUnit(lanes=512, matrix=True),
            NttUnit(),
            AesGcmUnit(),
        ],
        bus_bits=32,
    ),
}
"""A profile's place here is its number in the SoC's info register, so new ones go last."""

BUILT_IN = merge(*(config.declaration for config in PROFILES.values() if config))
"""All that any profile declares."""

Engine: Any = IntFlag("Engine", {each.name: int(each) for each in BUILT_IN.capabilities})
"""The capability bits of the built-in units, by name."""
