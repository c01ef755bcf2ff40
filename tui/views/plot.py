"""A grid of cells to draw on, printed by plotext. Only points inside the grid ever reach it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment

from ticketlab.tui.views.axes import Axis

Place = tuple[int, int]  # across and up, from the bottom left

_ESCAPE = re.compile(r"\x1b\[([\d;]*)m")
_FIRST_COLOUR = 16


class Plot:
    """A cell holds a symbol, or 2 × 4 braille dots of one style. What is drawn later is on top."""

    def __init__(self, columns: int, rows: int, axes: tuple[Axis, Axis] | None = None) -> None:
        self.columns, self.rows, self._axes = columns, rows, axes
        self._cells: dict[Place, tuple[str, str | set[Place]]] = {}
        self._styles: list[str] = []

    def has_dots(self, column: int, row: int, length: int) -> bool:
        cells = (self._cells.get((column + n, row), ("", "")) for n in range(length))
        return any(isinstance(content, set) for _, content in cells)

    def write(self, column: int, row: int, text: str, style: str) -> None:
        """Each character of the text must be one cell wide."""
        for n, symbol in enumerate(text):
            if self._holds((column + n, row)):
                self._cells[column + n, row] = style, symbol

    def dots(self, dots: Iterable[Place], style: str) -> None:
        by_cell = defaultdict(set)
        for across, up in dots:
            by_cell[across // 2, up // 4].add((across, up))
        for place, new in by_cell.items():
            if self._holds(place):
                self._cells[place] = style, new

    def _holds(self, place: Place) -> bool:
        return 0 <= place[0] < self.columns and 0 <= place[1] < self.rows

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        # plotext is given each style's number as a colour, and the numbers are turned back here.
        style = None
        for n, part in enumerate(_ESCAPE.split(self._build().rstrip("\n"))):
            if n % 2 == 0:
                yield Segment(part, style)
            elif part.startswith("38;5;"):
                style = console.get_style(self._styles[int(part[5:]) - _FIRST_COLOUR])
            elif part == "0":
                style = None
        yield Segment.line()

    def _build(self) -> str:
        import plotext  # noqa: PLC0415 - it would delay the lab's first frame

        def ink(style: str) -> Any:
            if style not in self._styles:
                self._styles.append(style)
            return plotext.pixel(_FIRST_COLOUR + self._styles.index(style))

        figure = plotext.figure
        plotext.terminal.limit(False, False)
        figure.clear()
        figure.theme("colorless").axes(False, side=1)
        figure.axes(bool(self._axes), pixel=ink("faint"), side=0)
        if self._axes:
            figure.plot_size(self.columns + left_margin(self._axes[1]), self.rows + 2)
        else:
            figure.plot_size(self.columns, self.rows)
        for n, (name, cells) in enumerate([("x", self.columns), ("y", self.rows)]):
            ruler = figure.ruler(name).lim(0, cells).alignment("edge")
            axis = self._axes[n] if self._axes else Axis(0, 1, cells, (), ())
            ruler.ticks([axis.place(tick) for tick in axis.ticks], list(axis.labels))
            ruler.pixel(ink("muted"))
        signals = defaultdict(list)
        for symbol, style, point in self._points():
            signals[symbol, style].append(point)
        for (symbol, style), points in signals.items():
            xs, ys = map(list, zip(*points, strict=True))
            figure.draw(figure.signal(xs, ys, marker=plotext.marker(symbol, ink(style))))
        return str(figure.build().string())

    def _points(self) -> Iterator[tuple[str, str, tuple[float, float]]]:
        for (column, row), (style, content) in self._cells.items():
            if isinstance(content, set):
                for across, up in content:
                    yield "braille", style, ((across + 0.5) / 2, (up + 0.5) / 4)
            elif content != " ":
                yield content, style, (column + 0.5, row + 0.5)


def left_margin(y: Axis) -> int:
    """The columns that the labels and the axis take."""
    return 1 + max(map(len, y.labels), default=0)
