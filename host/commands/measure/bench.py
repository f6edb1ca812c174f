"""Counts the cycles of each operation, and shows them beside published figures."""

import argparse
import json
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ....firmware.scheme import DEFAULT_EDITION, ParameterSet
from ....firmware.schemes import SCHEMES, default_set, sets_of
from ....sim.simulator import DEFAULT_CYCLE_LIMIT
from ....soc.config import DEFAULT_RAM_BYTES, SocConfig
from ....soc.layout import STACK_BYTES
from ....soc.software.other_kem import OtherKem
from ...bench.baselines import PQSOC_SETS
from ...bench.core import core_report, core_text, measure_core
from ...bench.measure import measure
from ...bench.other_kem import measure_other
from ...bench.reference import expected_exchanges
from ...bench.report import Report, as_csv, make_report
from ...bench.views.charts import cycles_chart
from ...bench.views.page import as_html
from ...bench.views.tables import as_text
from ...core import STANDALONE
from ...errors import UsageError, checking_usage
from ...sets import find_set, profiles_for
from ...shell.files import Output, writing
from ...shell.paths import STANDARD_OUTPUT, descriptor, file_path
from ...target import CoreTarget, Job, Target
from .. import compiling, options

_LATTICES = dict.fromkeys(params.lattice for scheme in SCHEMES for params in scheme.sets)
_GROUPS = ("all", *_LATTICES, "pqsoc")
_DEFAULT_PROFILES = ("fast", "mlkem", "keccak", "sneik", "plain")
"""A set runs on those of them that suit it."""

_FORMATS: dict[str, tuple[str, Callable[[Report], str]]] = {
    "json": ("everything as JSON", lambda report: json.dumps(report, indent=2) + "\n"),
    "csv": ("the cycles as CSV", as_csv),
    "html": ("a page with charts and tables", as_html),
    "svg": ("the page's first chart", cycles_chart),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        metavar="NAME",
        help=f"a set, or one of {', '.join(_GROUPS)}; may be repeated (default: pqsoc, its eight)",
    )
    for name, (what, _) in _FORMATS.items():
        parser.add_argument(f"--{name}", type=file_path, metavar="FILE", help=f"also write {what}")
    parser.add_argument("--breakdown", action="store_true", help="show where the cycles go")
    parser.add_argument("--kem-only", action="store_true", help="leave out encryption")
    parser.add_argument(
        "--seed",
        type=options.seed_text,
        metavar="TEXT",
        help="seed of the keys (default: a random one)",
    )
    options.add_edition(parser)
    options.add_devices(
        parser, default="fast or mlkem, keccak and plain, or what the board offers", with_core=True
    )
    group = parser.add_argument_group("another KEM")
    group.add_argument(
        "--kem", type=Path, metavar="DIR", help="also time this folder of C with NIST's KEM API"
    )
    group.add_argument(
        "--fips202", action="store_true", help="give it fips202.h on the Keccak sponge"
    )
    compiling.add_cflags(group)
    compiling.add_stack(group)


def _check_usage(arguments: argparse.Namespace) -> None:
    standalone = STANDALONE in (arguments.profile or ())
    for name in "breakdown", "kem":
        if getattr(arguments, name) and (arguments.port or standalone):
            raise UsageError(f"--{name} needs the simulator of the SoC")
    if standalone and (arguments.html or arguments.svg):
        raise UsageError(f"--html and --svg do not go with profile {STANDALONE}")
    if not arguments.kem and (arguments.fips202 or arguments.cflags or arguments.stack):
        raise UsageError("--fips202, --cflags and --stack need --kem")


def _default_set_or_group(arguments: argparse.Namespace) -> str:
    params = default_set(arguments.edition)
    if arguments.kem:
        return params.name
    return "pqsoc" if arguments.edition == DEFAULT_EDITION else params.lattice


def _in_group(params: ParameterSet, group: str) -> bool:
    if group == "pqsoc":
        return params.name in PQSOC_SETS
    return group in ("all", params.lattice)


