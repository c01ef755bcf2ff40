"""What a check is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ticketlab.core.comparing.results import Baseline, VariantResult
from ticketlab.core.guide.puzzle import Puzzle
from ticketlab.core.guide.summary import RunSummary
from ticketlab.core.training.history import History

if TYPE_CHECKING:  # a guide file is checked before the lab's first frame, which loads no numpy
    from ticketlab.core.analysis.inspection import Triage
    from ticketlab.core.analysis.scoring import Score
    from ticketlab.core.augment.risk import Evidence
    from ticketlab.core.guide.unnamed import UnnamedRun
    from ticketlab.core.passes import Spread

Figures = dict[str, float | str]
UNSURE_BELOW = 0.8
CLEAR_RISE = 1.1  # of the validation loss, from its best to the last epoch


@dataclass(frozen=True)
class Work:
    """What the student has done, as far as any check cares. None is what is not there yet."""

    run: History  # on the Train tab
    parameters: int = 0
    teams: int = 2
    train_tickets: int = 1
    valid_tickets: int = 1
    planted: int = 0  # training labels that are known to be wrong
    has_test_set: bool = True
    triage: "Callable[[int], Triage | None]" = lambda _epoch: None  # at UNSURE_BELOW
    spread: "Spread | None" = None  # of a ticket asked in train mode
    results: Mapping[str, VariantResult] = field(default_factory=dict)  # by preset, all finished
    baseline: Baseline | None = None
    series: Sequence[History] | None = None  # the task's other runs, each to its stop
    copies: int = 0  # that `run` trains on
    suspects: Sequence[bool] | None = None  # from the most suspect: whether its label is planted
    puzzle: Puzzle | None = None
    swaps: "list[Evidence] | None" = None
    unnamed: "UnnamedRun | None" = None
    score: "Score | None" = None


@dataclass(frozen=True)
class Finding:
    outcome: str
    figures: Figures = field(default_factory=dict)
    runs: tuple[RunSummary, ...] = ()  # that it rests on


NOT_SHOWN = Finding("not_shown")  # these tickets or settings cannot answer the question
Find = Callable[[Work], Finding | None]


@dataclass(frozen=True)
class Check:
    """Works out a task's right answer. `find` gives None until the student has done the work."""

    find: Find
    outcomes: tuple[str, ...]
    figures: tuple[str, ...]  # that an explanation may quote
    presets: tuple[str, ...] = ()  # the rows that it needs on the Compare tab


def check(outcomes: str, figures: str, presets: tuple[str, ...] = ()) -> Callable[[Find], Check]:
    return lambda find: Check(find, tuple(outcomes.split()), tuple(figures.split()), presets)


def summaries(*histories: History) -> tuple[RunSummary, ...]:
    return tuple(map(RunSummary.of, histories))
