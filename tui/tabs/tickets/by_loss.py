"""The validation tickets behind an epoch's loss."""

from collections.abc import Callable, Sequence

from rich.console import RenderableType
from rich.panel import Panel
from rich.text import Text

from ticketlab.core.analysis.inspection import Inspector, Pushes
from ticketlab.core.errors import LabError
from ticketlab.core.tickets import Ticket
from ticketlab.core.training.measuring import Answers
from ticketlab.tui.views.formatting import number, percent, plain, quoted
from ticketlab.tui.views.modes import MARKS
from ticketlab.tui.views.names import short_names
from ticketlab.tui.views.shapes import Fitted, Stacked, columns, key_hints, lines, panel, table

_NAME_WIDTH = 20


def tickets_table(
    inspector: Inspector,
    answers: Answers,
    rows: Sequence[int],
    width: int,
    chosen: int | None = None,
) -> Text:
    names = short_names(inspector.teams, width // 6)
    cells: list[list[str | Text]] = []
    for row in rows:
        ticket, (mark, style) = inspector.tickets[row], MARKS[bool(answers.right[row])]
        cells.append(
            [
                number(float(answers.loss[row]), 2),
                names[ticket.team],
                Text(f"{mark} {names[inspector.teams[answers.team[row]]]}", style),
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
    inspector: Inspector, epochs: Sequence[Answers], row: int, pushes: Pushes | LabError | None
) -> Panel:
    ticket, cost = inspector.tickets[row], inspector.cost(epochs[-1], row)
    names = short_names(inspector.teams, _NAME_WIDTH)

    def facts_for(width: int) -> list[str | Text]:
        every = -(-len(epochs) // max(1, width - 36))
        losses = [float(answers.loss[row]) for answers in epochs[::-every][::-1]]
        [spark] = columns([loss / (max(losses) or 1) for loss in losses])
        first, last = (number(float(epochs[n].loss[row]), 2) for n in (0, -1))
        loss = number(cost.loss, 2)
        return [
            f"loss = -ln p({names[ticket.team]}) = -ln {cost.p_right:.3g} = {loss}",
            f"It adds {loss}/{len(inspector.tickets):,} = {number(cost.of_mean)} to the mean loss: "
            f"{percent(cost.share)} of it.",
            Text.assemble(f"Its loss by epoch: {first} ", (spark, "valid"), f" {last}"),
            why(),
        ]

    def why() -> str | Text:
        if not isinstance(pushes, Pushes):
            return Text(plain(str(pushes or "…")), "muted")
        words = (f"{plain(word, 24)} {push:+.2f}" for word, push in pushes.words[:8] if push > 0)
        return f"Epoch {pushes.epoch} says {names[pushes.team]} for: {', '.join(words)}"

    return ticket_panel(ticket, facts_for)
