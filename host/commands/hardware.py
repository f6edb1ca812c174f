"""The options that the commands which make or load hardware share."""

import argparse
from dataclasses import replace
from pathlib import Path

from ...boards.catalog import BITSTREAM, ECP5_MOST_LANES
from ...gateware.config import PROFILES
from ...gateware.fabric.declarations import Unit
from ...gateware.plugins import load_unit
from ...soc.config import SocConfig
from ...soc.cpu import CPUS
from ..errors import UsageError, checking_usage

PROJECTS = Path("build")
"""Where `build` puts its folders unless told otherwise."""
LANES_HELP = "multiplier lanes, 16 to 256 or 512"


def add_soc(parser: argparse.ArgumentParser, *other_profiles: str, default: str = "fast") -> None:
    """`default` describes the profile that the command gives `soc_config` as such."""
    parser.add_argument(
        "--profile", choices=[*PROFILES, *other_profiles], help=f"default: {default}"
    )
    parser.add_argument("--cpu", choices=CPUS, default="pipelined", help="default: %(default)s")
    parser.add_argument("--lanes", type=int, help=LANES_HELP)
    add_units(parser)


def _unit(folder: str) -> Unit:
    try:
        return load_unit(Path(folder))
    except ValueError as error:
        raise argparse.ArgumentTypeError(error) from None


def add_units(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--unit",
        type=_unit,
        action="append",
        default=[],
        metavar="DIR",
        help="plug in the unit that DIR/unit.py defines; may be repeated",
    )


def soc_config(
    arguments: argparse.Namespace, default_profile: str = "fast", **settings: int
) -> SocConfig:
    with checking_usage():
        return SocConfig(
            profile=arguments.profile or default_profile,
            cpu=arguments.cpu,
            lanes=arguments.lanes,
            extra_units=tuple(arguments.unit),
            **settings,
        )


def on_ecp5(config: SocConfig) -> SocConfig:
    """With as many of the profile's lanes as that chip has room for."""
    if not config.coprocessor or config.coprocessor.lanes <= ECP5_MOST_LANES:
        return config
    if config.lanes:
        raise UsageError(f"an ECP5 has room for {ECP5_MOST_LANES} lanes, not {config.lanes}")
    return replace(config, lanes=ECP5_MOST_LANES)


def add_bitstream(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "bitstream",
        nargs="?",
        type=Path,
        help=f"a .bit file or a project folder (default: the only one in {PROJECTS}/)",
    )


def chosen_bitstream(arguments: argparse.Namespace) -> Path:
    if path := arguments.bitstream:
        return path / BITSTREAM if path.is_dir() else path
    found = sorted(PROJECTS.glob(f"*/{BITSTREAM}"))
    if not found:
        raise UsageError(f"there is no bitstream in {PROJECTS}/. Name one, or run: r5soc build")
    if len(found) > 1:
        raise UsageError(f"name one of these bitstreams: {', '.join(map(str, found))}")
    return found[0]
