"""What the guide asks the student to type or to confirm. The question stays on the screen."""

from collections.abc import Callable, Iterable

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding
from textual.events import Key
from textual.widget import Widget
from textual.widgets import TextArea

from ticketlab.core.errors import LabError
from ticketlab.tui.dialogs.base import Dialog, Page
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.theme import make_console
from ticketlab.tui.widgets.canvas import Canvas


class _AnswerBox(TextArea):
    async def _on_key(self, event: Key) -> None:
        # Not a priority binding: on a slow link that would overtake the letters typed before it.
        if event.key == "enter":
            event.stop()
            event.prevent_default()
            await self.app.run_action("screen.submit")


class Question(Dialog):
    """`accept` gets the text. If it raises a LabError, the dialog stays and shows it.

    `put_aside` gets what was typed so far when the dialog closes, so that `esc` loses nothing.
    """

    HINTS = [("enter", "that is my answer")]
    heading = "Your answer"

    def __init__(
        self,
        lab: Lab,
        question: RenderableType,
        accept: Callable[[str], None],
        rows: int = 1,
        draft: str = "",
        put_aside: Callable[[str], None] = lambda _text: None,
    ) -> None:
        super().__init__(lab)
        self._question, self._accept, self._put_aside = question, accept, put_aside
        self._text, self._problem = _AnswerBox(draft, highlight_cursor_line=False), ""
        self._text.cursor_blink = False  # it would send kilobytes a second
        self._text.styles.height = rows

    def contents(self) -> Iterable[Widget]:
        return Canvas("question"), self._text, Canvas("problem")

    def on_mount(self) -> None:
        self._text.move_cursor(self._text.document.end)

    def draw(self) -> None:
        rows = make_console(width=min(80, self.app.size.width) - 4).render_lines(self._question)
        for canvas in self.query("#question"):
            canvas.styles.height = min(len(rows), self.app.size.height // 2)
        self.show("question", self._question)
        self.show("problem", Text(self._problem, "bad"))

    def on_text_area_changed(self) -> None:
        for row, line in enumerate(self._text.document.lines):
            if not line.isprintable():  # pasted, and a terminal might obey it
                self._text.replace(plain(line, 100_000), (row, 0), (row, len(line)))

    def action_submit(self) -> None:
        try:
            self._accept(self._text.text)
        except LabError as error:
            self._problem = plain(str(error))
        else:
            self.action_close()

    def action_close(self) -> None:
        self._put_aside(self._text.text)
        super().action_close()


class ConfirmTest(Page):
    BINDINGS = [Binding("y", "confirm"), Binding("n", "close")]
    HINTS = [("y", "test it"), ("n", "not yet")]
    heading = "Use your one look at the test set?"

    def __init__(self, lab: Lab, router: str, confirm: Callable[[], None]) -> None:
        super().__init__(lab)
        self._router, self._confirm = router, confirm

    def view(self) -> RenderableType:
        warning = (
            "Is this the router that you choose? The look is counted, and it cannot be taken "
            "back. If you change anything afterwards, the test score is no longer fair."
        )
        return Group(Text(self._router), "", Text(warning))

    def action_confirm(self) -> None:
        self._confirm()
        self.action_close()
