"""How the NTT unit plugs into the fabric."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...fabric.declarations import Declaration, Unit
from ..sponge.commands import FROM_LANES
from . import commands
from .commands import COEFFICIENT_BITS

if TYPE_CHECKING:
    from ...fabric.backplane import Backplane


@dataclass(frozen=True, kw_only=True)
class NttUnit(Unit):
    """It needs a 32-bit bus, and a sponge that works `by_rows`.

    sponge ─► sampler ─► matrix buffer ──┐
                 └─────► noise buffer ───┼─► processor ─► queue ─► encoder ─► mover
    mover ──► decoder ─► decoded buffer ─┘
    """

    @property
    def declaration(self) -> Declaration:
        return commands.DECLARATION

    def check_fit(self, bus_bits: int, declared: Declaration) -> None:
        if bus_bits < 2 * COEFFICIENT_BITS:
            raise ValueError(f"the NTT unit needs a bus of 32 bits, not {bus_bits}")
        if FROM_LANES not in declared.sources:
            raise ValueError("the NTT unit needs SpongeUnit(by_rows=True)")

    def attach(self, plane: "Backplane") -> None:
        from amaranth.lib import wiring

        from ...fabric.streams import fired
        from ..sponge.ring import ENDLESS_OUTPUT
        from .codec import Decoder, Encoder
        from .forecast import Forecast
        from .processor import Processor
        from .sampler import Sampler

        m = plane.m
        sampler = plane.add("ntt_sampler", Sampler())
        forecast = plane.add("ntt_forecast", Forecast())
        decoder = plane.add("ntt_decoder", Decoder(bus_bits=plane.bus_bits))
        processor = plane.add("ntt", Processor())
        encoder = plane.add("ntt_encoder", Encoder())
        wiring.connect(m, sampler.matrix, processor.matrix)
        wiring.connect(m, sampler.noise, processor.noise)
        wiring.connect(m, decoder.o, processor.decoded)
        wiring.connect(m, processor.o, encoder.i)

        plane.tap(FROM_LANES, sampler.i)
        wiring.connect(m, plane.link("endless", ENDLESS_OUTPUT), forecast.squeezed)
        plane.issue(commands.DRAW, sampler.command, refused=sampler.bad_command)
        plane.wipe(commands.NOISE_STORE, sampler.wipe, in_use=sampler.busy | processor.busy)
        plane.works_alone(busy=sampler.busy, progress=fired(sampler.i))
        plane.show(commands.DRAWING, sampler.working)

        plane.consume(commands.TO_POLYNOMIAL, decoder.i)
        plane.supply(commands.FROM_UNREDUCED, decoder.unreduced)
        plane.wipe(commands.DECODED_STORE, decoder.wipe, in_use=decoder.busy | decoder.o.valid)
        m.d.comb += decoder.more_is_coming.eq(plane.mover.delivering)

        plane.issue(commands.TRANSFORM, processor.transform, refused=processor.bad_transform)
        plane.issue(commands.MULTIPLY, processor.multiply, refused=processor.bad_multiply)
        plane.wipe(commands.REGISTER_STORE, processor.wipe, in_use=processor.busy)
        plane.works_alone(busy=processor.busy, progress=processor.working)
        plane.show(commands.TRANSFORMING, processor.working)
        plane.supply(commands.FROM_POLYNOMIAL, encoder.o)
