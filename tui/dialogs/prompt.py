"""Asking for one line of text."""

from collections.abc import Callable, Iterable

from rich.text import Text
from textual.events import Paste
from textual.widget import Widget
from textual.widgets import Input

from ticketlab.core.errors import LabError
from ticketlab.tui.dialogs.base import Dialog
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.widgets.canvas import Canvas


class Field(Input):
    """Without a blinking cursor, which would send 1.7 kB a second."""

    def on_mount(self) -> None:
        self.cursor_blink = False

    def on_paste(self, event: Paste) -> None:
        event.text = " ".join(event.text.splitlines())  # `Input` would keep only the first line

    def validate_value(self, value: str) -> str:
        return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in value)


class Prompt(Dialog):
    """`accept` gets the text. If it raises a LabError, the prompt stays and shows it."""

    HINTS = [("enter", "use it")]

    def __init__(
        self, lab: Lab, heading: str, advice: str, accept: Callable[[str], None], value: str = ""
    ) -> None:
        super().__init__(lab)
        self.heading, self._accept, self._value = heading, accept, value
        self._advice, self._error = Text(advice, "muted"), ""

    def contents(self) -> Iterable[Widget]:
        return Field(self._value), Canvas("advice"), Canvas("error")

    def draw(self) -> None:
        self.show("advice", self._advice)
        self.show("error", Text(self._error, "bad"))
        self.set_class(bool(self._error), "-refused")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self._accept(event.value)
        except LabError as error:
            self._error = plain(str(error))
            self.draw()
        else:
            self.action_close()