def _chosen_sets(arguments: argparse.Namespace, target: Target) -> list[ParameterSet]:
    """The sets of --set. On a board, a group leaves out those that do not fit its RAM."""
    offered = [
        params
        for params in sets_of(arguments.edition)
        if not target.board or params.name in target.board.info.sets
    ]
    chosen = []
    for name in arguments.set or [_default_set_or_group(arguments)]:
        if name.lower() in _GROUPS:
            members = [params for params in offered if _in_group(params, name.lower())]
        else:
            members = [find_set(name, arguments.edition)]
        if not members:
            raise UsageError(f"group {name} has no set of edition {arguments.edition} here")
        chosen += members
    return list(dict.fromkeys(chosen))


def _chosen_profiles(
    arguments: argparse.Namespace, target: Target, params: ParameterSet
) -> Sequence[str]:
    if arguments.profile:
        return list(dict.fromkeys(arguments.profile))
    if target.board:
        return target.board.profiles
    return [name for name in _DEFAULT_PROFILES if name in profiles_for(params)]


def _time_other_kem(arguments: argparse.Namespace, seed: bytes) -> tuple[list[Report], Report]:
    """It runs on `plain` and `keccak` alone, since it can use no unit but the sponge."""
    kem = OtherKem(
        folder=arguments.kem,
        flags=arguments.cflags,
        fips202=arguments.fips202,
        stack_bytes=arguments.stack or STACK_BYTES,
    )
    ram_bytes = arguments.ram * 1024 if arguments.ram else DEFAULT_RAM_BYTES
    with checking_usage():
        configs = [
            SocConfig(profile=profile, cpu=arguments.cpu or "stock", ram_bytes=ram_bytes)
            for profile in (["keccak", "plain"] if kem.fips202 else ["plain"])
        ]
    cycle_limit = arguments.cycle_limit or DEFAULT_CYCLE_LIMIT
    return measure_other(kem, configs, seed=seed, cycle_limit=cycle_limit)


def _measure(arguments: argparse.Namespace, target: Target, seed: str) -> Report:
    sets, on_core = _chosen_sets(arguments, target), isinstance(target, CoreTarget)
    # The user's KEM goes first, as it is the likelier to fail.
    other = _time_other_kem(arguments, options.seed_bytes(seed)) if arguments.kem else None
    expected = expected_exchanges(sets, options.seed_bytes(seed))
    timed = partial(measure_core if on_core else measure, pke=not arguments.kem_only)
    jobs = [
        Job(profile, params, partial(timed, params, expected[params.name]))
        for params in sets
        for profile in _chosen_profiles(arguments, target, params)
    ]
    rows: list[Any] = [*target.run(jobs, unit="row")]
    if on_core:
        return core_report(rows, seed=seed)
    report = make_report(rows, seed=seed)
    if other:
        other_rows, report["other_kem"] = other
        report["results"] += other_rows
    return report


def run(arguments: argparse.Namespace) -> None:
    _check_usage(arguments)
    seed = secrets.token_hex(4) if arguments.seed is None else arguments.seed
    outputs = [
        (Output(path), render)
        for name, (_, render) in _FORMATS.items()
        if (path := getattr(arguments, name))
    ]
    inputs = compiling.folder_inputs(arguments.kem, arguments.cflags) if arguments.kem else ()
    with (
        writing(*(output for output, _ in outputs), inputs=inputs),
        options.open_target(arguments, arguments.profile) as target,
    ):
        report = _measure(arguments, target, seed)
        for output, render in outputs:
            output.data = render(report).encode(errors="replace")
    if all(descriptor(each.path, STANDARD_OUTPUT) != STANDARD_OUTPUT for each, _ in outputs):
        on_core = isinstance(target, CoreTarget)
        print(core_text(report) if on_core else as_text(report, breakdown=arguments.breakdown))
