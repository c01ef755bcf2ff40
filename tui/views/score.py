"""A router's result on the test set, or on another labelled file."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.text import Text

from ticketlab.tui.views.coverage import coverage_sentence
from ticketlab.tui.views.formatting import NOTHING, count, number, percent, plain
from ticketlab.tui.views.names import short_names
from ticketlab.tui.views.shapes import table
from ticketlab.tui.views.threshold import effect_sentence

if TYPE_CHECKING:
    from ticketlab.core.analysis.scoring import Overlap, Score

_UNKNOWN_TEAMS_NAMED = 5


def look_sentence(score: "Score", what: str = "this test set", fair: bool = True) -> str:
    """Not `fair` if something else flatters the score, or may."""
    if score.look is None:
        return f"This look at {what} could not be counted: the runs' folder is not writable."
    if score.look == 1 and score.seen:
        return f"This is your first look at {what}, apart from {count(score.seen, 'ticket')}."
    if score.look == 1 and score.unplaced_looks:
        return (
            f"This is your first look at {what}, unless you tested an earlier version of it with "
            "ticketlab 0.1, which did not record the tickets."
        )
    if score.look == 1:
        return f"This is your first look at {what}{', so the estimate is fair' * fair}."
    partly = f" (you have seen {score.seen:,} of its {score.tickets:,} tickets)"
    return (
        f"This is look {score.look} at {what}{partly * (score.seen < score.tickets)}. Each choice "
        "that you make after a look fits the router to these tickets, so the score flatters it. "
        "Choose on validation."
    )


def overlap_sentence(overlap: "Overlap | None") -> str:
    if overlap is None:
        return (
            "The run's own tickets have moved or changed, so it is not known whether the router "
            "was trained on any of these. If they have moved, add --data."
        )
    if not (overlap.trained_on or overlap.validated_on):
        return "The router was trained on none of these tickets."
    trained = f"The router was trained on {overlap.trained_on:,} of these tickets"
    validated = f", and its epoch was chosen on {overlap.validated_on:,}"
    return f"{trained}{validated * bool(overlap.validated_on)}. They flatter the score."


def score_parts(score: "Score", kind: str, width: int | None) -> list[str | Text]:
    """Sentences and tables. `kind` is empty for a file that is not the run's test set."""
    low, high = map(percent, score.interval)
    accuracy = f"{kind} accuracy".strip().capitalize()
    parts: list[str | Text] = [
        f"{accuracy} {percent(score.accuracy)} (95% interval {low} to {high}), "
        f"loss {number(score.loss)}",
        f"{score.wrong:,} wrong of {count(score.tickets, 'ticket')}",
        *filter(None, [coverage_sentence(score.coverage, kind)]),
        "",
        _teams_table(score, min(48, (width or 100) - 36)),
    ]
    if score.confused:
        parts += ["", _confusion_table(score, min(48, ((width or 120) - 26) // 2))]
    for sentence in _threshold_sentences(score, kind):
        parts += ["", sentence]
    return parts


def _teams_table(score: "Score", name_width: int) -> Text:
    names = short_names((team.team for team in score.teams), max(12, name_width))
    rows = [
        [
            names[team.team],
            f"{team.tickets:,}",
            f"{team.right:,}",
            percent(team.right / team.tickets) if team.tickets else NOTHING,
            percent(team.right / team.sent) if team.sent else NOTHING,
        ]
        for team in score.teams
    ]
    return table(["team", "tickets", "right", "recall", "precision"], rows, "lrrrr")


def _confusion_table(score: "Score", name_width: int) -> Text:
    names = short_names((team.team for team in score.teams), max(12, name_width))
    rows = [
        [names[pair.team], names[pair.sent_to], f"{pair.tickets:,}", f"{pair.other_way:,}"]
        for pair in score.confused
    ]
    return table(["most confused", "sent to", "tickets", "the other way"], rows, "llrr")


def _threshold_sentences(score: "Score", kind: str) -> Iterator[str]:
    if effect := score.threshold:
        yield f"With the threshold of {effect.threshold}, {effect_sentence(effect, kind)}"
    if unknown := score.unknown:
        teams = [f"{plain(team, 40)} ({n:,})" for team, n in unknown.teams.items()]
        if more := teams[_UNKNOWN_TEAMS_NAMED:]:
            teams[_UNKNOWN_TEAMS_NAMED:] = [f"and {len(more):,} more"]
        caught = f"{unknown.caught:,} of them ({percent(unknown.share_caught)})"
        yield (
            f"Not in these figures: {count(unknown.tickets, 'ticket')} of teams that the router "
            f"does not know: {', '.join(teams)}. "
        ) + (
            f"The threshold sends {caught} to a person."
            if score.threshold
            else f"The run has no threshold, so {caught} would go to a person. "
            "To store one: ticketlab runs threshold"
        )
