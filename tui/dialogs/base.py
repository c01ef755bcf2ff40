"""A box over the lab, and the two kinds that hold only a view."""

from collections.abc import Iterable
from typing import ClassVar

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget

from ticketlab.tui.state.lab import Lab
from ticketlab.tui.views.chrome import Hints, key_line
from ticketlab.tui.views.shapes import Fitted
from ticketlab.tui.views.theme import make_console
from ticketlab.tui.widgets.canvas import Canvas
from ticketlab.tui.widgets.cursor import Cursor
from ticketlab.tui.widgets.keys import cursor_keys

_WIDEST = 100


class Dialog(ModalScreen[None]):
    # A text field takes `q` for itself, so it quits only where there is none.
    BINDINGS = [Binding("escape", "close"), Binding("q", "app.quit")]
    HINTS: ClassVar[Hints] = ()
    heading = ""

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.lab = lab

    def compose(self) -> ComposeResult:
        box = Vertical(*self.contents(), Canvas("keys"), id="box")
        box.border_title = self.heading
        yield box

    def contents(self) -> Iterable[Widget]:
        return [Canvas("body")]

    def on_mount(self) -> None:
        self.show("keys", key_line(self.HINTS, always=[("esc", "close")]))
        self.draw()

    def draw(self) -> None:
        raise NotImplementedError

    def show(self, canvas: str, view: RenderableType) -> None:
        for found in self.query(f"#{canvas}").results(Canvas):
            found.show(view)

    def fit(self, rows: int) -> None:
        """Make it wide, and as tall as so many rows need with a gap, the keys and the border."""
        for box in self.query("#box"):
            box.styles.width, box.styles.height = _WIDEST, rows + 4

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()


class Picker(Dialog):
    """A list to choose from."""

    BINDINGS = [*cursor_keys(), Binding("enter", "choose")]

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.cursor = Cursor()

    def draw(self) -> None:
        self.fit(self.rows())
        self.show("body", Fitted(self.view))

    def rows(self) -> int:
        """How many the whole view has."""
        raise NotImplementedError

    def view(self, width: int, height: int) -> RenderableType:
        raise NotImplementedError

    def action_move(self, rows: int, pages: int = 0) -> None:
        self.cursor.move(rows, pages)


class Page(Dialog):
    """Something to read, which scrolls if it is long."""

    BINDINGS = cursor_keys()
    HINTS = [("↑↓", "scroll")]
    _top = 0
    _height = 1
    _drawn: tuple[RenderableType, int] | None = None
    _rows: list[list[Segment]] = []

    def view(self) -> RenderableType:
        raise NotImplementedError

    def draw(self) -> None:
        view, width = self.view(), max(1, min(_WIDEST, self.app.size.width) - 4)
        if (view, width) != self._drawn:  # scrolling need not wrap the text again
            self._drawn = view, width
            self._rows = make_console(width=width).render_lines(view, new_lines=True)
        self.fit(len(self._rows))
        self.show("body", self)

    def on_resize(self) -> None:
        self.draw()

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        rows = self._rows
        self._height = options.height or len(rows)
        self._top = max(0, min(self._top, len(rows) - self._height))
        shown = rows[self._top : self._top + self._height]
        if self._top + self._height < len(rows):
            shown[-1] = [Segment("↓ more", console.get_style("muted"))]
        for row in shown:
            yield from row

    def action_move(self, rows: int, pages: int = 0) -> None:
        self._top = max(0, self._top + rows + pages * (self._height - 1))
