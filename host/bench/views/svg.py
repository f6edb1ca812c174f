"""Drawing charts with logarithmic axes. ElementTree escapes labels, so none can become markup."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

WIDTH = 900
INK, MUTED, GRID = "#1f2328", "#59636e", "#dfe3e8"
CHARACTER_WIDTH = 7.2
"""A generous width for a character of the 12-pixel font, used to make room for labels."""

_SHAPES = {
    "circle": "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    "diamond": "M0-6.5L6.5 0L0 6.5L-6.5 0Z",
    "square": "M-4.5-4.5h9v9h-9Z",
    "up": "M0-6L5.5 4.5H-5.5Z",
    "down": "M0 6L5.5-4.5H-5.5Z",
    "left": "M-6 0L4.5 5.5V-5.5Z",
    "right": "M6 0L-4.5 5.5V-5.5Z",
}


class Series(NamedTuple):
    """How one system's points are drawn. Those of a `quoted` system are hollow.

    Our own profiles fill the legend's first line, and the systems compared with them its second.
    """

    title: str
    colour: str
    shape: str
    ours: bool = False
    quoted: bool = False


class LogScale:
    """Maps the values, with `margin` as a factor to spare at each end, onto start..end."""

    def __init__(self, values: Sequence[float], start: float, end: float, margin: float) -> None:
        self.low, self.high = min(values) / margin, max(values) * margin
        self.start, self.end = start, end

    def __call__(self, value: float) -> float:
        share = math.log(value / self.low) / math.log(self.high / self.low)
        return self.start + share * (self.end - self.start)

    def ticks(self) -> Iterator[float]:
        """Round values on the axis. The wider its span, the fewer there are in a decade."""
        span = self.high / self.low
        if span > 300:
            steps = (1,)
        elif span > 8:
            steps = (1, 2, 5)
        else:
            steps = (1, 1.5, 2, 3, 4, 5, 6, 8)
        for power in range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high))):
            values = (step * 10**power for step in steps)
            yield from (value for value in values if self.low <= value <= self.high)


class Drawing:
    def __init__(self, title: str, height: float) -> None:
        self._root = ElementTree.Element(
            "svg",
            {"font-family": "system-ui, sans-serif", "font-size": "12", "role": "img"},
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {WIDTH} {height:g}",
        )
        self._add("title").text = title
        self._add("rect", width=WIDTH, height=height, fill="white")
        self.text(16, 22, title, font_size=15, font_weight=600)

    def __str__(self) -> str:
        ElementTree.indent(self._root)
        return ElementTree.tostring(self._root, encoding="unicode") + "\n"

    def _add(self, tag: str, **attributes: float | str) -> ElementTree.Element:
        written = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 1):g}"
            for name, value in attributes.items()
        }
        return ElementTree.SubElement(self._root, tag, written)

    def text(
        self, x: float, y: float, text: str, anchor: str = "start", **style: float | str
    ) -> None:
        """Writes one line of text, whose middle is at height `y`."""
        self._add("text", x=x, y=y + 4, text_anchor=anchor, **{"fill": INK} | style).text = text

    def line(self, x1: float, y1: float, x2: float, y2: float, colour: str = GRID) -> None:
        self._add("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour)

    def mark(self, x: float, y: float, series: Series, tooltip: str) -> None:
        mark = self._add(
            "path",
            d=_SHAPES[series.shape],
            transform=f"translate({x:.1f} {y:.1f})",
            fill=series.colour,
            fill_opacity=0 if series.quoted else 1,
            stroke=series.colour,
            stroke_width=1.6,
        )
        ElementTree.SubElement(mark, "title").text = tooltip

    def legend(self, y: float, all_series: Iterable[Series]) -> None:
        x = 22
        for series in all_series:
            self.mark(x, y, series, series.title)
            self.text(x + 11, y, series.title)
            x += 26 + CHARACTER_WIDTH * len(series.title)

    def x_axis(self, scale: LogScale, top: float, bottom: float, caption: str) -> None:
        for tick in scale.ticks():
            self.line(scale(tick), top, scale(tick), bottom)
            self.text(scale(tick), bottom + 12, f"{tick:,.12g}", "middle", fill=MUTED)
        self.text((scale.start + scale.end) / 2, bottom + 32, caption, "middle", fill=MUTED)
