"""A benchmark's results as SVG charts."""

import itertools
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from .. import area
from ..baselines import SYSTEMS, System, systems_of
from ..report import Report
from .svg import CHARACTER_WIDTH, MUTED, WIDTH, Drawing, LogScale, Series
from .tables import conditions, times

_PROFILE_COLOURS = {
    "fast": "#0b5cd5",
    "mlkem": "#56b4e9",
    "full": "#1b2a6b",
    "compact": "#009e73",
    "sneik": "#a23bc7",
    "keccak": "#e69f00",
    "plain": "#c4391d",
}
_QUOTED_SHAPES = ("diamond", "square", "down", "up", "left", "right")
_GUIDE_COLOUR = "#b6bdc6"
_PQSOC_CLOCK_HZ = 100e6

# In pixels.
_PLOT_TOP = 92
_ROW_HEIGHT = 30
_LINE_HEIGHT = 16

_LABEL_CHARACTERS = 34


class _Point(NamedTuple):
    set: str
    series: Series
    cycles: int


def _with_area(title: str, luts: int | None) -> str:
    return f"{title} ({luts:,} LUTs)" if luts else title


def _measured_series(row: Report) -> Series:
    profile, colour = row["profile"], _PROFILE_COLOURS[row["profile"]]
    if row["other_kem"]:
        return Series(f"other KEM, {profile}", colour, "square")
    return Series(_with_area(profile, row["luts"]), colour, "circle", ours=True)


def _quoted_series(system: System, shape: str) -> Series:
    return Series(_with_area(f"{system.title} *", system.luts), MUTED, shape, quoted=True)


def _points(report: Report, systems: Sequence[str]) -> list[_Point]:
    """The totals of the results, and of these quoted systems."""
    charted = [name for name in systems_of(report["edition"]) if SYSTEMS[name].in_chart]
    shapes = dict(zip(charted, itertools.cycle(_QUOTED_SHAPES)))
    measured = [(row, _measured_series(row)) for row in report["results"]]
    quoted = [
        (row, _quoted_series(system, shapes[name]))
        for name, system in SYSTEMS.items()
        for row in report["quoted"]
        if row["system"] == name and name in systems and system.in_chart
    ]
    return [_Point(row["set"], series, row["total"]) for row, series in measured + quoted]


def _label(name: str) -> str:
    return name if len(name) <= _LABEL_CHARACTERS else name[: _LABEL_CHARACTERS - 1] + "…"


def _labels_width(names: Sequence[str]) -> float:
    return 24 + CHARACTER_WIDTH * max(len(_label(name)) for name in names)


def _footnote(report: Report, points: Sequence[_Point]) -> list[str]:
    text = f"{conditions(report)}."
    if any(row["luts"] for row in report["results"]):
        text += f" LUTs are {area.SOURCE}."
    if any(point.series.quoted for point in points):
        text += " * Quoted, not measured in this run."
    if "pqsoc" in report["sources"]:
        text += " PQSoC's LUTs are Vivado's count."
    return textwrap.wrap(text, int(WIDTH / CHARACTER_WIDTH))


def _drawing(title: str, report: Report, points: Sequence[_Point], bottom: float) -> Drawing:
    """An empty chart, with its title, legend and footnote. Its plot will end at `bottom`."""
    footnote = _footnote(report, points)
    drawing = Drawing(title, bottom + 60 + _LINE_HEIGHT * len(footnote))
    series = dict.fromkeys(point.series for point in points)
    drawing.legend(48, [each for each in series if each.ours])
    drawing.legend(68, [each for each in series if not each.ours])
    for number, line in enumerate(footnote):
        drawing.text(16, bottom + 58 + _LINE_HEIGHT * number, line, fill=MUTED)
    return drawing


