"""A router's result on the test set."""

from typing import TYPE_CHECKING

from rich.console import Group, RenderableType

from ticketlab.tui.views.look import table
from ticketlab.tui.views.words import NOTHING, count, number, percent, plain

if TYPE_CHECKING:
    from ticketlab.core.exam import Exam


def look_sentence(exam: "Exam") -> str:
    if exam.look is None:
        return "This look at the test set could not be counted: the runs' folder is not writable."
    if exam.look == 1:
        return "This is your first look at this test set, so the estimate is fair."
    return (
        f"This is look {exam.look} at this test set. Each choice that you make after a look fits "
        "the router to these tickets, so the score flatters it. Choose on validation."
    )


def exam_view(exam: "Exam") -> RenderableType:
    low, high = map(percent, exam.interval)
    rows = [
        [
            plain(team.team, 48),
            f"{team.tickets:,}",
            f"{team.right:,}",
            percent(team.right / team.tickets) if team.tickets else NOTHING,
            percent(team.right / team.sent) if team.sent else NOTHING,
        ]
        for team in exam.teams
    ]
    return Group(
        f"Test accuracy {percent(exam.accuracy)} (95% interval {low} to {high}), "
        f"loss {number(exam.loss)}",
        f"{exam.wrong:,} wrong of {count(exam.tickets, 'ticket')}\n",
        table(["team", "tickets", "right", "recall", "precision"], rows, "lrrrr"),
        f"\n{look_sentence(exam)}",
    )
