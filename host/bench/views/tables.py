"""A benchmark's results as tables, and those as text."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tabulate import tabulate

from .. import area
from ..baselines import OPERATIONS, SYSTEMS, total
from ..report import Report

LABELS = ("set", "system", "profile", "operation")
"""The columns that hold names, and so are aligned to the left."""

_WIDTH = 100


class Table(NamedTuple):
    title: str
    rows: Sequence[Report]


def columns(rows: Sequence[Report]) -> list[str]:
    """The names of the columns that have a value in some row."""
    return [name for name in rows[0] if any(row.get(name) for row in rows)]


def cell(value: int | str | None) -> str:
    return f"{value:,}" if isinstance(value, int) else value or ""


def table(title: str, rows: Sequence[Report]) -> str:
    """The table as text, which is empty if there are no rows."""
    if not rows:
        return ""
    names = columns(rows)
    cells = [[cell(row.get(name)) for name in names] for row in rows]
    alignment = ["left" if name in LABELS else "right" for name in names]
    return f"{title}\n\n" + tabulate(cells, names, colalign=alignment, disable_numparse=True)


def notes(paragraphs: Iterable[str]) -> str:
    return "\n".join(textwrap.fill(text, _WIDTH, subsequent_indent="  ") for text in paragraphs)


def _cycle_rows(report: Report) -> Iterator[Report]:
    published = [row for row in report["quoted"] if SYSTEMS[row["system"]].in_cycle_table]
    for name in dict.fromkeys(row["set"] for row in report["results"]):
        for row in [*report["results"], *published]:
            if row["set"] == name:
                system = row.get("profile") or f"{SYSTEMS[row['system']].title} *"
                cycles = {column: row[column] for column in (*OPERATIONS, "total")}
                yield {"set": name, "system": system, **cycles, "stack": row.get("stack_bytes")}


def times(ratio: float | None) -> str | None:
    return f"{ratio:.{1 if ratio >= 10 else 2}f}×" if ratio else None


def _speed_up_rows(report: Report) -> Iterator[Report]:
    for row in report["results"]:
        profile, over = row["profile"], row["speed_up_over"]
        pqsoc, pqsoc_plain = total("pqsoc", row["set"]), total("pqsoc-plain", row["set"])
        pqsocs_own = pqsoc_plain / pqsoc if row["lanes"] and pqsoc and pqsoc_plain else None
        ratios = {
            "over plain": over.get("plain") if profile != "plain" else None,
            "over keccak": over.get("keccak") if row["lanes"] else None,
            "PQSoC's own *": pqsocs_own,
        }
        for system in (name for name in report["sources"] if name != "pqsoc-plain"):
            ratios[f"over {SYSTEMS[system].title} *"] = over.get(system)
        shown = {column: times(ratio) for column, ratio in ratios.items()}
        if any(shown.values()):
            yield {"set": row["set"], "profile": profile, "LUTs": row["luts"], **shown}


def _encryption_rows(report: Report) -> Iterator[Report]:
    for row in report["results"]:
        if "encrypt" in row:
            cycles = {column: row[column] for column in ("set", "profile", "encrypt", "decrypt")}
            yield cycles | {"encrypt - encaps": row["encrypt"] - row["encaps"]}


def _breakdown_rows(report: Report) -> Iterator[Report]:
    for row in report["results"]:
        for operation, parts in row["breakdown"].items():
            labels = {"set": row["set"], "profile": row["profile"], "operation": operation}
            yield labels | {"cycles": row[operation]} | parts


def conditions(report: Report) -> str:
    if report["simulated"]:
        where = "On a simulated board" if report["board"] else "Simulated"
    else:
        where = f"On a board at {report['clock_hz'] / 1e6:g} MHz"
    lanes = "".join(f", {n} lanes in {profile}" for profile, n in report["lanes"].items() if n)
    return f"{where}: edition {report['edition']}, {report['cpu']} CPU{lanes}, cold caches"


def method(report: Report) -> Iterator[str]:
    yield (
        f"{conditions(report)}, one run with --seed {report['seeds'][0]}. Every output of the "
        "library was checked. Stack is in bytes."
    )
    if any(row["luts"] for row in report["results"]):
        yield f"LUTs are {area.SOURCE}. `r5soc synth` makes it anew."
    elif not report["board"] and report["cpu"] != area.CPU:
        yield f"LUTs are recorded for --cpu {area.CPU} only. `r5soc synth` gives any design's."
    if footprint := report["footprint"]:
        yield f"Compiler: {report['compiler']}, {report['flags']}."
        sizes = f"{footprint['image_bytes']:,} bytes in the image with everything"
        if alone := footprint["single_set_bytes"]:
            sizes += f", {alone:,} in an accelerated KEM for {footprint['single_set']} alone"
        yield f"Code and constants: {sizes}."
    if other := report.get("other_kem"):
        hashing = ", hashing through this library" if other["fips202"] else ""
        yield f"{other['name']}: compiled with {other['flags']}{hashing}. Its two secrets agreed."
    for system, source in report["sources"].items():
        yield f"* {SYSTEMS[system].title}, quoted: {source}."


def figures(report: Report) -> list[Table]:
    return [
        Table("Cycles", [*_cycle_rows(report)]),
        Table("Speed-up of the total. PQSoC's own is over its plain C.", [*_speed_up_rows(report)]),
        Table(f"Cycles for a {report['message_bytes']}-byte message", [*_encryption_rows(report)]),
    ]


def breakdown_table(report: Report) -> Table:
    title = "Where the cycles go. cpu and coprocessor add up; the coprocessor's engines overlap."
    return Table(title, [*_breakdown_rows(report)])


def as_text(report: Report, *, breakdown: bool) -> str:
    shown = figures(report)
    if breakdown:
        shown.append(breakdown_table(report))
    return "\n\n".join(filter(None, [*(table(*each) for each in shown), notes(method(report))]))
