"""Choosing the text and label columns, where their names do not say."""

from dataclasses import replace
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding

from ticketlab.core.reading.columns import UnclearColumns
from ticketlab.tui.dialogs.base import Picker
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.shapes import lines, table, with_keys


class ColumnPicker(Picker):
    BINDINGS = [Binding("space", "mark"), Binding("h", "header")]
    HINTS = [("↑↓", "move"), ("enter", "choose")]
    heading = "Which columns?"

    def __init__(self, lab: Lab, unclear: UnclearColumns) -> None:
        super().__init__(lab)
        self._unclear, self._names = unclear, list(unclear.samples)
        self._text, self._label = list(unclear.text), unclear.label
        self._asking_text = not self._text

    def rows(self) -> int:
        return 3 + len(self._remarks()) + len(self._names)

    def view(self, width: int, height: int) -> RenderableType:
        question = "Which column holds the team that each ticket should go to?"
        if self._asking_text:
            question = "Which column holds the tickets' text? To join several, mark with `space`."
        above = [with_keys(question), *self._remarks(), Text()]
        shown, chosen = self.cursor.page(len(self._names), height - len(above) - 1)
        rows: list[list[str | Text]] = [
            [
                Text("text" if name in self._text else "team" * (name == self._label), "good"),
                plain(name, 24),
                " · ".join(plain(value, 40) for value in self._unclear.samples[name]),
            ]
            for name in self._names[shown.start : shown.stop]
        ]
        listing = table(["    ", "column", "some values"], rows, "ll*", width, chosen)
        return Group(lines(*above), listing)

    def _remarks(self) -> list[Text]:
        remarks = [Text(plain(self._unclear.doubt), "title")] if self._unclear.doubt else []
        if self.lab.request.source.no_header:
            remarks.append(with_keys("The first row counts as a ticket. `h` makes it the header."))
        elif self._unclear.may_lack_header:
            remarks.append(with_keys("Are the names below a ticket? `h` reads it with no header."))
        return remarks

    def action_header(self) -> None:
        no_header = self.lab.request.source.no_header
        if no_header or self._unclear.may_lack_header:
            self._read_again(no_header=not no_header, text_columns=(), label_column=None)

    def action_mark(self) -> None:
        name = self._names[self.cursor.within(len(self._names))]
        if self._asking_text and name in self._text:
            self._text.remove(name)
        elif self._asking_text and name != self._label:
            self._text.append(name)

    def action_choose(self) -> None:
        name = self._names[self.cursor.within(len(self._names))]
        if self._asking_text:
            if not self._text:
                self.action_mark()
            self._asking_text = not self._text
        elif name not in self._text:
            self._label = name
        if self._label and not self._asking_text:
            self._read_again(text_columns=tuple(self._text), label_column=self._label)

    def _read_again(self, **changes: Any) -> None:
        request = self.lab.request
        self.lab.open(replace(request, source=replace(request.source, **changes)))
        self.dismiss()

    def action_close(self) -> None:
        self.app.exit(self._unclear)
