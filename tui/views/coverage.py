"""The caution that goes with a figure from a tiny set, or from one that lacks teams."""

from ticketlab.core.analysis.coverage import Coverage
from ticketlab.tui.views.formatting import count


def coverage_sentence(coverage: Coverage, kind: str = "validation") -> str:
    """To follow the figures. Empty if the set is sound."""
    missing = coverage.teams_missing
    teams = f"{count(missing, 'team')} {'has' if missing == 1 else 'have'}"
    if coverage.too_few:
        tickets = count(coverage.tickets, f"{kind} ticket".strip())
        and_teams = f", and {teams} none" if missing else ""
        return f"The figures come from {tickets}{and_teams}: too few to judge by."
    if missing:
        ticket, them = f"{kind} ticket".strip(), "it" if missing == 1 else "them"
        return f"{teams} no {ticket}, so the figures say nothing about {them}."
    return ""


def coverage_words(coverage: Coverage) -> str:
    """To stand beside a figure where a sentence has no room. Empty if the set is sound."""
    if coverage.too_few:
        return f"only {count(coverage.tickets, 'ticket')}"
    return f"lacks {count(coverage.teams_missing, 'team')}" if coverage.teams_missing else ""
