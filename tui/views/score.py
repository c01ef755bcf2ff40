"""A router's result on the test set."""

from typing import TYPE_CHECKING

from rich.console import Group, RenderableType

from ticketlab.tui.views.formatting import NOTHING, count, number, percent, plain
from ticketlab.tui.views.shapes import table

if TYPE_CHECKING:
    from ticketlab.core.analysis.scoring import Score


def look_sentence(score: "Score") -> str:
    if score.look is None:
        return "This look at the test set could not be counted: the runs' folder is not writable."
    if score.look == 1:
        return "This is your first look at this test set, so the estimate is fair."
    return (
        f"This is look {score.look} at this test set. Each choice that you make after a look fits "
        "the router to these tickets, so the score flatters it. Choose on validation."
    )


def score_view(score: "Score") -> RenderableType:
    low, high = map(percent, score.interval)
    rows = [
        [
            plain(team.team, 48),
            f"{team.tickets:,}",
            f"{team.right:,}",
            percent(team.right / team.tickets) if team.tickets else NOTHING,
            percent(team.right / team.sent) if team.sent else NOTHING,
        ]
        for team in score.teams
    ]
    return Group(
        f"Test accuracy {percent(score.accuracy)} (95% interval {low} to {high}), "
        f"loss {number(score.loss)}",
        f"{score.wrong:,} wrong of {count(score.tickets, 'ticket')}\n",
        table(["team", "tickets", "right", "recall", "precision"], rows, "lrrrr"),
        f"\n{look_sentence(score)}",
    )
