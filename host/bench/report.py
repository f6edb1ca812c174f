"""A benchmark's results as data: the JSON document, and CSV."""

import csv
import io
import json
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from ...soc.software import firmware
from ...soc.software.compiler import SOC_COMPILER, TARGET_FLAGS
from ...soc.tools import tool_version
from . import area, baselines
from .measure import Measurement
from .reference import MESSAGE

Report = dict[str, Any]

_CSV_COLUMNS = (
    *("set", "profile", "keygen", "encaps", "decaps", "total", "encrypt", "decrypt"),
    *("stack_bytes", "cpu", "lanes", "luts", "gateware", "luts_source", "simulated"),
)


def _result(measurement: Measurement, peers: Sequence[Measurement]) -> Report:
    """One row of the report, with its speed-ups over `peers` and over the quoted systems."""
    params = measurement.params
    name = params.name
    totals = {peer.profile: peer.total for peer in peers if peer.params is params}
    others = {profile: totals.get(profile) for profile in ("plain", "keccak")}
    others |= {
        system: baselines.total(system, name) for system in baselines.systems_of(params.edition)
    }
    return {
        "set": name,
        "other_kem": False,
        "profile": measurement.profile,
        **measurement.cycles,
        "total": measurement.total,
        "stack_bytes": max(measurement.stack_bytes.values()),
        "wire_bytes": params.pk_bytes + params.ct_bytes,
        "cpu": measurement.device.cpu,
        "lanes": measurement.lanes,
        **area.area_fields(measurement.design),
        "gateware": measurement.device.profile,
        "ram_bytes": measurement.device.ram_bytes,
        "speed_up_over": {
            other: round(total / measurement.total, 3) for other, total in others.items() if total
        },
        "breakdown": measurement.breakdown,
    }


def _build_facts(first: Measurement) -> Report:
    """The compiler, flags and code sizes. A board does not tell them, so only simulations do."""
    alone = firmware.accelerated_kem(first.params).code_bytes if first.params.engines else None
    return {
        "compiler": tool_version(SOC_COMPILER.command),
        "flags": " ".join([*TARGET_FLAGS, *firmware.LIBRARY_FLAGS]),
        "footprint": {
            "image_bytes": firmware.device_firmware(first.params.edition).code_bytes,
            "single_set": first.params.name,
            "single_set_bytes": alone,
        },
    }


def make_report(measurements: Sequence[Measurement], *, seed: str) -> Report:
    first = measurements[0]
    names = {measurement.params.name for measurement in measurements}
    quoted = [
        {"system": system, "set": name, **cycles, "total": sum(cycles.values())}
        for (system, name), cycles in baselines.CYCLES.items()
        if name in names and system in baselines.systems_of(first.params.edition)
    ]
    return {
        "version": version("r5soc"),
        "edition": first.params.edition,
        "simulated": first.simulated,
        "board": not first.design,
        "cpu": first.device.cpu,
        "clock_hz": first.device.clock_hz,
        "lanes": {measurement.profile: measurement.lanes for measurement in measurements},
        **(
            _build_facts(first)
            if first.design
            else dict.fromkeys(["compiler", "flags", "footprint"])
        ),
        "seeds": [seed],
        "message_bytes": len(MESSAGE),
        "results": [_result(measurement, measurements) for measurement in measurements],
        "quoted": quoted,
        "sources": {row["system"]: baselines.SYSTEMS[row["system"]].source for row in quoted},
    }


def _as_cell(name: str) -> str:
    """A leading apostrophe keeps a spreadsheet from taking a name such as `=x` for a formula."""
    return name if name[:1].isalnum() else f"'{name}"


def as_csv(report: Report) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _CSV_COLUMNS, extrasaction="ignore")
    writer.writeheader()
    for row in report["results"]:
        simulated = json.dumps(report["simulated"])
        writer.writerow(row | {"set": _as_cell(row["set"]), "simulated": simulated})
    return text.getvalue()
