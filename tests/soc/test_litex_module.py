from litex.build.generic_platform import Pins
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.soc.integration.export import get_mem_header
from litex.soc.integration.soc import SoCBusHandler
from litex.soc.integration.soc_core import SoCCore
from r5soc.gateware.config import PROFILES
from r5soc.soc.coprocessor import add_coprocessor
from r5soc.soc.tools import run


def ordinary_soc():
    platform = SimPlatform("sim", [("clk", 0, Pins(1))])
    soc = SoCCore(platform, 50e6, uart_name="stub", integrated_rom_size=1024)
    soc.crg = CRG(platform.request("clk"))
    return soc


def test_dma_goes_to_the_coherent_bus_if_there_is_one():
    soc = ordinary_soc()
    soc.dma_bus = SoCBusHandler(name="SoCDMABusHandler")
    coprocessor = add_coprocessor(soc, PROFILES["keccak"])
    assert soc.dma_bus.masters["r5_coprocessor"] is coprocessor.dma
    assert "r5_coprocessor" not in soc.bus.masters


def test_coprocessor_joins_an_ordinary_litex_soc(tmp_path):
    soc = ordinary_soc()
    platform = soc.platform
    coprocessor = add_coprocessor(soc, PROFILES["keccak"])
    soc.finalize()

    assert soc.bus.masters["r5_coprocessor"] is coprocessor.dma
    assert "#define R5_COPROCESSOR_BASE 0x8" in get_mem_header(soc.bus.regions)
    (tmp_path / "top.v").write_text(platform.get_verilog(soc, name="top").main_source)
    lint = ["verilator", "--lint-only", "-Wno-fatal", "-Werror-PINNOTFOUND", "--top-module", "top"]
    warnings = run([*lint, tmp_path / "top.v", *(source[0] for source in platform.sources)])
    assert "PINMISSING" not in warnings
