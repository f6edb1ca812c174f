"""Makes a bitstream with the firmware inside. Without a toolchain it writes the project folder,
which builds on any machine that has one."""

import argparse
import functools
import shlex
from pathlib import Path

from ....boards.catalog import BOARDS, DEFAULT_BOARD, MHZ, Board
from ....boards.clocks import FASTEST_MHZ, SLOWEST_MHZ, fastest_clock_mhz
from ....boards.firmware import board_image
from ....boards.flows.build import build, installed_toolchain
from ....boards.flows.project import TOOLCHAINS, export, toolchains_for
from ....boards.flows.toolchain import DEFAULT_SEED, Toolchain
from ...errors import UsageError
from ...shell.files import make_folder
from ...shell.paths import refuse_overlap
from .. import compiling, hardware, options

_NEVER_WRITTEN = (*compiling.SOURCE_SUFFIXES, ".h", ".inc", ".ld", ".elf", ".out", "")
"""The suffixes that no file of a project, or of its toolchain, has."""
_LARGEST_SEED = 2**31 - 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--board", choices=BOARDS, default=DEFAULT_BOARD.name, help="default: %(default)s"
    )
    hardware.add_soc(parser, default="fast, or full on the arty-a7-100")
    options.add_edition(parser)
    parser.add_argument(
        "--clock",
        type=int,
        metavar="MHZ",
        help="this clock or none (default: one that suits the board and toolchain, then a slower "
        "one if timing is missed)",
    )
    parser.add_argument("--toolchain", choices=TOOLCHAINS, help="default: the one installed")
    parser.add_argument(
        "--seed", type=int, metavar="N", help=f"for nextpnr's placement (default: {DEFAULT_SEED})"
    )
    parser.add_argument("--no-run", action="store_true", help="only write the project folder")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help=f"default: {hardware.PROJECTS}/BOARD"
    )
    group = parser.add_argument_group("your own firmware")
    group.add_argument(
        "--app",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="C files, or an ELF file, to run instead",
    )
    compiling.add_cflags(group)
    compiling.add_library_sets(group)


def _checked_clock(board: Board, mhz: int) -> int:
    if not SLOWEST_MHZ <= mhz <= FASTEST_MHZ:
        raise UsageError(f"--clock must be from {SLOWEST_MHZ} to {FASTEST_MHZ} MHz, not {mhz}")
    if (nearest := fastest_clock_mhz(board, mhz)) != mhz:
        raise UsageError(
            f"the PLL of the {board.name} cannot make {mhz} MHz. It can make {nearest}"
        )
    return mhz


def _checked_seed(toolchain: Toolchain, seed: int | None) -> int:
    if seed is None:
        return DEFAULT_SEED
    if not toolchain.takes_seed:
        raise UsageError(f"--seed is for the open toolchains, and {toolchain.name} takes none")
    if not 1 <= seed <= _LARGEST_SEED:
        raise UsageError(f"--seed must be from 1 to {_LARGEST_SEED}, not {seed}")
    return seed


def _protect_app(arguments: argparse.Namespace, folder: Path) -> None:
    """The toolchain chooses its own names, so any file that may be one of them counts."""
    sources = list(compiling.compiler_inputs(arguments.app, arguments.cflags))
    for path in folder.glob("*"):
        if path.suffix not in _NEVER_WRITTEN and path.is_file():
            refuse_overlap([path], sources)


def run(arguments: argparse.Namespace) -> None:
    board = BOARDS[arguments.board]
    toolchains = toolchains_for(board)
    toolchain = TOOLCHAINS.get(arguments.toolchain) or installed_toolchain(board)
    if toolchain and toolchain not in toolchains:
        names = " or ".join(each.name for each in toolchains)
        raise UsageError(f"the {board.name} is built with {names}, not {toolchain.name}")
    intended = toolchain or toolchains[0]
    seed = _checked_seed(intended, arguments.seed)
    chose_clock = arguments.clock is not None
    clock_mhz = (
        _checked_clock(board, arguments.clock) if chose_clock else intended.first_clock_mhz(board)
    )
    config = hardware.soc_config(arguments, board.profile, clock_hz=clock_mhz * MHZ)
    if config.profile == "full" and board is DEFAULT_BOARD:
        raise UsageError(f"profile full does not fit the {board.name}. Choose fast or mlkem")
    if board.family == "ecp5":
        config = hardware.on_ecp5(config)
    folder = arguments.output or hardware.PROJECTS / board.name
    if arguments.app:
        _protect_app(arguments, folder)
        firmware = compiling.board_image_of(arguments.app, arguments, config.ram_bytes)
    elif arguments.cflags or arguments.set:
        raise UsageError("--cflags and --set need --app")
    else:
        firmware = board_image(edition=arguments.edition)

    make_folder(folder)
    if toolchain and not arguments.no_run:
        say = functools.partial(print, flush=True)
        build(
            board,
            config,
            firmware,
            folder,
            toolchain,
            may_slow_down=not chose_clock,
            seed=seed,
            say=say,
        )
        return
    export(board, config, firmware, folder, seed=seed)
    if not arguments.no_run:
        print(f"No toolchain for the {board.name} is installed, so there is no bitstream yet.")
    print(f"Wrote the project to {folder}, for {clock_mhz} MHz.")
    print("To build it, here or on another machine, run:")
    too_slow = [t for t in toolchains if not chose_clock and t.first_clock_mhz(board) < clock_mhz]
    for each in toolchains:
        if each not in too_slow:
            print(f"  sh {shlex.quote(str(folder / each.script))}  # {each.source}")
    for each in too_slow:
        print(f"{each.name} needs a slower clock. For it, add --toolchain {each.name} --no-run.")
