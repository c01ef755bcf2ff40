"""The mistakes of the best epoch, beside those of the epoch under review."""

import math
from collections import Counter

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from ticketlab.core.analysis.inspection import Inspector
from ticketlab.core.training.history import Record
from ticketlab.core.training.measuring import Answers
from ticketlab.tui.views.formatting import number, plain
from ticketlab.tui.views.names import short_names
from ticketlab.tui.views.shapes import Beside, Fitted, Stacked, lines, panel, table

Confusion = Counter[tuple[int, int]]

_LIMITS = 0.6, 0.9


def mistakes_view(inspector: Inspector, *sides: tuple[str, Record, Answers]) -> Beside:
    tallies = [inspector.mistakes_by_sureness(answers, _LIMITS) for *_, answers in sides]
    most = max(map(max, tallies))  # so that the bars of both sides have one scale
    best, now = (
        _side(inspector, *side, _how_sure(tally, most))
        for side, tally in zip(sides, tallies, strict=True)
    )
    return Beside(best, now)


def _side(
    inspector: Inspector, title: str, record: Record, answers: Answers, how_sure: Fitted
) -> Panel:
    confusion, teams = inspector.confusion(answers), inspector.teams

    def draw(width: int, height: int) -> RenderableType:
        figures: list[list[str | Text]] = [
            ["wrong tickets", str(record.wrong)],
            ["sure when wrong", number(record.sure_when_wrong, 3)],
            ["worst ticket's loss", number(record.worst_loss, 2)],
        ]
        left = height - 9
        fits = (width - 9) // len(teams) > 3 and len(teams) + 2 <= left
        top = Group(
            table([], figures, "lr"),
            "",
            how_sure,
            "",
            _matrix(confusion, teams, width)
            if fits
            else _pairs(confusion, teams, width, min(10, left)),
        )
        return Stacked(top, Fitted(lambda *size: _surest(inspector, answers, *size)))

    return panel(title, Fitted(draw))


def _how_sure(tally: list[int], most: int) -> Fitted:
    low, high = _LIMITS
    names = f"below {low}", f"{low} to {high}", f"{high} or more"

    def draw(width: int, _height: int) -> Text:
        cells = min(1, max(1, width - 18) / max(1, most))  # for each mistake
        rows: list[list[str | Text]] = [
            [name, f"{n:,}".rjust(3), Text("■" * math.ceil(n * cells), "bad")]
            for name, n in zip(names, tally, strict=True)
        ]
        return lines(Text("Mistakes, by how sure it is", "muted"), table([], rows, "lrl", gap=1))

    return Fitted(draw)


def _matrix(confusion: Confusion, teams: tuple[str, ...], width: int) -> Text:
    each = min(10, (width - 9) // len(teams) - 1)
    down, across = (short_names(teams, n) for n in (width - len(teams) * (each + 1), each))
    rows: list[list[str | Text]] = [
        [down[name], *(_tally(confusion[right, said], right == said) for said in range(len(teams)))]
        for right, name in enumerate(teams)
    ]
    matrix = table(["", *across.values()], rows, "l" + "r" * len(teams), gap=1)
    return lines(Text("Right team down, answer across", "muted"), matrix)


def _tally(tickets: int, right: bool) -> Text:
    return Text(str(tickets), "good" if right else "bad") if tickets else Text("·", "faint")


def _pairs(confusion: Confusion, teams: tuple[str, ...], width: int, height: int) -> Text:
    """The most confused teams, where the matrix does not fit."""
    names = short_names(teams, (width - 8) // 2)
    pairs = [
        [str(n), f"{names[teams[right]]} → {names[teams[said]]}"]
        for (right, said), n in confusion.most_common()
        if right != said
    ]
    return table(["n", "right team → answer"], pairs[: max(1, height - 1)], "r*", width)


def _surest(inspector: Inspector, answers: Answers, width: int, height: int) -> RenderableType:
    names = short_names(inspector.teams, width // 5)
    rows: list[list[str | Text]] = [
        [
            number(float(answers.confidence[row]), 2),
            Text(names[inspector.teams[answers.team[row]]], "bad"),
            plain(inspector.tickets[row].text, width),
        ]
        for row in inspector.sure_mistakes(answers)[: max(0, height - 2)]
    ]
    if height < 5 or not rows:
        return ""
    return Group("", table(["sure", "answer", "its surest mistakes"], rows, "rl*", width))
