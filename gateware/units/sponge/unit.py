"""How the sponge plugs into the fabric."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...fabric.declarations import Declaration, Unit
from . import commands
from .commands import FROM_LANES, FROM_QUEUE, FROM_SPONGE, TO_SPONGE

if TYPE_CHECKING:
    from ...fabric.backplane import Backplane


@dataclass(frozen=True, kw_only=True)
class SpongeUnit(Unit):
    """Keccak works on `slices` of its 64 at a time. `sneik` replaces Keccak with SNEIK.

    `by_rows` exchanges five lanes of the state at a time, so that a block takes 30 cycles.
    """

    slices: int = 64
    sneik: bool = False
    by_rows: bool = False

    def __post_init__(self) -> None:
        if self.slices not in (16, 32, 64):
            raise ValueError(f"slices must be 16, 32 or 64, not {self.slices}")
        if self.by_rows and (self.sneik or self.slices != 64):
            raise ValueError("by_rows needs Keccak with all 64 slices")

    def check_fit(self, bus_bits: int, declared: Declaration) -> None:
        if bus_bits > self.slices:
            raise ValueError(f"a sponge of {self.slices} slices cannot take {bus_bits}-bit fields")

    @property
    def declaration(self) -> Declaration:
        return Declaration(
            commands=[commands.SPONGE],
            sources=[FROM_SPONGE, FROM_QUEUE, *([FROM_LANES] if self.by_rows else [])],
            sinks=[TO_SPONGE],
            activities=[commands.HASHING],
            capabilities=[commands.HAS_SNEIK if self.sneik else commands.HAS_KECCAK],
            constants={"RAW_RATE": commands.RAW_RATE},
        )

    def attach(self, plane: "Backplane") -> None:
        from amaranth.lib import wiring

        from .ring import ENDLESS_OUTPUT
        from .sponge import Sponge

        sponge = Sponge(
            bus_bits=plane.bus_bits, slices=self.slices, sneik=self.sneik, by_rows=self.by_rows
        )
        plane.add("sponge", sponge)
        plane.consume(TO_SPONGE, sponge.i)
        plane.supply(FROM_SPONGE, sponge.o)
        plane.supply(FROM_QUEUE, sponge.queued)
        if self.by_rows:
            plane.supply(FROM_LANES, sponge.lanes)
            link = plane.link("endless", ENDLESS_OUTPUT)
            wiring.connect(plane.m, sponge.endless, wiring.flipped(link))
        plane.issue(
            commands.SPONGE,
            sponge.command,
            waits_for=[plane.mover.busy, plane.is_tapped(FROM_SPONGE)],
            refused=sponge.bad_command,
        )
        plane.show(commands.HASHING, sponge.working)
        is_moved = plane.is_moving_from(FROM_SPONGE)
        field_is_wide = plane.mover.last_bit >= commands.WORD_BITS
        plane.m.d.comb += (
            sponge.is_read.eq(is_moved),
            sponge.gives_pairs.eq(is_moved & field_is_wide),
        )
