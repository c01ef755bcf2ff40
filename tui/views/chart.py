"""Curves over epochs, or over the values of a setting."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise

from rich.console import Console, ConsoleOptions, RenderResult

from ticketlab.tui.views.axes import Axis, epoch_axis, linear_axis, log_axis, setting_axis
from ticketlab.tui.views.plot import Place, Plot, left_margin

Values = Sequence[float]  # one for each epoch, or for each of the chart's `xs`; NaN leaves a hole


@dataclass(frozen=True)
class Curve:
    values: Values
    style: str
    dashed: bool = False
    strong: bool = False  # twice as thick, and on top of the others
    faint: bool = False  # dotted, and below the others
    label: str = ""  # at its end


@dataclass(frozen=True)
class Shade:
    """The quiet area between two curves."""

    lower: Values
    upper: Values
    style: str = "faint"
    drawn_edges: bool = True


@dataclass(frozen=True)
class Band:
    """A range around a curve, such as the lowest and the highest of several seeds."""

    lower: Values
    upper: Values
    style: str = "faint"


@dataclass(frozen=True)
class Mark:
    """One point. Beyond the axis it is an arrow at the edge, with its label."""

    x: float
    value: float
    symbol: str
    style: str
    label: str = ""


@dataclass(frozen=True)
class Level:
    """A dashed line across the chart. Beyond the axis it is an arrow at the edge."""

    value: float
    style: str
    label: str = ""


@dataclass(frozen=True)
class Chart:
    curves: Sequence[Curve]
    epochs: int = 0  # the most that there can be
    shades: Sequence[Shade] = ()
    marks: Sequence[Mark] = ()
    bands: Sequence[Band] = ()
    levels: Sequence[Level] = ()
    after_best: tuple[int, int] | None = None  # the best epoch, and the last
    stop: int | None = None
    scale: Values = ()  # what the y axis must hold; by default 0 and every value
    reach: int = 0  # epochs that the x axis must hold besides the curves'
    log: bool = False
    percent: bool = False
    xs: Values = ()  # a setting's values in rising order, in place of the epochs
    log_x: bool = False

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width, height = options.max_width, options.height or 16
        if width >= 14 and height >= 5:
            yield self._plot(width, height)

    def _plot(self, width: int, height: int) -> Plot:
        values = self.scale or [0, *(value for curve in self.curves for value in curve.values)]
        rows = height - 2
        y = log_axis(values, rows) if self.log else linear_axis(values, rows, self.percent)
        columns = max(2, width - left_margin(y))
        for_labels = max((len(curve.label) + 1 for curve in self.curves if curve.label), default=0)
        x = self._x_axis(columns - min(for_labels, columns // 3))
        pen = Pen(Plot(columns, rows, (x, y)), x, y, self.xs)
        for shade in self.shades:
            pen.shade(shade)
        for band in self.bands:
            pen.band(band)
        if self.after_best:
            pen.span(*self.after_best)
        if self.stop:
            pen.stop(self.stop)
        for level in self.levels:
            pen.level(level)
        curves = sorted(self.curves, key=lambda curve: curve.strong - curve.faint)
        for curve in curves:
            pen.curve(curve)
        if self.stop:
            pen.label_stop(self.stop)
        for mark in self.marks:
            pen.mark(mark)
        pen.label_ends(curves)
        for level in self.levels:
            pen.label_level(level)
        return pen.plot

    def _x_axis(self, cells: int) -> Axis:
        if self.xs:
            return setting_axis(self.xs, cells, self.log_x)
        shown = max([self.reach, *(len(curve.values) for curve in self.curves)])
        return epoch_axis(shown, self.epochs, cells)


class Pen:
    """Draws values on a plot, through its two axes."""

    def __init__(self, plot: Plot, x: Axis, y: Axis, xs: Values = ()) -> None:
        self.plot, self._x, self._y, self._xs = plot, x, y, xs
        self._top = plot.rows - 1

    def curve(self, curve: Curve) -> None:
        dots = list(dict.fromkeys(self._dots(curve.values)))
        if curve.dashed:
            dots = [dot for n, dot in enumerate(dots) if n % 6 < 4]
        elif curve.faint:
            dots = dots[::2]
        if curve.strong:
            dots += [(across, up - 1) for across, up in dots]
        self.plot.dots(dots, curve.style)

    def shade(self, shade: Shade) -> None:
        for column, (low, high) in self._between(shade.lower, shade.upper, 2).items():
            for row in range(max(0, low // 4 + 1), min(self.plot.rows, high // 4)):
                if (column + row) % 2:
                    self.plot.write(column, row, "·", shade.style)

    def band(self, band: Band) -> None:
        """Upright strokes side by side, which no curve looks like."""
        spans = self._between(band.lower, band.upper, 1).items()
        dots = ((at, up) for at, (low, high) in spans if at % 2 for up in range(low, high + 1))
        self.plot.dots(dots, band.style)

    def stem(self, x: float, value: float, above_row: int) -> None:
        if math.isfinite(value):
            for row in range(above_row + 1, self._row(value)[0]):
                self.plot.write(int(self._x.place(x)), row, "╎", "faint")

    def span(self, first: int, last: int) -> None:
        """A faint line along the top, over the epochs after the best."""
        start, end = int(self._x.place(first)), int(self._x.place(last))
        if end > start:
            self.plot.write(start, self._top, "╭" + "╌" * (end - start), "faint")

    def stop(self, epoch: int) -> None:
        column = int(self._x.place(epoch))
        for row in range(self.plot.rows):
            self.plot.write(column, row, "│", "muted")

    def label_stop(self, epoch: int) -> None:
        """In the highest row that no curve passes."""
        start = max(0, int(self._x.place(epoch)) - 4)
        free = (row for row in range(self._top, -1, -1) if not self.plot.has_dots(start, row, 4))
        self.plot.write(start, next(free, self._top), "stop", "title")

    def level(self, level: Level) -> None:
        if math.isfinite(level.value):
            row = math.floor(self._y.place(level.value))
            self.plot.write(0, row, "╌" * self._x.cells, level.style)

    def label_level(self, level: Level) -> None:
        if math.isfinite(level.value) and level.label:
            row, arrow = self._row(level.value)
            text = f" {arrow}{' ' * bool(arrow)}{level.label} "
            starts = range(self._x.cells - len(text), -1, -1)
            free = (at for at in starts if not self.plot.has_dots(at, row, len(text)))
            self.plot.write(next(free, max(0, starts.start)), row, text, level.style)

    def mark(self, mark: Mark) -> None:
        if math.isfinite(mark.value):
            column, (row, arrow) = int(self._x.place(mark.x)), self._row(mark.value)
            if not (mark.label if arrow else mark.symbol):
                return
            self.plot.write(column, row, arrow or mark.symbol, mark.style)
            fits = column + len(mark.label) < self.plot.columns
            self.plot.write(
                column + 1 if fits else column - len(mark.label), row, mark.label, mark.style
            )

    def label_ends(self, curves: Sequence[Curve]) -> None:
        """Each label goes right of its curve's end, in the nearest free row, highest first."""
        ends = [(points[-1], c) for c in curves if c.label and (points := self._points(c.values))]
        ends.sort(key=lambda end: -end[0][1])
        rows = [self._row(value)[0] for (_, value), _ in ends]
        for n in range(1, len(rows)):  # push down what collides, and then up from the bottom
            rows[n] = min(rows[n], rows[n - 1] - 1)
        for n, row in enumerate(rows):
            rows[n] = max(row, len(rows) - 1 - n)
        for row, ((x, value), curve) in zip(rows, ends, strict=True):
            text = (self._row(value)[1] or " ") + curve.label
            self.plot.write(int(self._x.place(x)) + 1, row, text, curve.style)

    def _row(self, value: float) -> tuple[int, str]:
        """The nearest row, and an arrow if the value is beyond it."""
        row = math.floor(self._y.place(value))
        return (self._top, "↑") if row > self._top else (0, "↓") if row < 0 else (row, "")

    def _points(self, values: Values) -> list[tuple[float, float]]:
        return [
            (x, y) for x, y in zip(self._xs or count(1), values, strict=False) if math.isfinite(y)
        ]

    def _dots(self, values: Values) -> Iterator[Place]:
        """Every braille dot on the line. plotext can dash only from point to point."""
        corners = [
            (2 * self._x.place(x), 4 * self._y.place(value)) if math.isfinite(value) else None
            for x, value in zip(self._xs or count(1), values, strict=False)
        ]
        for start, end in pairwise([*corners, None]):
            if start:
                (x0, y0), (x1, y1) = start, end or start
                steps = max(1, math.ceil(max(abs(x1 - x0), abs(y1 - y0))))
                for step in range(steps):
                    x, y = x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps
                    yield math.floor(x), math.floor(y)

    def _between(self, one: Values, other: Values, dots_across: int) -> dict[int, tuple[int, int]]:
        """For each column that both curves pass, the lowest and the highest dot."""
        heights: list[dict[int, list[int]]] = [defaultdict(list), defaultdict(list)]
        for values, columns in zip((one, other), heights, strict=True):
            for across, up in self._dots(values):
                columns[across // dots_across].append(up)
        both = {at: heights[0][at] + heights[1][at] for at in heights[0].keys() & heights[1].keys()}
        return {at: (min(ups), max(ups)) for at, ups in both.items()}
