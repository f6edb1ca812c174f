"""The options that the commands which use a device share."""

import argparse
import contextlib
import hashlib
import os
from collections.abc import Iterator, Sequence

from ...boards.catalog import BAUD_RATE
from ...firmware.scheme import DEFAULT_EDITION, ParameterSet
from ...firmware.schemes import EDITIONS
from ...gateware.config import PROFILES
from ...soc.config import has_lanes
from ...soc.cpu import CPUS
from ..core import STANDALONE
from ..device import Device
from ..errors import UsageError
from ..kat.drbg import SEED_BYTES
from ..link.port import DEFAULT_TIMEOUT, Port
from ..sets import DEFAULT_SET
from ..target import CoreTarget, Target
from .hardware import LANES_HELP

DEFAULT_PROFILES = "fast, or mlkem for ML-KEM, or the board's own"


def positive(text: str) -> int:
    if int(text) <= 0:
        raise argparse.ArgumentTypeError(f"must be positive, not {text}")
    return int(text)


def seed_text(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("must not be empty. Leave it out to get random bytes")
    return text


def add_set(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        metavar="NAME",
        help=f"parameter set (default: {DEFAULT_SET}, or the edition's own)",
    )


def add_edition(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--edition",
        choices=EDITIONS,
        default=DEFAULT_EDITION,
        help="default: %(default)s; the others are superseded",
    )


def add_device(parser: argparse.ArgumentParser) -> None:
    """The options for a command that runs on one profile."""
    group = parser.add_argument_group("device")
    group.add_argument("--profile", choices=PROFILES, help=f"default: {DEFAULT_PROFILES}")
    _add_simulator_or_port(group)


def add_devices(parser: argparse.ArgumentParser, *, default: str, with_core: bool = False) -> None:
    """The options for a command that may run on several profiles. `default` describes its own."""
    group = parser.add_argument_group("device")
    group.add_argument(
        "--profile",
        choices=[*PROFILES, STANDALONE] if with_core else PROFILES,
        action="append",
        help=f"may be repeated (default: {default})",
    )
    _add_simulator_or_port(group)


def _add_simulator_or_port(group: argparse._ActionsContainer) -> None:
    group.add_argument("--cpu", choices=CPUS, help="simulated CPU (default: stock)")
    group.add_argument("--lanes", type=positive, help=f"simulated {LANES_HELP}")
    group.add_argument(
        "--ram", type=positive, metavar="KIB", help="simulated RAM (default: what the set needs)"
    )
    group.add_argument(
        "--cycle-limit", type=positive, metavar="N", help="end a simulated call after N cycles"
    )
    add_port(group)


def add_port(group: argparse._ActionsContainer, *, required: bool = False) -> None:
    group.add_argument(
        "--port", metavar="DEVICE", required=required, help="use the board on this serial port"
    )
    group.add_argument("--baud", type=positive, default=BAUD_RATE, help="default: %(default)s")
    group.add_argument(
        "--timeout",
        type=positive,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="how long the board may stay silent (default: %(default)g)",
    )


def open_port(arguments: argparse.Namespace) -> contextlib.closing[Port]:
    """The line that `add_port`'s options name, for a command that needs no `Device` on it."""
    return contextlib.closing(Port(arguments.port, baud=arguments.baud, timeout=arguments.timeout))


def open_target(arguments: argparse.Namespace, profiles: Sequence[str] | None) -> Target:
    """The board, simulators or cores that the options choose. `profiles` are those of --profile."""
    simulator = {
        "cpu": arguments.cpu,
        "lanes": arguments.lanes,
        "ram_bytes": arguments.ram and arguments.ram * 1024,
        "cycle_limit": arguments.cycle_limit,
    }
    chosen = {name: value for name, value in simulator.items() if value is not None}
    if profiles and STANDALONE in profiles:
        if len(set(profiles)) > 1 or arguments.port or chosen.keys() - {"lanes"}:
            raise UsageError(f"profile {STANDALONE} goes with no other, and only with --lanes")
        if arguments.edition != DEFAULT_EDITION:
            raise UsageError(f"profile {STANDALONE} has only edition {DEFAULT_EDITION}")
        return CoreTarget(**chosen)
    if arguments.port is not None:
        if chosen:
            raise UsageError("--cpu, --lanes, --ram and --cycle-limit do not go with --port")
        line = {"baud": arguments.baud, "timeout": arguments.timeout}
        return Target(Device.on_port(arguments.port, edition=arguments.edition, **line))
    if arguments.lanes and profiles and not any(map(has_lanes, profiles)):
        raise UsageError(f"--lanes does not go with {', '.join(profiles)}, which has no multiplier")
    return Target(**chosen)


@contextlib.contextmanager
def open_device(arguments: argparse.Namespace, params: ParameterSet) -> Iterator[Device]:
    arguments = argparse.Namespace(**vars(arguments) | {"edition": params.edition})
    with open_target(arguments, arguments.profile and [arguments.profile]) as target:
        yield target.device(arguments.profile or target.default_profile(params), params)


def seed_bytes(text: str) -> bytes:
    return hashlib.shake_256(os.fsencode(text)).digest(SEED_BYTES)
