"""Constant tables made of gates."""

from collections.abc import Sequence

from amaranth import Module, Value
from amaranth.hdl import ValueLike
from amaranth.lib import memory

# Each tool has its own words for "not in block RAM". Yosys reads the first and looks no further,
# Vivado reads the second, and Quartus the third.
_IN_GATES = {"rom_block": "logic", "rom_style": "distributed", "romstyle": "logic"}


def look_up(m: Module, table: Sequence[int], index: ValueLike, *, bits: int) -> Value:
    """The entry at `index`, in the same cycle. No secret index reaches a memory's address."""
    rom = memory.Memory(shape=bits, depth=len(table), init=table, attrs=_IN_GATES)
    m.submodules += rom
    port = rom.read_port(domain="comb")
    m.d.comb += port.addr.eq(index)
    return port.data
