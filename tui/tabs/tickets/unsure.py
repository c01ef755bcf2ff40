"""Where the tickets go if a person takes those that the router is unsure of."""

from collections.abc import Mapping

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from ticketlab.core.analysis.inspection import Inspector
from ticketlab.core.training.measuring import Answers
from ticketlab.tui.tabs.tickets.by_loss import tickets_table
from ticketlab.tui.views.chart import Chart, Curve, Mark
from ticketlab.tui.views.curves import THICK, THIN, legend
from ticketlab.tui.views.formatting import count
from ticketlab.tui.views.shapes import Beside, Fitted, Stacked, bar, panel, table

_LADDER = 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99
_TABLES_HEIGHT = 18


def unsure_view(inspector: Inspector, epochs: Mapping[str, Answers], below: float) -> Fitted:
    """`epochs` has the best one and the one under review, by their headings."""
    best, now = epochs.values()

    def draw(width: int, height: int) -> RenderableType:
        top: RenderableType = _tables(inspector, epochs, below)
        if width >= 110:
            top = Beside(top, _chart(inspector, best, now, below))
        if height < _TABLES_HEIGHT + 6:
            return top
        return Stacked(top, _missed(inspector, now, below), _TABLES_HEIGHT)

    return Fitted(draw)


def _tables(inspector: Inspector, epochs: Mapping[str, Answers], below: float) -> Panel:
    results = [inspector.triage(answers, below) for answers in epochs.values()]
    fates = [
        ("to a person", "", [result.to_person for result in results]),
        ("to the wrong team", "bad", [result.wrong_team for result in results]),
        ("to the right team", "good", [result.right_team for result in results]),
    ]
    outcome = table(
        ["tickets that go", *epochs],
        [[Text(fate, style), *(f"{n:,}" for n in tickets)] for fate, style, tickets in fates],
        "lrr",
    )
    levels, rows = sorted({*_LADDER, below}), []
    for level in levels:
        each = [inspector.triage(answers, level) for answers in epochs.values()]
        rows.append(
            [_written(level), *(f"{n:,}" for r in each for n in (r.to_person, r.wrong_team))]
        )
    header = ["below", "best: person", "wrong", "now: person", "wrong"]
    slider = Text.assemble(
        "Unsure below ", (_written(below), "title"), " ", bar(below, 32, "plain")
    )
    ladder = table(header, rows, "lrrrr", chosen=levels.index(below), gap=3)
    note = f"ticketlab route last --unsure-below {below:g}"
    return panel("Send the unsure to a person", Group(slider, "", outcome, "", ladder), note)


def _written(level: float) -> str:
    return f"{level:.2f}" if level == round(level, 2) else f"{level:g}"


def _chart(inspector: Inspector, best: Answers, now: Answers, below: float) -> Panel:
    levels = [n / 20 for n in range(21)]

    def missed(answers: Answers, level: float) -> int:
        return inspector.triage(answers, level).wrong_team

    curves = [
        Curve([missed(best, level) for level in levels], "good", dashed=True),
        Curve([missed(now, level) for level in levels], "bad", strong=True),
    ]
    mark = Mark(below, missed(now, below), "■", "plain")
    title = legend("To the wrong team", [(THIN, "good", "best"), (THICK, "bad", "now")])
    return panel(title, Chart(curves, marks=[mark], xs=levels), "threshold", padding=0)


def _missed(inspector: Inspector, answers: Answers, below: float) -> Panel:
    rows = inspector.sure_mistakes(answers, below)

    def draw(width: int, height: int) -> Text:
        return tickets_table(inspector, answers, rows[: max(0, height - 1)], width)

    return panel(f"Too sure to reach a person now: {count(len(rows), 'mistake')}", Fitted(draw))
