"""Estimates the area and logic delay of the whole Arty SoC and of each engine, with Yosys."""

import argparse
import json
from collections.abc import Mapping
from dataclasses import asdict

from ....boards.estimates import cyclone, soc, xc7
from ....boards.estimates.xc7 import A7_35T, Area, Estimate
from ....boards.flows import yowasp
from ....sim.core.simulator import core_verilog
from ....soc.standalone.framing import CORE_MODULE
from ...core import STANDALONE, core_config
from ...errors import UsageError
from ...sets import DEFAULT_SET, find_set
from ...shell.files import Output, writing
from ...shell.paths import STANDARD_OUTPUT, descriptor, file_path
from .. import hardware

_ROW = "{:<14}{:>8}{:>12}{:>8}{:>6}{:>11}"


def configure(parser: argparse.ArgumentParser) -> None:
    hardware.add_soc(parser, STANDALONE)
    core = parser.add_argument_group(f"with --profile {STANDALONE}")
    core.add_argument("--set", metavar="NAME", help=f"default: {DEFAULT_SET}")
    core.add_argument("--no-aes-gcm", action="store_true", help="leave it out of a CCA set's core")
    parser.add_argument("--json", type=file_path, metavar="FILE", help="write the figures here too")
    parser.add_argument(
        "--no-parts", action="store_true", help="skip the figures per engine: twice as fast"
    )
    parser.add_argument(
        "--route", action="store_true", help="also place and route the coprocessor on an ECP5"
    )


def _figures(estimate: Estimate) -> dict[str, object]:
    return {
        **asdict(estimate.area),
        "logic_delay_ns": estimate.logic_delay_ns,
        "critical_path": estimate.critical_path,
        "cells": estimate.cells,
    }


def _row(name: str, area: Area, delay: str = "") -> str:
    return _ROW.format(name, *(f"{count:,g}" for count in asdict(area).values()), delay).rstrip()


def _table(whole: Estimate, parts: Mapping[str, Estimate], title: str) -> list[str]:
    rows = {**parts, title: whole}
    lines = [
        _ROW.format("", "LUTs", "flip-flops", "BRAM36", "DSPs", "logic, ns"),
        *(_row(name, each.area, f"{each.logic_delay_ns:.2f}") for name, each in rows.items()),
        _row("A7-35T", A7_35T),
        "",
        f"It {'fits' if whole.area.fits(A7_35T) else 'does not fit'} the A7-35T.",
    ]
    if parts:
        lines.append("The parts are synthesized apart, so they do not add up exactly to the whole.")
    return [
        *lines,
        "Longest path in ns, without routing:",
        *(f"  {s}" for s in whole.critical_path),
    ]


def _core(arguments: argparse.Namespace) -> tuple[dict[str, object], list[str]]:
    if arguments.route or arguments.unit:
        raise UsageError(f"--route and --unit do not go with profile {STANDALONE}")
    params = find_set(arguments.set or DEFAULT_SET)
    config = core_config(params, arguments.lanes, aes_gcm=False if arguments.no_aes_gcm else None)
    path = core_verilog(config)
    files = {path.name: path.read_text()}
    whole, intel = xc7.estimate(files, CORE_MODULE), cyclone.estimate(files, CORE_MODULE)
    setup = {
        "profile": STANDALONE,
        "set": params.name,
        "lanes": config.lanes,
        "aes_gcm": config.aes_gcm,
    }
    cipher = ", AES-GCM" if config.aes_gcm else ""
    return {**_figures(whole), **setup, "cyclone_v": asdict(intel)}, [
        f"The core for {params.name}, {config.lanes} lanes{cipher}",
        *_table(whole, {}, "whole core"),
        f"On a Cyclone V: {intel}.",
        "An ALM holds up to two ALUTs, and Quartus and Yosys do not count alike.",
    ]


def _soc(arguments: argparse.Namespace) -> tuple[dict[str, object], list[str]]:
    if arguments.set or arguments.no_aes_gcm:
        raise UsageError(f"--set and --no-aes-gcm go with profile {STANDALONE} only")
    config = hardware.soc_config(arguments)
    if arguments.route and not config.coprocessor:
        raise UsageError(f"profile {config.profile} has no coprocessor to route")
    for_ecp5 = hardware.on_ecp5(config).coprocessor if arguments.route else None
    whole = soc.whole_soc(config)
    parts = {} if arguments.no_parts else soc.parts(config)
    lines = [
        f"Profile {config.profile}, {config.cpu} CPU, {config.ram_bytes // 1024} KiB of RAM",
        *_table(whole, parts, "whole SoC"),
    ]
    routed = None
    if for_ecp5:
        routed = soc.routed_coprocessor(for_ecp5)
        lanes = f" with {for_ecp5.lanes} lanes" if for_ecp5.lanes else ""
        lines.append(f"The coprocessor{lanes}, routed on an ECP5 of speed grade 6: {routed}")
    return {
        **_figures(whole),
        "fits_a7_35t": whole.area.fits(A7_35T),
        "cpu": config.cpu,
        "profile": config.profile,
        "lanes": config.coprocessor.lanes if config.coprocessor else 0,
        "ram_bytes": config.ram_bytes,
        "parts": {name: _figures(part) for name, part in parts.items()},
        "ecp5": routed and asdict(routed),
    }, lines


def run(arguments: argparse.Namespace) -> None:
    outputs = [Output(arguments.json)] if arguments.json else []
    with writing(*outputs):
        figures, lines = (_core if arguments.profile == STANDALONE else _soc)(arguments)
        figures |= {"tools": yowasp.versions()}
        for output in outputs:
            output.data = json.dumps(figures, indent=2).encode() + b"\n"
    if all(descriptor(output.path, STANDARD_OUTPUT) != STANDARD_OUTPUT for output in outputs):
        print(*lines, sep="\n")
