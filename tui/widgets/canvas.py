"""The widget that shows a view, and repaints only what changed."""

from functools import lru_cache
from os.path import commonprefix

from rich.cells import cell_len
from rich.console import RenderableType
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from ticketlab.tui.views.theme import make_console

_CONSOLE = make_console(force_terminal=True, color_system="256", legacy_windows=False)
_PLAIN = Style()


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
            if old != new:  # Textual always sends a row from the widget's left edge
                self.refresh(Region(0, y, max(1, self.size.width - _same_end(old, new)), 1))

    def render_line(self, y: int) -> Strip:
        if self._drawn_for != self.size:
            self._strips, self._drawn_for = self._draw(), self.size
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)

    def _draw(self) -> list[Strip]:
        width, height = self.size
        options = _CONSOLE.options.update(width=width, height=height)
        options.encoding = "utf-8"  # or Rich would choose its own ASCII borders
        return [Strip(_merged(row), width) for row in _CONSOLE.render_lines(self._view, options)]


def _merged(row: list[Segment]) -> list[Segment]:
    """Each change of style costs some 18 bytes, so blanks take the style before them."""
    merged: list[Segment] = []
    for text, style, _ in row:
        style = style or _PLAIN
        last = merged[-1].style if merged else None
        invisible = not text or (text.isspace() and _hides_blanks(style) and _hides_blanks(last))
        if merged and (invisible or style == last):
            merged[-1] = Segment(merged[-1].text + text, last)
        elif text:
            merged.append(Segment(text, style))
    return merged


@lru_cache(maxsize=256)
def _hides_blanks(style: Style | None) -> bool:
    return style is not None and not (style.bgcolor or style.reverse or style.underline)


def _same_end(old: Strip, new: Strip) -> int:
    """How many cells at the end of two rows are the same."""
    cells = 0
    for was, now in zip(reversed(old), reversed(new), strict=False):
        if was.style == now.style:
            cells += cell_len(commonprefix([was.text[::-1], now.text[::-1]]))  # noqa: RUF071
        if was != now:
            break
    return cells