def cycles_chart(report: Report) -> str:
    points = _points(report, list(SYSTEMS))
    names = list(dict.fromkeys(row["set"] for row in report["results"]))
    bottom = _PLOT_TOP + _ROW_HEIGHT * len(names)
    title = "Cycles for key generation, encapsulation and decapsulation together"
    drawing = _drawing(title, report, points, bottom)
    left = _labels_width(names)
    scale = LogScale([point.cycles for point in points], left + 70, WIDTH - 100, margin=1.15)
    drawing.x_axis(scale, _PLOT_TOP, bottom, "cycles, on a logarithmic scale; fewer is better")

    for number, name in enumerate(names):
        y = _PLOT_TOP + _ROW_HEIGHT * (number + 0.5)
        own = [point for point in points if point.set == name]
        best = min((row for row in report["results"] if row["set"] == name), key=_total)
        drawing.text(16, y, _label(name))
        first = scale(min(point.cycles for point in own))
        last = scale(max(point.cycles for point in own))
        drawing.line(first, y, last, y, _GUIDE_COLOUR)
        if scale(best["total"]) == first:
            colour = _PROFILE_COLOURS[best["profile"]]
            drawing.text(first - 10, y, f"{best['total']:,}", "end", fill=colour)
        for point in own:
            tooltip = f"{name}, {point.series.title}: {point.cycles:,} cycles"
            drawing.mark(scale(point.cycles), y, point.series, tooltip)
        if ratio := times(best["speed_up_over"].get("pqsoc")):
            drawing.text(WIDTH - 16, y, ratio, "end", font_weight=600)
    if any("pqsoc" in row["speed_up_over"] for row in report["results"]):
        drawing.text(WIDTH - 16, _PLOT_TOP - 4, "over PQSoC", "end", fill=MUTED)
    return str(drawing)


def _total(row: Report) -> int:
    return row["total"]


def _spread(places: Sequence[float], top: float, bottom: float) -> list[float]:
    """Moves labels, given from the top down, until each has a line between `top` and `bottom`."""
    places = list(places)
    above, below = top, bottom
    for index in range(len(places)):  # Push each one down, clear of the one above it.
        above = places[index] = max(places[index], above + _LINE_HEIGHT)
    for index in reversed(range(len(places))):  # Push back up those that passed the bottom.
        below = places[index] = min(places[index], below - _LINE_HEIGHT)
    return places


def wire_chart(report: Report) -> str:
    """Size against time. Of the quoted systems it shows PQSoC alone, whose clock is known."""
    points = _points(report, ["pqsoc"])
    wire = {row["set"]: row["wire_bytes"] for row in report["results"]}
    names = sorted(wire, key=lambda name: -wire[name])
    labels = [f"{_label(name)}  {wire[name]:,} B" for name in names]
    bottom = _PLOT_TOP + max(160, 2 * _LINE_HEIGHT * (len(names) + 1))
    title = "Bytes on the wire (public key and ciphertext) against time for one exchange"
    drawing = _drawing(title, report, points, bottom)

    def microseconds(point: _Point) -> float:
        return point.cycles * 1e6 / (_PQSOC_CLOCK_HZ if point.series.quoted else report["clock_hz"])

    left = _labels_width(names) + 70
    x = LogScale([*map(microseconds, points)], left + 40, WIDTH - 30, margin=1.3)
    y = LogScale([*wire.values()], bottom, _PLOT_TOP, margin=1.1)
    clock = f"{report['clock_hz'] / 1e6:g} MHz"
    if report["simulated"]:
        clock = f"a nominal {clock}"
    caption = f"microseconds at {clock}; both scales are logarithmic"
    drawing.x_axis(x, _PLOT_TOP, bottom, caption)
    places = _spread(
        [y(wire[name]) for name in names], _PLOT_TOP - _LINE_HEIGHT, bottom + _LINE_HEIGHT
    )
    for name, label, place in zip(names, labels, places, strict=True):
        drawing.text(left, place, label, "end")
        drawing.line(left + 4, place, x.start, y(wire[name]), _GUIDE_COLOUR)
        drawing.line(x.start, y(wire[name]), x.end, y(wire[name]))
    for point in points:
        time = microseconds(point)
        tooltip = f"{point.set}, {point.series.title}: {wire[point.set]:,} bytes, {time:,.0f} µs"
        drawing.mark(x(time), y(wire[point.set]), point.series, tooltip)
    return str(drawing)
