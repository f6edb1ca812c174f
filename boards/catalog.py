"""The supported boards. Importing this does not import LiteX."""

from dataclasses import dataclass

MHZ = 1_000_000
BAUD_RATE = 2_000_000
BREAK_BAUD_RATE = 19_200
"""A zero byte at this rate is a serial break to a board, whatever its clock."""
NAME = "r5soc"
"""The name of the top module, and of a project's files before their suffixes."""
BITSTREAM = f"{NAME}.bit"
NOISE_MODULE = "r5_noise"
ECP5_MOST_LANES = 256
"""More lanes use DSPs, and would need more multipliers than an LFE5U-85F has."""


@dataclass(frozen=True, kw_only=True)
class Board:
    name: str
    family: str
    variant: str
    """As litex-boards names it."""
    part: str
    """As the open toolchains name it."""
    idcode: int
    loader_name: str
    """As openFPGALoader names it."""
    clock_mhz: int
    """Where a build starts, unless its toolchain is known to be slower."""
    profile: str = "fast"
    """What it is built with, unless told otherwise."""


BOARDS = {
    board.name: board
    for board in (
        Board(
            name="arty-a7-35",
            family="xc7",
            variant="a7-35",
            part="xc7a35tcsg324-1",
            idcode=0x0362_D093,
            loader_name="arty_a7_35t",
            clock_mhz=100,
        ),
        Board(
            name="arty-a7-100",
            family="xc7",
            variant="a7-100",
            part="xc7a100tcsg324-1",
            idcode=0x0363_1093,
            loader_name="arty_a7_100t",
            clock_mhz=100,
            profile="full",
        ),
        Board(
            name="ulx3s-85f",
            family="ecp5",
            variant="LFE5U-85F",
            part="LFE5U-85F",
            idcode=0x4111_3043,
            loader_name="ulx3s",
            clock_mhz=50,
        ),
    )
}
DEFAULT_BOARD = BOARDS["arty-a7-35"]
