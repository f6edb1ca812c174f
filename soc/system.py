"""The SoC, the same for the simulator and for boards."""

import logging
import re
from dataclasses import replace

from litex.build.generic_platform import GenericPlatform
from litex.soc.cores.uart import UARTInterface
from litex.soc.integration.soc import SoC, SoCRegion
from migen import Module

from . import layout
from .boot_rom import BootRom
from .config import SocConfig
from .coprocessor import add_coprocessor
from .cpu import cpu_verilog
from .peripherals import Control, Serial
from .ram import Ram

# An access that nothing answers within this many cycles is ended, and the firmware traps.
_BUS_TIMEOUT = 15


class System(SoC):
    """CPU, RAM, two register pages, and the profile's coprocessor.

    `crg` drives clock domain `sys`. `uart` is a module with byte streams `sink` and `source`,
    such as LiteX's RS232PHY. `firmware` is an image to embed in the RAM. With a `boot` ROM the
    CPU starts there, and otherwise in the image. `busy` and `fault` are for LEDs.
    """

    def __init__(
        self,
        platform: GenericPlatform,
        config: SocConfig,
        *,
        crg: Module,
        uart: UARTInterface,
        firmware: bytes = b"",
        boot: BootRom | None = None,
    ) -> None:
        logging.basicConfig(level=logging.WARNING)  # Or LiteX turns on its commentary.
        super().__init__(
            platform,
            config.clock_hz,
            bus_bursting=True,
            bus_timeout=_BUS_TIMEOUT,
            csr_paging=layout.CSR_PAGE_BYTES,
            csr_reserved_csrs=layout.CSR_PAGES,
        )
        self.config = {}  # LiteX's finalize() expects this of a subclass.
        self.mem_map = {"csr": layout.CSR_BASE}
        self.wb_slaves = {}
        self.crg = crg
        self.uart = uart
        self.serial = Serial(uart)
        self.ctrl = Control(config)
        self.busy, self.fault = self.ctrl.status.fields.busy, self.ctrl.status.fields.fault
        if boot:
            self.boot = boot
        self._add_cpu(config.cpu, layout.BOOT_ROM_BASE if boot else layout.IMAGE_BASE)
        self._add_ram(config.ram_bytes, firmware)
        if config.coprocessor:
            coprocessor = add_coprocessor(
                self,
                replace(config.coprocessor, pipelined_dma=True),
                origin=layout.COPROCESSOR_BASE,
                dma_on_bus=False,
            )
            self.ram.serve_dma(coprocessor.dma)

    def do_finalize(self) -> None:
        for page, region in self.csr.regions.items():
            if page in layout.REGISTERS:
                assert tuple(csr.name for csr in region.obj) == layout.REGISTERS[page]

    def _add_cpu(self, name: str, reset_address: int) -> None:
        self.add_cpu("vexriscv", "imac", reset_address=reset_address)
        self.cpu.use_external_variant(str(cpu_verilog(name)))
        self.irq.add("unused")  # LiteX cannot finalize a SoC that has no interrupt.
        # VexRiscv ignores Wishbone's `err`, so a stray access interrupts it instead.
        self.cpu.cpu_params.update(i_softwareInterrupt=self.ctrl.stray_access)
        self.comb += self.ctrl.data_access.eq(self.cpu.dbus.ack)

    def _add_ram(self, size: int, firmware: bytes) -> None:
        if layout.STACK_BYTES + len(firmware) > size:
            raise ValueError(f"{len(firmware)} bytes of firmware do not fit {size} bytes of RAM")
        contents = bytes(layout.STACK_BYTES) + firmware if firmware else b""
        self.ram = Ram(origin=layout.RAM_BASE, size=size, contents=contents)
        self.bus.add_slave("main_ram", self.ram.bus, SoCRegion(origin=layout.RAM_BASE, size=size))

    def add_csr_bridge(
        self, name: str = "csr", origin: int | None = None, register: bool = False
    ) -> None:
        """Always registered, which keeps the register pages off the CPU's bus paths."""
        super().add_csr_bridge(name, origin, register=True)


def undated(verilog: str) -> str:
    """Without LiteX's comments, whose date would make equal designs differ."""
    return re.sub(r"(?m)^//.*\n", "", verilog)
