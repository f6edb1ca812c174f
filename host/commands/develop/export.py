"""Writes the library or the coprocessor in a form that your own project can use."""

import argparse
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ....gateware.config import PROFILES
from ....soc.config import SocConfig
from ....soc.software.archive import OWN_SOC, System, litex_system, write_library
from ....soc.software.c_header import write_headers
from ....soc.software.coprocessor_headers import driver_header, engines_header, unit_headers
from ...errors import checking_usage
from ...shell.files import Output, make_folder, writing
from .. import compiling, hardware, options


def configure(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(metavar="WHAT", required=True)
    about = "libr5.a, its headers, and r5.mk for your Makefile; by default for r5soc's own SoC"
    library = kinds.add_parser("library", help=about, description=f"Writes {about}.")
    library.set_defaults(export=_export_library)
    options.add_edition(library)
    compiling.add_library_sets(library)
    system = library.add_mutually_exclusive_group()
    system.add_argument(
        "--litex", type=Path, metavar="DIR", help="for the SoC that LiteX's Builder wrote to DIR"
    )
    system.add_argument(
        "--platform", type=Path, metavar="FILE", help="for the system that this header describes"
    )
    system.add_argument("--plain", action="store_true", help="plain C alone, for any system")
    library.add_argument(
        "--cc", metavar="COMPILER", help="default: the SoC's, or cc with --platform and --plain"
    )
    compiling.add_cflags(library)

    about = "the coprocessor as one Verilog file with Wishbone ports, and its C header"
    verilog = kinds.add_parser("verilog", help=about, description=f"Writes {about}.")
    verilog.set_defaults(export=_export_verilog)
    profiles = [name for name, config in PROFILES.items() if config]
    verilog.add_argument("--profile", choices=profiles, default="fast", help="default: %(default)s")
    verilog.add_argument("--lanes", type=int, help=hardware.LANES_HELP)
    hardware.add_units(verilog)

    for each in library, verilog:
        each.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")


@contextmanager
def _exporting(destination: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Gives an empty folder, whose files then go to `destination` unless one is an input."""
    with tempfile.TemporaryDirectory() as work:
        yield Path(work)
        outputs = [
            Output(destination.absolute() / file.relative_to(work), data=file.read_bytes())
            for file in Path(work).rglob("*")
            if file.is_file()
        ]
    for output in outputs:
        make_folder(output.path.parent)
    with writing(*outputs, inputs=inputs):
        pass


def _export_library(arguments: argparse.Namespace) -> str:
    if arguments.litex:
        system = litex_system(arguments.litex)
    elif arguments.platform or arguments.plain:
        system = System(compiler="cc", platform_header=arguments.platform)
    else:
        system = OWN_SOC
    compiler, flags = arguments.cc or system.compiler, (*system.flags, *arguments.cflags)
    system = replace(system, compiler=compiler, flags=flags)
    headers = [system.platform_header] if system.platform_header else []
    with _exporting(arguments.output, compiling.compiler_inputs(headers, (), system)) as folder:
        write_library(folder, compiling.library_sets(arguments), system)
    return "libr5.a, include/ and r5.mk"


def _export_verilog(arguments: argparse.Namespace) -> str:
    from ....soc.coprocessor import coprocessor_verilog

    with checking_usage():
        config = SocConfig(
            profile=arguments.profile, lanes=arguments.lanes, extra_units=tuple(arguments.unit)
        ).coprocessor
    assert config
    verilog = coprocessor_verilog(config)
    headers = driver_header() | unit_headers(arguments.unit) | engines_header(config)
    with _exporting(arguments.output) as folder:
        shutil.copyfile(verilog, folder / verilog.name)
        write_headers(folder, headers)
    return f"{verilog.name}, {', '.join(headers)}"


def run(arguments: argparse.Namespace) -> None:
    print(f"Wrote {arguments.export(arguments)} to {arguments.output}.")
