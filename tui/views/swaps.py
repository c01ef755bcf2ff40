"""The evidence on a swap, in words."""

from collections import Counter

from ticketlab.core.augment.risk import Evidence
from ticketlab.tui.views.formatting import count, plain


def evidence_sentence(evidence: "Evidence") -> str:
    old, new = plain(evidence.swap.old, 30), plain(evidence.swap.new, 30)
    if not evidence.enough:
        rare, teams = min((old, evidence.old), (new, evidence.new), key=lambda w: w[1].total())
        return f"Held: “{rare}” is in {count(teams.total(), 'training ticket')}, too few to judge."
    if not evidence.risky:
        return "Not flagged: both go to much the same teams."
    return f"Risky: “{old}” is {_mostly(evidence.old)}, and “{new}” is {_mostly(evidence.new)}."


def _mostly(teams: Counter[str]) -> str:
    [(team, tickets)] = teams.most_common(1)
    return f"{tickets / teams.total():.0%} {plain(team, 30)}"
