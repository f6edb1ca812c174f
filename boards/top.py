"""A board's top level: the SoC with a PLL, a UART, LEDs and the noise source."""

import contextlib
import tempfile
from pathlib import Path

from litex.build.generic_platform import GenericPlatform, IOStandard, Misc, Pins
from litex.gen import LiteXModule
from litex.soc.cores.uart import RS232PHY
from litex.soc.interconnect.csr import CSRStatus
from litex_boards.platforms import digilent_arty, radiona_ulx3s
from migen import Cat, ClockSignal, If, Instance, Record, ResetSignal, Signal

from ..gateware.export import convert
from ..soc.boot_rom import BootRom, BreakDetector
from ..soc.config import SocConfig
from ..soc.system import System, undated
from .catalog import BAUD_RATE, NAME, NOISE_MODULE, Board
from .clocks import ClockAndReset
from .flows import vivado
from .noise import NoiseSource

# While its GPIO0 is low, a ULX3S's ESP32 may reset the FPGA. That is pin L2 up to board version 3.0
# and F1 from 3.1. The other pin goes to the ESP32 too, so the drive is the weakest there is.
_ESP32_GPIO0 = ("esp32_gpio0", 0, Pins("L2 F1"), IOStandard("LVCMOS33"), Misc("DRIVE=4"))

_BAUD_PHASE_BITS = 14


def serial_port(pins: Record, clock_hz: int) -> RS232PHY:
    """A UART within 0.3 % of `BAUD_RATE`, at any clock that a board can have.

    LiteX adds the ratio of the two rates to a phase of 32 bits. Rounded, it leaves the low bits
    at zero, and synthesis removes them.
    """
    whole_bit = 1 << _BAUD_PHASE_BITS
    return RS232PHY(pins, clk_freq=whole_bit, baudrate=round(whole_bit * BAUD_RATE / clock_hz))


class _Noise(LiteXModule):
    """Bit 0 of `sample` is the noise. Bit 1 is set, which tells firmware that it is on a board."""

    def __init__(self) -> None:
        self.sample = CSRStatus(2, name="sample")
        bit = Signal()
        self.specials += Instance(
            NOISE_MODULE, i_clk=ClockSignal(), i_rst=ResetSignal(), o_sample=bit
        )
        self.comb += self.sample.status.eq(Cat(bit, 1))


class _Leds(LiteXModule):
    """LED 0 blinks while the clock runs, 1 shows Round5 calls, and 2 a fault."""

    def __init__(self, platform: GenericPlatform, *, busy: Signal, fault: Signal) -> None:
        alive_led, busy_led, fault_led = (platform.request("user_led", i) for i in range(3))
        cycles, tick, ticks = Signal(22), Signal(), Signal(5)
        self.sync += [
            Cat(cycles, tick).eq(cycles + 1),
            ticks.eq(ticks + tick),
            # A call takes microseconds, so the LED stays on until the next tick.
            If(busy, busy_led.eq(1)).Elif(tick, busy_led.eq(0)),
        ]
        self.comb += [alive_led.eq(~ticks[-1]), fault_led.eq(fault)]


def _system(board: Board, config: SocConfig, firmware: bytes, rom: bytes) -> System:
    if board.family == "xc7":
        platform = digilent_arty.Platform(variant=board.variant)
        vivado.configure(platform)
        button = ~platform.request("cpu_reset")
    else:
        platform = radiona_ulx3s.Platform(device=board.variant)
        platform.add_extension([_ESP32_GPIO0])
        button = platform.request("rst")
    oscillator = platform.request(platform.default_clk_name)
    pins = platform.request("serial")
    uart = serial_port(pins, config.clock_hz)
    break_detector = BreakDetector(pins.rx, uart.source)
    button |= break_detector.reset
    soc = System(
        platform,
        config,
        crg=ClockAndReset(board, config.clock_hz, oscillator=oscillator, button=button),
        uart=uart,
        firmware=firmware,
        boot=BootRom(rom, break_reset=break_detector.reset),
    )
    soc.break_detector = break_detector
    if board.family == "ecp5":
        soc.comb += platform.request("esp32_gpio0").eq(0b11)
    soc.leds = _Leds(platform, busy=soc.busy, fault=soc.fault)
    soc.noise = _Noise()
    # The simulated board finds these by name. It sleeps while the firmware is `starved` of input,
    # and sets the bit of `info` that tells the host that it is simulated.
    soc.serial.starved.name_override = "starved"
    soc.ctrl.info.status.name_override = "info"
    return soc


def generate(board: Board, config: SocConfig, firmware: bytes, rom: bytes) -> dict[str, str]:
    """The Verilog, memory contents and constraints by file name, and for an Arty Vivado's Tcl."""
    soc = _system(board, config, firmware, rom)
    soc.finalize()
    platform = soc.platform
    files = {Path(source[0]).name: Path(source[0]).read_text() for source in platform.sources}
    files[f"{NOISE_MODULE}.v"] = convert(NoiseSource(family=board.family), NOISE_MODULE)
    platform.sources = [(name, "verilog", "work") for name in files]

    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        platform.build(soc, build_dir=".", build_name=NAME, run=False)
        for path in sorted(Path().iterdir()):
            if path.suffix in (".v", ".init", ".xdc", ".tcl", ".lpf"):
                files[path.name] = path.read_text().replace(f"{Path.cwd()}/", "")
    files[f"{NAME}.v"] = undated(files[f"{NAME}.v"])
    return files
