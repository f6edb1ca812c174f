"""Building Verilator models, once for each design."""

import os
import re
import shutil
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ..soc.cache import Input, cached
from ..soc.config import SocConfig
from ..soc.cpu import cpu_verilog
from ..soc.sources import call_fresh, gateware_inputs, source_files
from ..soc.tools import run, tool_version

_HARNESS = source_files("sim/harness.cpp", "sim/address_trace.h", "sim/program_probe.h")
_PUBLIC = """`verilator_config
public_flat_rd -module "soc" -var "main_ram"
public_flat_rd -module "VexRiscv" -var "lastStageIsFiring"
public_flat_rd -module "VexRiscv" -var "lastStageInstruction"
public_flat_rd -module "VexRiscv" -var "lastStagePc"
public_flat_rd -module "VexRiscv" -var "IBusCachedPlugin_cache_io_cpu_fetch_isValid"
public_flat_rd -module "VexRiscv" -var "IBusCachedPlugin_iBusRsp_stages_1_input_payload"
public_flat_rd -module "VexRiscv" -var "dataCache_1_io_cpu_memory_isValid"
public_flat_rd -module "VexRiscv" -var "dataCache_1_io_cpu_memory_address"
"""
# VexRiscv marks signals so, which keeps Verilator from optimizing them.
_MARKED_PUBLIC = b"/* verilator public */"
_SOC_MODULES = ("config", "coprocessor", "layout", "peripherals", "ram", "system")
_FLAGS = (
    *("--cc", "--exe", "--build", "-O3", "--x-assign", "fast", "--x-initial", "fast"),
    *("--noassert", "--no-timing", "-Wno-fatal", "-Wno-lint", "-Wno-style", "-Wno-COMBDLY"),
    *("--timescale", "1ns/1ps"),
    # GCC would pack the copies of registers into vectors, a byte at a time, which is slower.
    *("-CFLAGS", "-fno-tree-vectorize"),
    *("-MAKEFLAGS", "OPT_FAST=-O2 OPT_SLOW=-O0 OPT_GLOBAL=-O0"),
)


def verilate(
    top: str, files: Sequence[Path], *, title: str = "", flags: Sequence[str] = ()
) -> Path:
    """The program that Verilator makes of these Verilog, configuration and C++ files."""

    def build(folder: Path) -> None:
        # Copies, since make cannot take paths with spaces.
        work = folder / "work"
        work.mkdir()
        for file in files:
            (work / file.name).write_bytes(file.read_bytes().replace(_MARKED_PUBLIC, b""))
        jobs = str(os.cpu_count() or 1)
        names = [file.name for file in files if file.suffix != ".h"]
        options = ["--top-module", top, "--Mdir", ".", "-j", jobs, "-o", "model"]
        run(["verilator", *_FLAGS, *flags, *options, *names], cwd=work)
        (work / "model").rename(folder / "model")
        shutil.rmtree(work)

    tools = [tool_version("verilator"), tool_version("g++")]
    inputs = [*tools, top, *_FLAGS, *flags, _MARKED_PUBLIC, *files]
    return cached("model", inputs, build, title=title) / "model"


def _design(config: SocConfig) -> Path:
    """A folder with the SoC's Verilog. Many edits leave it the same, and the model then stays."""

    def build(folder: Path) -> None:
        text, others = call_fresh("sim.top:verilog", config)
        (folder / "soc.v").write_text(text)
        (folder / "public.vlt").write_text(_PUBLIC)
        for path in map(Path, others):
            shutil.copyfile(path, folder / path.name)

    inputs: list[Input] = [repr(config), str(config.info_word)]
    inputs += [version("litex"), version("migen"), cpu_verilog(config.cpu)]
    inputs += source_files(
        "sim/model.py", "sim/top.py", *(f"soc/{name}.py" for name in _SOC_MODULES)
    )
    if config.coprocessor:
        inputs += gateware_inputs()
    return cached("design", inputs, build, title=f"Verilog of {config.profile}")


def _traceable(verilog: Path) -> Path:
    """Verilator leaves out signals that start with an underscore. Yosys' own wires should be
    among them: they say nothing, and GTKWave cannot read some of their names."""
    text = re.sub(r"\\\$\S+", lambda name: re.sub(r"\W", "_", name[0]), verilog.read_text())
    folder = cached(
        "traceable", [verilog.name, text], lambda to: (to / verilog.name).write_text(text)
    )
    return folder / verilog.name


def model(config: SocConfig, *, waveforms: bool = False) -> Path:
    """The simulator program for this SoC. harness.cpp says how to run it."""
    design = _design(config)
    verilog = [_traceable(file) if waveforms else file for file in sorted(design.glob("*.v"))]
    files = [*design.glob("*.vlt"), *verilog, *_HARNESS]
    title = f"simulator of {config.profile}{' with waveforms' * waveforms}"
    return verilate("soc", files, title=title, flags=["--trace"] * waveforms)
