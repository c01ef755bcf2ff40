"""The help, what is in the tickets, and one ticket in full."""

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding

from ticketlab.core.analysis.data_summary import DataSummary, data_summary
from ticketlab.core.tickets import Ticket
from ticketlab.tui.dialogs.base import Page
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.views.data_summary import data_summary_view
from ticketlab.tui.views.formatting import plain, plain_lines
from ticketlab.tui.views.help import Help, help_view

_MOST_CHARACTERS = 20_000  # of a ticket: each scroll wraps them again


class HelpPage(Page):
    BINDINGS = [Binding("question_mark", "close")]

    def __init__(self, lab: Lab, help: Help) -> None:
        super().__init__(lab)
        self.heading, self._view = f"Help: {help.title}", help_view(help)

    def view(self) -> RenderableType:
        return self._view


class DataPage(Page):
    BINDINGS = [Binding("d", "close")]
    heading = "The tickets"
    _summary: DataSummary | None = None
    _asked = False

    def view(self) -> RenderableType:
        if self.lab.plan and not self._asked:
            self._asked, plan = True, self.lab.plan
            self.lab.compute(lambda: data_summary(plan.dataset, plan.settings), self._summarised)
        return data_summary_view(self._summary) if self._summary else Text("Counting…", "muted")

    def _summarised(self, data_summary: DataSummary) -> None:
        self._summary = data_summary


class TicketPage(Page):
    BINDINGS = [Binding("i", "close")]
    heading = "The whole ticket"

    def __init__(self, lab: Lab, ticket: Ticket) -> None:
        super().__init__(lab)
        self._about = Text(f"{plain(ticket.id)} · {plain(ticket.team)}", "muted")
        cut = "…" * (len(ticket.text) > _MOST_CHARACTERS)
        self._text = Text(plain_lines(ticket.text[:_MOST_CHARACTERS], _MOST_CHARACTERS) + cut)

    def view(self) -> RenderableType:
        return Group(self._about, "", self._text)
