"""Wrong training labels: how many the router has memorised, and which are likely to be wrong."""

from dataclasses import dataclass

from rich.console import RenderableType
from rich.padding import Padding
from rich.panel import Panel

from ticketlab.core.analysis.inspection import planted_among
from ticketlab.core.suspects import Suspect, find_suspects, usual_number
from ticketlab.core.tickets import Dataset
from ticketlab.core.training.history import History
from ticketlab.tui.tabs.tickets.by_loss import ticket_panel
from ticketlab.tui.views.chart import Chart, Curve, Level, Mark
from ticketlab.tui.views.curves import chart_panel, legend
from ticketlab.tui.views.formatting import count
from ticketlab.tui.views.shapes import Fitted, Stacked, panel, with_keys
from ticketlab.tui.views.suspects import suspects_table
from ticketlab.tui.widgets.cursor import Cursor

NOISE_TO_TRY = 0.3


def nothing_planted() -> Panel:
    said = (
        "This view counts the wrong training labels that the router learns by heart. These "
        "tickets have no planted wrong labels, so there is nothing to count yet.\n\n"
        f"`x` plants some: it trains again with {NOISE_TO_TRY:.0%} of the labels drawn at random. "
        "Your file never changes. The settings (`s`) have it as label noise."
    )
    return panel("Memorising", Padding(with_keys(said), 1))


def memorising_view(whole: History, epoch: int, planted: int) -> Fitted:
    shown = whole.until(epoch)
    learned, best = shown.column("memorised"), shown.best
    chart = Chart(
        [Curve(learned, "bad", strong=True)],
        whole.settings.epochs,
        marks=[Mark(best.epoch, best.memorised, "●", "good")] if best else [],
        levels=[Level(planted, "muted", f"all {planted:,}")],
        scale=[0, planted],
        reach=len(whole),
    )
    name = f"Learned by heart: {learned[-1]:,} of {count(planted, 'wrong label')}"
    memorised = panel(legend(name, [("●", "good", "best")]), chart, "epoch", padding=0)

    def draw(_width: int, height: int) -> RenderableType:
        if height < 28:
            return memorised
        return Stacked(memorised, chart_panel("Loss", whole, epoch), height // 2)

    return Fitted(draw)


@dataclass
class Suspects:
    """All the training tickets, the most suspect first, and how many of them to leave out."""

    dataset: Dataset
    ranked: list[Suspect]
    leave_out: int = 1

    @classmethod
    def of(cls, dataset: Dataset, has_noise: bool) -> "Suspects":
        suspects = cls(dataset, find_suspects(dataset))
        suspects.choose(len(dataset.planted) if has_noise else usual_number(suspects.ranked))
        return suspects

    def choose(self, number: int) -> None:
        self.leave_out = max(1, min(number, len(self.ranked) // 2))

    def adjust(self, steps: int) -> None:
        self.choose(self.leave_out + steps * (10 if self.leave_out < 200 else 50))


def suspects_view(suspects: Suspects, cursor: Cursor) -> Fitted:
    dataset, listed = suspects.dataset, suspects.ranked[: suspects.leave_out]
    title = f"The {len(listed):,} likeliest wrong labels of {len(dataset.train):,}"
    note = ""
    if dataset.planted:
        found = planted_among(listed, dataset)
        note = f"they hold {found:,} of the {count(len(dataset.planted), 'planted label')}"

    def draw(width: int, height: int) -> Stacked:
        page, chosen = cursor.page(len(listed), height - 10)
        on_page = listed[page.start : page.stop]
        listing = suspects_table(on_page, width - 4, page.start, chosen, dataset.teams)
        detail = ticket_panel(on_page[chosen].ticket, lambda _width: [])
        return Stacked(panel(title, listing, note), detail, height - 7)

    return Fitted(draw)
