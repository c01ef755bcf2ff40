"""Curves over epochs, drawn by plotext. Only finite points inside the axes ever reach it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment

from ticketlab.tui.views.axes import Axis, epoch_axis, linear_axis, log_axis
from ticketlab.tui.views.theme import STYLES

Point = tuple[float, float]
Values = Sequence[float]  # the first is epoch 1's

# plotext is given each style's number as a colour, and the numbers are turned back afterwards.
_STYLE_NAMES = list(STYLES)
_ESCAPE = re.compile(r"\x1b\[([\d;]*)m")


@dataclass(frozen=True)
class Curve:
    values: Values
    style: str
    dashed: bool = False


@dataclass(frozen=True)
class Shade:
    lower: Values
    upper: Values
    style: str = "faint"
    drawn_edges: bool = True  # whether both are curves too, whose cells stay clear


@dataclass(frozen=True)
class Mark:
    epoch: int
    value: float
    symbol: str
    style: str


@dataclass(frozen=True)
class Chart:
    curves: Sequence[Curve]
    epochs: int  # the most that there can be
    shades: Sequence[Shade] = ()
    marks: Sequence[Mark] = ()
    band: tuple[int, int] | None = None
    stop: int | None = None
    scale: Values = ()  # what the axis must hold; by default 0 and every value
    reach: int = 0  # epochs that the axis must hold besides the curves'
    log: bool = False
    percent: bool = False

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width, height = options.max_width, options.height or 16
        if width < 14 or height < 5:
            return
        style = None
        for n, part in enumerate(_ESCAPE.split(self._build(width, height).rstrip("\n"))):
            if n % 2 == 0:
                yield Segment(part, style)
            elif part.startswith("38;5;"):
                style = console.get_style(_STYLE_NAMES[int(part[5:]) - 16])
            elif part == "0":
                style = None
        yield Segment.line()

    def _axes(self, width: int, height: int) -> tuple[Axis, Axis]:
        values = self.scale or [0, *(value for curve in self.curves for value in curve.values)]
        y = log_axis(values, height) if self.log else linear_axis(values, height, self.percent)
        shown = max([self.reach, *(len(curve.values) for curve in self.curves)])
        return epoch_axis(shown, self.epochs, width - 1 - max(map(len, y.labels), default=0)), y

    def _build(self, width: int, height: int) -> str:
        x, y = self._axes(width, height - 2)
        plot = _Plot(x, y, width, height)
        if self.band:
            plot.band(*self.band)
        for shade in self.shades:
            plot.shade(shade)
        if self.stop:
            plot.stop(self.stop)
        for curve in self.curves:
            plot.curve(curve)
        if self.stop:
            plot.name_the_stop(self.stop)
        for mark in self.marks:
            if 0 < y.place(mark.value) < y.cells:  # NaN fails this too
                plot.draw([(x.place(mark.epoch), y.place(mark.value))], mark.symbol, mark.style)
        return plot.text()


class _Plot:
    """plotext's one figure, in cells: (3.5, 0.5) is the middle of the fourth bottom cell."""

    def __init__(self, x: Axis, y: Axis, width: int, height: int) -> None:
        import plotext  # not before it is needed: it would delay the lab's first frame  # noqa: PLC0415

        self._plotext, self._figure, self._x, self._y = plotext, plotext.figure, x, y
        plotext.terminal.limit(False, False)
        self._figure.clear()
        self._figure.theme("colorless").plot_size(width, height)
        self._figure.axes(False, side=1).axes(True, pixel=self._ink("faint"), side=0)
        for name, axis in ("x", x), ("y", y):
            ruler = self._figure.ruler(name).lim(0, axis.cells).alignment("edge")
            ruler.ticks([axis.place(tick) for tick in axis.ticks], list(axis.labels))
            ruler.pixel(self._ink("muted"))

    def text(self) -> str:
        return str(self._figure.build().string())

    def draw(self, points: Sequence[Point], symbol: str, style: str) -> None:
        if points:
            self._figure.draw(self._signal(points, symbol, style))

    def band(self, first: int, last: int) -> None:
        """Dots, not a background: they show without colour, and on any theme."""
        columns = range(int(self._x.place(first)) + 1, int(self._x.place(last)) + 1)
        rows = range(self._y.cells)
        self._stems({at: (0, rows[-1]) for at in columns if at % 2 == 0}, "·", "faint")

    def stop(self, epoch: int) -> None:
        self._stems({int(self._x.place(epoch)): (0, self._y.cells - 1)}, "│", "bad")

    def name_the_stop(self, epoch: int) -> None:
        at, top = max(0.5, self._x.place(epoch) - 4), self._y.cells - 0.5
        label = self._plotext.colorize("stop│", self._ink("bad"))
        self._figure.draw(self._figure.text(at, top, label, alignment="left"))

    def shade(self, shade: Shade) -> None:
        one, other = self._rows_by_column(shade.lower), self._rows_by_column(shade.upper)
        spans = {}
        for at in one.keys() & other.keys():
            below, above = sorted([one[at], other[at]])
            first, last = below[-1] + shade.drawn_edges, above[0] - shade.drawn_edges
            if first <= last and (shade.drawn_edges or first < last):
                spans[at] = first, last
        self._stems(spans, "░", shade.style)

    def curve(self, curve: Curve) -> None:
        dots = list(dict.fromkeys(self._dots(curve.values)))
        if curve.dashed:
            dots = [dot for n, dot in enumerate(dots) if n % 6 < 3]
        self.draw(
            [((across + 0.5) / 2, (up + 0.5) / 4) for across, up in dots], "braille", curve.style
        )

    def _dots(self, values: Values) -> Iterator[tuple[int, int]]:
        """Every braille dot on the line. plotext can dash only from point to point."""
        corners = [
            (2 * self._x.place(epoch), 4 * self._y.place(value)) if math.isfinite(value) else None
            for epoch, value in enumerate(values, 1)
        ]
        for start, end in pairwise([*corners, None]):
            if start:
                (x0, y0), (x1, y1) = start, end or start
                steps = max(1, math.ceil(max(abs(x1 - x0), abs(y1 - y0))))
                for step in range(steps):
                    x, y = x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps
                    if 0 <= y < 4 * self._y.cells:
                        yield int(x), int(y)

    def _rows_by_column(self, values: Values) -> dict[int, list[int]]:
        rows = defaultdict(list)
        for across, up in sorted(self._dots(values), key=lambda dot: dot[1]):
            rows[across // 2].append(up // 4)
        return rows

    def _stems(self, spans: dict[int, tuple[int, int]], symbol: str, style: str) -> None:
        """Fill each column from its first row to its last."""
        if spans:
            bottoms, tops = (
                self._signal(
                    [(at + 0.5, rows[end] + 0.5) for at, rows in spans.items()], symbol, style
                )
                for end in (0, 1)
            )
            self._figure.draw(bottoms.fill(tops).density("full"))

    def _signal(self, points: Sequence[Point], symbol: str, style: str) -> Any:
        xs, ys = zip(*points, strict=True)
        return self._figure.signal(list(xs), list(ys), marker=self._marker(symbol, style))

    def _marker(self, symbol: str, style: str) -> Any:
        return self._plotext.marker(symbol, self._ink(style))

    def _ink(self, style: str) -> Any:
        return self._plotext.pixel(16 + _STYLE_NAMES.index(style))
