"""The widget that shows a view, and repaints only the cells that changed."""

from itertools import zip_longest

from rich.console import RenderableType
from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from ticketlab.tui.views.look import make_console

_CONSOLE = make_console(force_terminal=True, color_system="256", legacy_windows=False)


class Canvas(Widget):
    """A `Static` sends its whole area on every change: 4 kB for one more point on a chart."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._view: RenderableType = ""
        self._strips: list[Strip] = []
        self._drawn_for: Size | None = None

    def show(self, view: RenderableType) -> None:
        self._view = view
        if self._drawn_for != self.size or not self.size:
            self._drawn_for = None
            self.refresh()
            return
        before, self._strips = self._strips, self._draw()
        for y, (old, new) in enumerate(zip(before, self._strips, strict=True)):
            if old != new:
                start = _same_start(list(old), list(new))
                end = self.size.width - _same_start(_mirrored(old), _mirrored(new))
                self.refresh(Region(start, y, max(1, end - start), 1))

    def render_line(self, y: int) -> Strip:
        if self._drawn_for != self.size:
            self._strips, self._drawn_for = self._draw(), self.size
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)

    def _draw(self) -> list[Strip]:
        width, height = self.size
        options = _CONSOLE.options.update(width=width, height=height)
        options.encoding = "utf-8"  # or Rich would choose its own ASCII borders
        rows = _CONSOLE.render_lines(self._view, options, style=self.rich_style)
        return [Strip(Segment.simplify(row), width) for row in rows]


def _same_start(old: list[Segment], new: list[Segment]) -> int:
    """How many cells at the start of two rows are the same."""
    cells = 0
    for was, now in zip_longest(old, new, fillvalue=Segment("")):
        if was != now:
            if was.style == now.style:
                common = next(
                    n for n, (a, b) in enumerate(zip_longest(was.text, now.text)) if a != b
                )
                # One less, in case an accent follows that belongs to the last common letter.
                cells += Segment(was.text[: max(0, common - 1)]).cell_length
            break
        cells += was.cell_length
    return cells


def _mirrored(strip: Strip) -> list[Segment]:
    return [Segment(segment.text[::-1], segment.style) for segment in reversed(list(strip))]
