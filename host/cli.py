"""The `r5soc` command. Only the chosen command's module is imported, so that it starts fast."""

import argparse
import contextlib
import importlib
import logging
import signal
import sys
from collections.abc import Iterator, Sequence

from ..soc.tools import BuildError
from .errors import Error, UsageError
from .shell import process

COMMANDS = {
    "keys": {
        "sets": "list the parameter sets",
        "keygen": "make a key pair",
        "key": "describe a key, or convert it between text and raw bytes",
        "encaps": "make a shared secret and its ciphertext",
        "decaps": "recover a shared secret",
        "encrypt": "encrypt a file to a public key",
        "decrypt": "decrypt a file",
        "check": "test a public key or ciphertext for being malformed",
    },
    "measure": {
        "bench": "count cycles, beside published figures",
        "kat": "check the device against known answers",
        "leakcheck": "check that no secret changes cycles or addresses",
        "synth": "estimate area and logic delay",
    },
    "board": {
        "build": "make a board's bitstream, or a project for it",
        "load": "load a bitstream into a board, until it is switched off",
        "flash": "write a bitstream to the flash that a board boots from",
        "run": "run your own application on a board, with no new bitstream",
        "noise": "dump raw samples of a board's noise source",
        "doctor": "list the tools found and missing, or check that a board works",
    },
    "develop": {
        "sim": "run your own application, or a whole board, in the simulator",
        "export": "write the library or the coprocessor for your own project",
        "disassemble": "print a coprocessor program",
        "core": "write the stand-alone core as Verilog",
    },
}
"""Each command is a module, in the folder of host/commands that it is listed under."""


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="r5soc", description="Round5 and ML-KEM on a RISC-V SoC, in a simulator or on a board."
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for folder, summaries in COMMANDS.items():
        for name, summary in summaries.items():
            command = commands.add_parser(name, help=summary)
            if argv and argv[0] == name:
                module = importlib.import_module(f".commands.{folder}.{name}", __package__)
                command.description = module.__doc__
                command.set_defaults(run=module.run)
                module.configure(command)
    return parser.parse_args([*_joining_cflags(argv)])


def _joining_cflags(argv: Sequence[str]) -> Iterator[str]:
    """Turns `--cflags -O3` into `--cflags=-O3`, or argparse would take -O3 for an option."""
    words = iter(argv)
    for word in words:
        yield f"--cflags={next(words, '')}" if word == "--cflags" else word


@contextlib.contextmanager
def _showing_log() -> Iterator[None]:
    log, handler = logging.getLogger("r5soc"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.propagate = False
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.propagate = True


def _run(argv: Sequence[str]) -> int:
    try:
        arguments = _parse(argv)
        with _showing_log():
            return arguments.run(arguments) or 0
    finally:
        process.flush_streams()


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0 for success, 1 for a failed check or operation, and 2 for wrong usage.

    `sim` and `run` pass on their application's status.
    """
    if argv is None:  # Run from a shell, so no calling Python code is lost by a restart.
        process.restart_in_utf8_mode()
    process.prepare_streams()
    try:
        with process.unwinding_on_signals():
            return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt as stop:
        return 128 + (stop.number if isinstance(stop, process.Terminated) else signal.SIGINT)
    except BrokenPipeError:  # The reader has left, as `head` does.
        return 128 + signal.SIGPIPE
    except (Error, BuildError, OSError) as error:
        path = getattr(error, "filename", None)
        message = f"{path}: {error.strerror}" if path and isinstance(error, OSError) else error
        with contextlib.suppress(OSError):
            print(f"r5soc: {message}", file=sys.stderr)
        process.flush_streams()
        return 2 if isinstance(error, UsageError) else 1
