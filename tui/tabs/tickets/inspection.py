"""The validation tickets behind an epoch's loss."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from ticketlab.core.tickets import Ticket
from ticketlab.core.training.history import History, Record
from ticketlab.tui.views.chart import Chart, Curve, Mark
from ticketlab.tui.views.curves import legend
from ticketlab.tui.views.formatting import count, number, percent, plain, quoted
from ticketlab.tui.views.shapes import Fitted, Stacked, bar, columns, key_hints, lines, panel, table

if TYPE_CHECKING:
    from ticketlab.core.analysis.inspection import Inspector
    from ticketlab.core.routing import TrainedRouter
    from ticketlab.core.training.measuring import Answers


def tickets_table(
    inspector: "Inspector", answers: "Answers", rows: Sequence[int], chosen: int, width: int
) -> Text:
    most = width // 6
    cells: list[list[str | Text]] = []
    for row in rows:
        ticket, right = inspector.tickets[row], bool(answers.right[row])
        answer = plain(inspector.teams[answers.team[row]], most)
        cells.append(
            [
                number(float(answers.loss[row]), 2),
                plain(ticket.team, most),
                Text(f"✓ {answer}", "good") if right else Text(f"✗ {answer}", "bad"),
                number(float(answers.confidence[row]), 2),
                plain(ticket.text, width),
            ]
        )
    return table(["loss", "right team", "answer", "sure", "text"], cells, "rllr*", width, chosen)


def ticket_panel(ticket: Ticket, facts_for: Callable[[int], list[str | Text]]) -> Panel:
    """As much of its text as fits above the facts, which are made for a width."""

    def draw(width: int, height: int) -> RenderableType:
        facts = facts_for(width)
        room = max(1, height - len(facts))
        text = Text(quoted(ticket.text, room * width - 8 * (room - 1) - 2), "italic")
        return Stacked(text, lines(*facts), top_height=room)

    return panel(f"Ticket {plain(ticket.id, 30)}", Fitted(draw), key_hints([("i", "in full")]))


def loss_panel(
    inspector: "Inspector", epochs: Sequence["Answers"], row: int, kept: "TrainedRouter | None"
) -> Panel:
    ticket, cost = inspector.tickets[row], inspector.cost(epochs[-1], row)

    def facts_for(width: int) -> list[str | Text]:
        every = -(-len(epochs) // max(1, width - 36))
        losses = [float(answers.loss[row]) for answers in epochs[::-every][::-1]]
        [spark] = columns([loss / (max(losses) or 1) for loss in losses])
        first, last = (number(float(epochs[n].loss[row]), 2) for n in (0, -1))
        loss, team = number(cost.loss, 2), plain(ticket.team, 20)
        facts: list[str | Text] = [
            f"loss = -ln p({team}) = -ln {cost.p_right:.3g} = {loss}",
            f"It adds {loss}/{len(inspector.tickets):,} = {number(cost.of_mean)} to the mean loss: "
            f"{percent(cost.share)} of it.",
            Text.assemble(f"Its loss by epoch: {first} ", (spark, "valid"), f" {last}"),
        ]
        if kept:
            team, pushes = inspector.pushing_words(kept, row)
            words = (f"{plain(token, 20)} {push:+.2f}" for token, push in pushes[:8] if push > 0)
            facts.append(f"Epoch {kept.epoch} says {plain(team, 20)} for: {', '.join(words)}")
        return facts

    return ticket_panel(ticket, facts_for)


def best_and_now(best: Record, now: Record) -> Text:
    return table(
        ["", f"best: epoch {best.epoch}", f"now: epoch {now.epoch}"],
        [
            ["wrong tickets", str(best.wrong), str(now.wrong)],
            ["sure when wrong", *(number(r.sure_when_wrong, 3) for r in (best, now))],
            ["worst ticket's loss", *(number(r.worst_loss, 2) for r in (best, now))],
        ],
        "lrr",
    )


def mistakes_panel(inspector: "Inspector", answers: "Answers", title: str) -> Panel:
    """The confusion matrix; where it does not fit, the most confused pairs."""
    confusion, teams = inspector.confusion(answers), inspector.teams

    def draw(width: int, height: int) -> RenderableType:
        sure = sorted(answers.confidence[~answers.right].tolist())
        every = -(-len(sure) // max(1, width - 22)) or 1
        how_sure = Text.assemble("How sure, each wrong: ", (columns(sure[::every])[0], "bad"))
        each = (width - 9) // len(teams) - 1
        if each >= 3 and len(teams) + 3 <= height:
            header = ["", *(plain(team)[: min(each, 10)] for team in teams)]
            rows = [
                [
                    Text(plain(name, 8)),
                    *(_tally(confusion[right, said], right == said) for said in range(len(teams))),
                ]
                for right, name in enumerate(teams)
            ]
            return Group(lines(how_sure, ""), table(header, rows, "l" + "r" * len(teams), gap=1))
        most = (width - 8) // 2
        pairs = [
            [str(n), f"{plain(teams[right], most)} → {plain(teams[said], most)}"]
            for (right, said), n in confusion.most_common()
            if right != said
        ]
        listing = table(["n", "right team → answer"], pairs[: max(1, height - 3)], "r*", width)
        return Group(lines(how_sure, ""), listing)

    return panel(title, Fitted(draw), "right team down, answer across" if len(teams) <= 6 else "")


def _tally(tickets: int, right: bool) -> Text:
    return Text(str(tickets), "good" if right else "bad") if tickets else Text("·", "faint")


def triage_panel(
    inspector: "Inspector", epochs: dict[str, "Answers"], unsure_below: float
) -> Panel:
    results = [inspector.triage(answers, unsure_below) for answers in epochs.values()]
    fates = [
        ("to a person", "valid", [r.to_person for r in results]),
        ("to the wrong team", "bad", [r.wrong_team for r in results]),
        ("to the right team", "good", [r.right_team for r in results]),
    ]
    now = table(
        ["tickets that go", *epochs],
        [[Text(fate, style), *(f"{n:,}" for n in tickets)] for fate, style, tickets in fates],
        "lrr",
    )
    levels = sorted({0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, unsure_below})
    rows = []
    for level in levels:
        each = [inspector.triage(answers, level) for answers in epochs.values()]
        rows.append(
            [f"{level:.2f}", *(f"{n:,}" for r in each for n in (r.to_person, r.wrong_team))]
        )
    header = ["below", "best: person", "wrong", "now: person", "wrong"]
    slider = Text.assemble(
        "Unsure below ", (f"{unsure_below:.2f} ", "title"), bar(unsure_below, 40, "valid")
    )
    ladder = table(header, rows, "lrrrr", chosen=levels.index(unsure_below), gap=3)
    note = f"ticketlab route last --unsure-below {unsure_below:g}"
    return panel("Send the unsure to a person", Group(slider, "", now, "", ladder), note)


def memorising_panel(history: History, planted: int) -> Panel:
    learned, best = history.column("memorised"), history.best
    chart = Chart(
        [Curve([planted] * len(history), "muted", dashed=True), Curve(learned, "bad")],
        history.settings.epochs,
        marks=[Mark(best.epoch, best.memorised, "●", "good")] if best else [],
    )
    title = legend(
        f"Learned by heart: {learned[-1]} of {count(planted, 'wrong label')}",
        [("●", "good", "best")],
    )
    return panel(title, chart, padding=0)
