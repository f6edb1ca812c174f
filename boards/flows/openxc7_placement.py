"""Guides nextpnr-xilinx's placer, by constraints in the netlist. The logic stays as it is.

    python3 openxc7_placement.py NETLIST.json

That placer does not see congestion, and without these two the larger profiles often do not route:
- It keeps a flip-flop beside a LUT that drives it, but not beside a carry chain. The multiplier
  has thousands of those.
- It packs Keccak as tightly as any logic, which leaves too few wires for its rotations.

This file is copied into a project folder, so it imports nothing of r5soc and suits any Python 3.
"""

from __future__ import annotations

import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Cell = dict[str, Any]

# The router makes a LUT a part of the chain only if it leaves an input for the chain's other one.
_SMALL_LUTS = ("LUT2", "LUT3", "LUT4")
# From a LUT to these, in the router's numbering of a tile's cells.
_ITS_FLIP_FLOP, _THE_NEXT_LUT = 2, 16


def _tie(cells: dict[str, Cell], lut: str, other: str, distance: int) -> None:
    offsets = {"CONSTR_X": 0, "CONSTR_Y": 0, "CONSTR_Z": distance}
    cells[lut]["attributes"]["CONSTR_CHILDREN"] = other
    cells[other]["attributes"]["CONSTR_PARENT"] = lut
    cells[other]["attributes"].update({name: f"{value:032b}" for name, value in offsets.items()})


def keep_sums_together(module: dict[str, Any]) -> int:
    """Ties each flip-flop to the LUT of its bit in the chain. Returns how many there were."""
    cells: dict[str, Cell] = module["cells"]
    readers, drivers = defaultdict(list), {}
    for name, cell in cells.items():
        for port, bits in cell["connections"].items():
            for bit in bits:
                if cell["port_directions"][port] == "output":
                    drivers[bit] = name
                else:
                    readers[bit].append((name, port))

    def lut_and_flip_flop(select: int, total: int) -> tuple[str, str] | None:
        if select not in drivers or len(readers[select]) != 1 or len(readers[total]) != 1:
            return None
        lut, (reader, port) = drivers[select], readers[total][0]
        fits = cells[lut]["type"] in _SMALL_LUTS and (cells[reader]["type"], port) == ("FDRE", "D")
        return (lut, reader) if fits else None

    tied = 0
    for carry in (cell["connections"] for cell in cells.values() if cell["type"] == "CARRY4"):
        # A chain's carry-in takes the pin by which the router would reach its first flip-flop.
        first = 0 if carry["CI"][0] in drivers else 1
        pairs = list(filter(None, map(lut_and_flip_flop, carry["S"][first:], carry["O"][first:])))
        ports = (cells[flip_flop]["connections"] for _, flip_flop in pairs)
        # The flip-flops of a slice share these.
        if len({(*each["C"], *each["CE"], *each["R"]) for each in ports}) != 1:
            continue
        for lut, flip_flop in pairs:
            _tie(cells, lut, flip_flop, _ITS_FLIP_FLOP)
        tied += len(pairs)
    return tied


def thin_out_keccak(module: dict[str, Any]) -> int:
    """Puts an unconnected LUT beside each of theta's. Returns how many there were."""
    cells: dict[str, Cell] = module["cells"]
    nets = (net for name, net in module["netnames"].items() if re.search(r"\.theta\d+$", name))
    theta = {bit for net in nets for bit in net["bits"]}
    luts = [
        name
        for name, cell in cells.items()
        if cell["type"].startswith("LUT") and cell["connections"]["O"][0] in theta
    ]
    for number, lut in enumerate(luts):
        empty = {key: {} for key in ("attributes", "connections", "port_directions")}
        cells[f"gap{number}"] = {"type": "LUT1", "parameters": {"INIT": "00"}, **empty}
        _tie(cells, lut, f"gap{number}", _THE_NEXT_LUT)
    return len(luts)


def main(path: str) -> None:
    netlist = json.loads(Path(path).read_text())
    (top,) = (each for each in netlist["modules"].values() if "top" in each["attributes"])
    print(f"Kept {keep_sums_together(top)} flip-flops with their adders.")
    print(f"Left {thin_out_keccak(top)} gaps in Keccak.")
    Path(path).write_text(json.dumps(netlist))


if __name__ == "__main__":
    main(*sys.argv[1:])
