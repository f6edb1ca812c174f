"""Building firmware for the SoC. One image runs on every profile and RAM size."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...firmware.scheme import DEFAULT_EDITION, FIRMWARE, ParameterSet
from ...firmware.schemes import sets_of
from .. import layout, library
from ..config import ram_holding
from ..tools import run
from .c_header import write_headers
from .cache import Input, cached
from .compiler import APPLICATION_DIALECT, PROJECT_FLAGS, SOC_COMPILER, toolchain_versions
from .sources import ROOT, call_fresh, source_files

RUNTIME = FIRMWARE / "runtime"
LIBRARY_FLAGS = (
    "-O2",
    "-fno-inline-functions",
    "-fno-inline-small-functions",
    "-fno-schedule-insns",  # It makes the inner loops spill. Their source is already in order.
    "-falign-loops=4",  # A jump to an instruction that straddles two words costs a cycle more.
    "-falign-jumps=4",
    "-flto",
    "-flto-partition=one",
)

# The application is not timed, and is linked as objects, so that it cannot change the library.
_APPLICATION_FLAGS = ("-Os", APPLICATION_DIALECT)
_KEM_CALLS = ("init", "set_random_source", "kem_keypair", "kem_encaps", "kem_decaps")
_IMAGE_AND_VARIABLES_BYTES = 64 * 1024


@dataclass(frozen=True)
class Firmware:
    """`image` holds the bytes for `layout.IMAGE_BASE`."""

    elf: Path
    image: Path

    @property
    def code_bytes(self) -> int:
        """Code and constants."""
        return self.image.stat().st_size


def build_inputs(sets: Sequence[ParameterSet]) -> list[Input]:
    """What any build of the library for this SoC depends on."""
    return [
        *toolchain_versions(),
        *map(repr, sets),
        *source_files("firmware/**/*.[ch]", "firmware/**/*.ld", "drivers/*.[ch]"),
        *source_files(
            "gateware/**/*.py",
            "firmware/**/*.py",
            "firmware/**/*.csv",
            "soc/*.py",
            "soc/software/*.py",
        ),
    ]


def source_place(elf: Path, address: int) -> str:
    """The function and source line, with ?? for what the file does not tell."""
    return run(["riscv64-unknown-elf-addr2line", "-pfse", elf.absolute(), hex(address)]).strip()


def ram_bytes_for(params: ParameterSet) -> int:
    """The RAM in which the device application can run this set."""
    return ram_holding(layout.STACK_BYTES + _IMAGE_AND_VARIABLES_BYTES + params.buffer_bytes)


def device_firmware(edition: str = DEFAULT_EDITION) -> Firmware:
    """The application that speaks the serial protocol, with every set of one edition."""
    return build_firmware(source_files("firmware/apps/device/*.c"), edition)


def build_firmware(files: Sequence[Path], edition: str = DEFAULT_EDITION) -> Firmware:
    """The application in these C files, with the start-up code and the library."""
    return _build(sets_of(edition), application=[RUNTIME / "start.c", *files])


def accelerated_kem(params: ParameterSet) -> Firmware:
    """One set's KEM calls alone, without the plain-C fallback. It serves to measure their size."""
    roots = [f"-Wl,--undefined=r5_{call}" for call in _KEM_CALLS]
    return _build([params], flags=[library.WITHOUT_FALLBACK, "-Wl,--entry=r5_init", *roots])


def _build(
    sets: Sequence[ParameterSet], *, application: Sequence[Path] = (), flags: Sequence[str] = ()
) -> Firmware:
    def build(folder: Path) -> None:
        write_headers(folder, call_fresh("soc.software.firmware_headers:headers", sets))
        cc = SOC_COMPILER.with_flags(*PROJECT_FLAGS, "-g", library.WITH_COPROCESSOR)
        cc = cc.including(folder, RUNTIME, ROOT / "drivers", FIRMWARE / "include")
        objects = cc.with_flags(*_APPLICATION_FLAGS).objects(application, folder)
        cc = cc.with_flags(*LIBRARY_FLAGS, *flags, "-nostartfiles", f"-T{RUNTIME / 'link.ld'}")
        cc = cc.with_flags(f"-Wl,--defsym=__stack_top={layout.IMAGE_BASE:#x}")
        cc.link(
            [*library.sources(sets), *source_files("drivers/*.c"), *objects],
            folder / "firmware.elf",
        )
        cc.extract_image(folder / "firmware.elf", folder / "firmware.bin")

    folder = cached("firmware", [*build_inputs(sets), *application, *flags], build)
    return Firmware(folder / "firmware.elf", folder / "firmware.bin")
