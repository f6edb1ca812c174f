"""Writes the stand-alone core for one ring set as one Verilog file."""

import argparse

from ....sim.core.simulator import core_verilog
from ....soc.standalone.framing import DEFAULT_LANES, DEFAULT_MESSAGE_BYTES
from ...core import core_config
from ...sets import find_set
from ...shell.files import Output, writing
from ...shell.paths import file_path
from .. import options
from ..hardware import LANES_HELP


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_set(parser)
    parser.add_argument(
        "--lanes", type=int, default=DEFAULT_LANES, help=f"{LANES_HELP} (default: %(default)s)"
    )
    parser.add_argument(
        "--aes-gcm", action="store_true", help="add encryption and decryption, for a CCA set"
    )
    parser.add_argument(
        "--max-message",
        type=int,
        default=DEFAULT_MESSAGE_BYTES,
        metavar="BYTES",
        help="the longest message, which the core holds whole (default: %(default)s)",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=file_path,
        required=True,
        metavar="FILE",
        help="or - for standard output",
    )


def run(arguments: argparse.Namespace) -> None:
    config = core_config(
        find_set(arguments.set),
        arguments.lanes,
        aes_gcm=arguments.aes_gcm,
        max_message_bytes=arguments.max_message,
    )
    output = Output(arguments.output)
    with writing(output):
        output.data = core_verilog(config).read_bytes()
