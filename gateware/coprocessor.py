"""The coprocessor: the fabric, with the units of a configuration plugged into it."""

from amaranth import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .config import Config
from .fabric.backplane import Backplane
from .fabric.control import REGISTER_BUS
from .fabric.dma.port import WISHBONE


class Coprocessor(wiring.Component):
    """`bus` is the Wishbone port of the registers, and `dma` the one to programs and data."""

    def __init__(self, config: Config) -> None:
        self._config = config
        super().__init__(
            {"bus": In(REGISTER_BUS), "dma": Out(WISHBONE), "activity": Out(config.activity_bits)}
        )

    def elaborate(self, platform: object) -> Module:
        m, config = Module(), self._config
        plane = Backplane(
            m, config.declaration, bus_bits=config.bus_bits, pipelined_dma=config.pipelined_dma
        )
        wiring.connect(m, wiring.flipped(self.bus), plane.control.bus)
        wiring.connect(m, plane.port.bus, wiring.flipped(self.dma))
        for unit in config.units:
            unit.attach(plane)
        plane.finish(self.activity)
        return m
