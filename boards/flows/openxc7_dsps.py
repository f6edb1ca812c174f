"""Fits the DSPs to nextpnr-xilinx, in the netlist that Yosys writes for it.

    python3 openxc7_dsps.py SYNTHESIZED.json FITTED.json

- A tile has two DSPs, and the router uses the upper one only at the end of a cascade. Yosys makes
  no cascade of a row of DSPs that begins with an addition, as the multiplier's do. So where one
  DSP's output P goes only to the input C of the next, this moves it to their dedicated wires.
- In a DSP with no register, Yosys ties two unused cascade inputs to zero. The router cannot reach
  those, so they are left open.
- Yosys leaves the register of a product's upper bits outside the DSP. The placer does not see that
  path and may make it very long, so the register is moved inside.

This file is copied into a project folder, so it imports nothing of r5soc and suits any Python 3.
"""

from __future__ import annotations

import itertools
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

Cell = dict[str, Any]

_WIDTH = 48
# Bits 4 to 6 of OPMODE choose what is added to the product.
_ADDS_C, _ADDS_CASCADE = ["1", "1", "0"], ["1", "0", "0"]


def _readers(module: dict[str, Any]) -> Counter[int]:
    """How many ports read each net."""
    inputs = [port["bits"] for port in module["ports"].values()]
    for cell in module["cells"].values():
        ports = cell["connections"].items()
        inputs += [bits for name, bits in ports if cell["port_directions"][name] != "output"]
    return Counter(bit for bits in inputs for bit in set(bits))


def _can_follow(first: Cell, second: Cell, readers: Counter[int]) -> bool:
    """The cascade is whole where C may be a sign extension, so no result may depend on that."""
    output, ports = first["connections"]["P"], second["connections"]
    passed = sum(ports["C"][bit] == output[bit] for bit in range(_WIDTH))
    return (
        ports["OPMODE"][4:] == _ADDS_C
        and "1" not in second["parameters"].get("CREG", "1")
        and ports["C"][:passed] == output[:passed]
        and [readers[bit] for bit in output] == [1] * passed + [0] * (_WIDTH - passed)
        and not any(readers[bit] for bit in ports["P"][passed:])
        and "PCOUT" not in first["connections"]
    )


def pair_dsps(module: dict[str, Any]) -> int:
    """Returns the number of pairs."""
    dsps = [cell for cell in module["cells"].values() if cell["type"] == "DSP48E1"]
    readers = _readers(module)
    takers = {dsp["connections"]["C"][0]: dsp for dsp in dsps if "C" in dsp["connections"]}
    followers = {}
    for dsp in dsps:
        taker = takers.get(dsp["connections"]["P"][0])
        if taker and _can_follow(dsp, taker, readers):
            followers[id(dsp)] = taker

    nets = (bit for net in module["netnames"].values() for bit in net["bits"])
    new_nets = itertools.count(1 + max(bit for bit in nets if isinstance(bit, int)))
    is_follower, pairs = {id(dsp) for dsp in followers.values()}, 0
    for first in (dsp for dsp in dsps if id(dsp) not in is_follower):
        while first and (second := followers.get(id(first))):
            cascade = list(itertools.islice(new_nets, _WIDTH))
            first["connections"]["PCOUT"], first["port_directions"]["PCOUT"] = cascade, "output"
            second["connections"].update(PCIN=cascade, C=["0"] * _WIDTH)
            second["connections"]["OPMODE"][4:] = _ADDS_CASCADE
            first, pairs = followers.get(id(second)), pairs + 1
    return pairs


def move_registers_inside(module: dict[str, Any]) -> int:
    """Returns the number of DSPs that have got an output register."""
    cells, readers, moved = module["cells"], _readers(module), 0
    flip_flops = {
        cell["connections"]["D"][0]: name for name, cell in cells.items() if cell["type"] == "FDRE"
    }
    for dsp in [cell for cell in cells.values() if cell["type"] == "DSP48E1"]:
        ports = dsp["connections"]
        used = [bit for bit in ports["P"] if readers[bit]]
        if "1" in dsp["parameters"]["PREG"] or any(readers[bit] for bit in ports.get("PCOUT", ())):
            continue
        if not all(readers[bit] == 1 and bit in flip_flops for bit in used):
            continue
        registers = {bit: cells[flip_flops[bit]]["connections"] for bit in used}
        controls = {(*each["C"], *each["CE"], *each["R"]) for each in registers.values()}
        if len(controls) != 1:
            continue
        ((clock, enable, reset),) = controls
        if isinstance(ports.get("CLK", ["0"])[0], int) and ports["CLK"] != [clock]:
            continue
        outputs = [registers[bit]["Q"][0] if bit in registers else bit for bit in ports["P"]]
        ports.update(P=outputs, CLK=[clock], CEP=[enable], RSTP=[reset])
        dsp["port_directions"].update(CLK="input", CEP="input", RSTP="input")
        dsp["parameters"]["PREG"] = f"{1:032b}"
        for bit in used:
            del cells[flip_flops[bit]]
        moved += 1
    return moved


def open_unused_cascade_inputs(module: dict[str, Any]) -> None:
    for cell in module["cells"].values():
        for port in "CARRYCASCIN", "MULTSIGNIN":
            if cell["connections"].get(port) == ["0"]:
                del cell["connections"][port], cell["port_directions"][port]


def main(synthesized: str, fitted: str) -> None:
    netlist = json.loads(Path(synthesized).read_text())
    (top,) = (each for each in netlist["modules"].values() if "top" in each["attributes"])
    open_unused_cascade_inputs(top)
    print(f"Moved the registers of {move_registers_inside(top)} DSPs inside them.")
    print(f"Joined {pair_dsps(top)} pairs of DSPs.")
    Path(fitted).write_text(json.dumps(netlist))


if __name__ == "__main__":
    main(*sys.argv[1:])
