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
from ticketlab.tui.views.shapes import table

_MOST_CHARACTERS = 20_000  # of a ticket: each scroll wraps them again

KEYS = [
    ("space", "Train one more epoch"),
    ("p  + -", "Play or pause; faster, slower"),
    ("← → home end b", "Review an earlier epoch, the first, the last, the best"),
    ("c", "Carry on past the stop"),
    ("m  a  t", "Train or eval mode; ask again; type your own ticket"),
    ("v  l", "Next chart (loss, gap, accuracy, confidence); log scale"),
    ("s  r  o", "Settings and presets; restart; open a saved run"),
    ("d", "What is in the tickets"),
    ("1-6", "Tabs. Each lists its own keys on the bottom line"),
    ("q", "Quit. Every epoch that you have seen is saved"),
]
WORDS = [
    ("epoch", "One pass over all the training tickets"),
    ("loss", "Mean of -ln(probability of the right team). Lower is better"),
    ("valid", "Validation tickets: the router never trains on them"),
    ("gap", "Validation loss minus training loss"),
    ("best", "The epoch with the lowest validation loss. It is kept"),
    ("patience", "How many epochs without a new best stop the run"),
    ("sure when wrong", "Mean probability that the router gives its wrong answers"),
    ("worst ticket", "The highest loss of any one validation ticket"),
]


class HelpPage(Page):
    BINDINGS = [Binding("question_mark", "close")]
    heading = "Help"

    def view(self) -> RenderableType:
        keys = table([], [[Text(f"{key:15}", "key"), does] for key, does in KEYS], "ll")
        words = table([], [[Text(f"{word:15}", "title"), means] for word, means in WORDS], "ll")
        return Group(keys, "", words)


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
