"""Runs your own application on the simulated SoC, with this command's standard streams, and returns
its exit status. With --board and --pty it simulates an Arty's own top level until interrupted, with
the UART behind a pseudo-terminal that the other commands take as --port."""

import argparse
import itertools
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ....boards.catalog import BOARDS
from ....boards.firmware import board_image
from ....gateware.config import PROFILES
from ....sim.console import Streams
from ....sim.simulator import Window
from ....sim.soc import waveform_view
from ....sim.soc.app import run_application
from ....soc.config import SocConfig
from ....soc.cpu import CPUS
from ...errors import UsageError
from ...outcomes import engine_breakdown, exit_status, flat_profile
from ...sets import default_profile
from ...shell.files import STAGING_PREFIX, Output, refuse_read_only, writing
from ...shell.paths import STANDARD_STREAM, file_path, refuse_overlap
from ...shell.process import read_input
from .. import compiling, hardware, options

_DEFAULT_CYCLE_LIMIT = 200_000_000
_DEFAULT_WINDOW = 0, 50_000
_NOT_FOR_A_BOARD = ("ram", "stack", "cycle_limit", "trace", "window", "flat_profile", "breakdown")


def _cycle_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,15}):(\d{1,15})", text)
    if not match or int(match[1]) >= int(match[2]):
        raise argparse.ArgumentTypeError(
            f"must be a cycle and a later one, as in 0:5000, not {text}"
        )
    return int(match[1]), int(match[2])


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("app", nargs="*", type=Path, metavar="APP", help="C files, or an ELF file")
    group = parser.add_argument_group("compiling")
    compiling.add_cflags(group)
    options.add_edition(group)
    compiling.add_library_sets(group)
    compiling.add_stack(group)

    group = parser.add_argument_group("SoC")
    group.add_argument(
        "--profile", choices=PROFILES, help="default: fast, or mlkem for ML-KEM's sets alone"
    )
    group.add_argument("--cpu", choices=CPUS, help="default: stock, or pipelined on a board")
    group.add_argument("--lanes", type=int, help=hardware.LANES_HELP)
    hardware.add_units(group)
    group.add_argument(
        "--ram", type=options.positive, metavar="KIB", help="default: 128, or what APP needs"
    )
    arties = [board.name for board in BOARDS.values() if board.family == "xc7"]
    group.add_argument("--board", choices=arties, help="simulate this board; needs --pty")
    group.add_argument("--pty", action="store_true", help="serve its UART on a pseudo-terminal")

    group = parser.add_argument_group("watching")
    group.add_argument("--flat-profile", action="store_true", help="list cycles by function")
    group.add_argument("--breakdown", action="store_true", help="list cycles by engine")
    group.add_argument(
        "--trace", type=file_path, metavar="FILE", help="write a VCD waveform and a view"
    )
    group.add_argument(
        "--window",
        type=_cycle_range,
        metavar="FIRST:LAST",
        help="the cycles to trace (default: {}:{})".format(*_DEFAULT_WINDOW),
    )
    group.add_argument(
        "--cycle-limit",
        type=options.positive,
        metavar="N",
        help=f"end the application after N cycles (default: {_DEFAULT_CYCLE_LIMIT:,})",
    )


@contextmanager
def _waveform(arguments: argparse.Namespace, config: SocConfig) -> Iterator[Window | None]:
    """The simulator writes to a temporary file, so that a failed run spoils no earlier one."""
    if not arguments.trace:
        yield None
        return
    window = Window(arguments.trace, *(arguments.window or _DEFAULT_WINDOW))
    if Output(window.file).is_stream or window.file.suffix != ".vcd":
        raise UsageError(f"--trace takes a file whose name ends in .vcd, not {window.file}")
    view = Output(waveform_view.view_path(window.file))
    sources = compiling.compiler_inputs(arguments.app, arguments.cflags)
    refuse_overlap([window.file, view.path], itertools.chain([STANDARD_STREAM], sources))
    refuse_read_only(window.file)
    target = window.file.resolve()
    with (
        writing(view),
        tempfile.TemporaryDirectory(prefix=STAGING_PREFIX, dir=target.parent) as folder,
    ):
        yield window._replace(file=Path(folder, "waveform"))
        Path(folder, "waveform").replace(target)
        view.data = waveform_view.view(window, coprocessor=config.coprocessor).encode(
            errors="surrogateescape"
        )
    print(f"To see the waveform: gtkwave {shlex.quote(str(view.path))}", file=sys.stderr)


def _default_profile(arguments: argparse.Namespace) -> str:
    return default_profile(*compiling.library_sets(arguments))


def _run_app(arguments: argparse.Namespace) -> int:
    streams = Streams(read_input, sys.stdout.buffer, sys.stderr.buffer)
    limit = arguments.cycle_limit or _DEFAULT_CYCLE_LIMIT
    with compiling.user_application(arguments.app, arguments, arguments.stack) as application:
        ram_bytes = arguments.ram * 1024 if arguments.ram else application.ram_bytes()
        config = hardware.soc_config(arguments, _default_profile(arguments), ram_bytes=ram_bytes)
        with _waveform(arguments, config) as window:
            outcome = run_application(
                application, config, streams, cycle_limit=limit, window=window
            )
            if window and outcome.cycles <= window.first:
                raise UsageError(
                    f"the application ended at cycle {outcome.cycles:,}, before --window"
                )
        if arguments.flat_profile:
            print(flat_profile(outcome), file=sys.stderr)
        if arguments.breakdown:
            print(engine_breakdown(outcome), file=sys.stderr)
        return exit_status(application, outcome)


def _serve_board(arguments: argparse.Namespace) -> None:
    # This is slow to import, and running an application does not need it.
    from ....sim.board.simulator import SimulatedBoard

    config = hardware.soc_config(arguments, _default_profile(arguments))
    if arguments.app:
        firmware = compiling.board_image_of(arguments.app, arguments, config.ram_bytes)
    else:
        firmware = board_image(edition=arguments.edition)
    with SimulatedBoard(BOARDS[arguments.board], config, firmware) as board:
        print(board.port, flush=True)
        client = "cat" if arguments.app else "r5soc bench --port"
        print(f"Try: {client} {board.port}    Ctrl-C ends this.", file=sys.stderr)
        fault = False
        leds = board.leds
        while True:
            if leds.fault != fault:
                fault = leds.fault
                print(f"The fault LED is {'on' if fault else 'off'}.", file=sys.stderr)
            leds = board.await_leds()


def run(arguments: argparse.Namespace) -> int | None:
    if bool(arguments.board) != arguments.pty:
        raise UsageError("--board and --pty go together")
    if not arguments.app and (not arguments.board or arguments.cflags or arguments.set):
        raise UsageError("name an application to run, as in: r5soc sim app.c")
    if arguments.window and not arguments.trace:
        raise UsageError("--window needs --trace")
    arguments.cpu = arguments.cpu or ("pipelined" if arguments.board else "stock")
    if not arguments.board:
        return _run_app(arguments)
    if given := [name for name in _NOT_FOR_A_BOARD if getattr(arguments, name)]:
        raise UsageError(f"--{given[0].replace('_', '-')} does not go with --board")
    return _serve_board(arguments)
