"""Choosing the text and label columns, where their names do not say."""

from dataclasses import replace

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding

from ticketlab.core.reading.columns import UnclearColumns
from ticketlab.tui.dialogs.base import Picker
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.shapes import lines, table, with_keys


class ColumnPicker(Picker):
    BINDINGS = [Binding("space", "mark")]
    HINTS = [("↑↓", "move"), ("enter", "choose")]
    heading = "Which columns?"

    def __init__(self, lab: Lab, unclear: UnclearColumns) -> None:
        super().__init__(lab)
        self._unclear, self._names = unclear, list(unclear.samples)
        self._text, self._label = list(unclear.text), unclear.label
        self._asking_text = not self._text

    def rows(self) -> int:
        return 3 + len(self._names)

    def view(self, width: int, height: int) -> RenderableType:
        question = "Which column holds the team that each ticket should go to?"
        if self._asking_text:
            question = "Which column holds the tickets' text? To join several, mark with `space`."
        shown, chosen = self.cursor.page(len(self._names), height - 3)
        rows: list[list[str | Text]] = [
            [
                Text("text" if name in self._text else "team" * (name == self._label), "good"),
                plain(name, 24),
                " · ".join(plain(value, 40) for value in self._unclear.samples[name]),
            ]
            for name in self._names[shown.start : shown.stop]
        ]
        listing = table(["    ", "column", "some values"], rows, "ll*", width, chosen)
        return Group(lines(with_keys(question), ""), listing)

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
            request = self.lab.request
            source = replace(
                request.source, text_columns=tuple(self._text), label_column=self._label
            )
            self.lab.open(replace(request, source=source))
            self.dismiss()

    def action_close(self) -> None:
        self.app.exit(self._unclear)
