"""Augmented copies beside their originals, and the evidence on a swap."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from ticketlab.tui.views.formatting import number, plain
from ticketlab.tui.views.names import short_names
from ticketlab.tui.views.shapes import Fitted, bar, cell, lines, panel, table

if TYPE_CHECKING:
    from ticketlab.core.augment.approval import Approval
    from ticketlab.core.routing import Routed, TrainedRouter

_VERDICTS = {True: ("✓", "good"), False: ("✗", "bad"), None: ("?", "title")}
_ABOUT = {
    "numbers": "Other order numbers. They say nothing about the team, so the label stays true.",
    "typos": "One slip in one longer word. A person would still read it right, so the label "
    "stays true.",
}


def rules_table(approvals: Sequence["Approval"], chosen: int, width: int) -> Text:
    rows: list[list[str | Text]] = [
        [
            plain(approval.rule.name, 60),
            Text("RISKY", "bad")
            if approval.evidence and approval.evidence.risky
            else "held" * approval.held,
            f"{approval.accepted_count:,}/{len(approval.pairs):,}",
        ]
        for approval in approvals
    ]
    return table(["rule", "", "used"], rows, "*lr", width, chosen, gap=1)


def evidence_panel(approval: "Approval", all_teams: Sequence[str]) -> Panel:
    evidence = approval.evidence
    if evidence is None:
        return panel("Why it is safe", _ABOUT[approval.rule.name])

    def draw(width: int, height: int) -> RenderableType:
        words = evidence.old, evidence.new

        def share(teams: Counter[str], team: str) -> float:
            return teams[team] / (teams.total() or 1)

        teams = sorted(evidence.old + evidence.new, key=lambda t: -sum(share(w, t) for w in words))
        room = max(0, (width - 36) // 2)
        names = short_names(all_teams, max(4, width - 4 - 2 * max(12, room + 5)))

        def figure(word: Counter[str], team: str) -> Text:
            return bar(share(word, team), room, "train") + f" {share(word, team):4.0%}"

        rows: list[list[str | Text]] = [
            [names[team], *(figure(word, team) for word in words)]
            for team in teams[: max(1, height - 1)]
        ]
        header = ["team", plain(evidence.swap.old, 12), plain(evidence.swap.new, 12)]
        return table(header, rows, "*rr", width)

    sizes = f"{evidence.old.total():,} and {evidence.new.total():,} tickets"
    return panel("Teams of the tickets with each", Fitted(draw), sizes)


def queue_view(
    approval: "Approval",
    numbers: range,
    chosen: int,
    answers: "Mapping[str, Routed] | None",
    teams: Sequence[str],
    width: int,
) -> RenderableType:
    """Two rows for each copy: the texts around the change, and the router's answer to each."""
    if not numbers:
        return Text("This rule changes no training ticket.", "muted")
    half = (width - 6) // 2
    pairs = approval.pairs[numbers.start : numbers.stop]
    names = short_names(teams, half // 3)
    rows = []
    for place, (ticket, copy) in enumerate(pairs):
        old, new = _around_the_change(plain(ticket.text, 10_000), plain(copy.text, 10_000), half)
        pointer = ("▸", "key") if place == chosen else " "
        rows.append(
            Text.assemble(
                pointer, _VERDICTS[approval.verdict(numbers[place])], " ", old, " │ ", new
            )
        )
        label = Text(f"label {names[ticket.team]} · ", "muted")
        before, after = (_answer(answers, each.text, ticket.team, names) for each in (ticket, copy))
        rows.append(Text.assemble("   ", cell(label + before, half), " │ ", cell(after, half)))
    return Group(lines(*rows))


def answers_to(router: "TrainedRouter", texts: Sequence[str]) -> "dict[str, Routed]":
    return dict(zip(texts, router.route(texts), strict=True))


def _answer(
    answers: "Mapping[str, Routed] | None", text: str, label: str, names: Mapping[str, str]
) -> Text:
    if answers is None or text not in answers:
        return Text("no router yet" if answers is None else "…", "muted")
    answer = answers[text]
    said = f"{names[answer.team]} {number(answer.probability, 3)}"
    return Text(said, "muted") if answer.team == label else Text(f"✗ {said}", "bad")


def _around_the_change(old: str, new: str, width: int) -> list[Text]:
    """Both texts from a little before the first word that differs, with that word marked."""
    start = old.rfind(" ", 0, len(os.path.commonprefix([old, new]))) + 1  # noqa: RUF071
    before = max(width // 3, width - len(old) + start - 3)  # more, if the text ends soon after
    skip = 0 if start <= before else old.find(" ", start - before, start) + 1 or start
    same_end = len(os.path.commonprefix([old[start:][::-1], new[start:][::-1]]))  # noqa: RUF071
    shown = []
    for text in old, new:
        end = len(text) - same_end
        if end - start > 30:  # several changes: mark the first word alone
            end = start
        end = (text + " ").index(" ", end)
        parts = (
            "…" * bool(skip) + text[skip:start],
            (text[start:end], "chosen"),
            text[end : end + width],
        )
        shown.append(cell(Text.assemble(*parts), width))
    return shown
