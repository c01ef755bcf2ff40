"""Which settings to try next. It trains nothing, and the same losses give the same path.

It starts from a recipe that suits most tickets, and moves one setting by one step at a time.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

from ticketlab.core.inputs.features import richest_inputs
from ticketlab.core.kinds import Value
from ticketlab.core.settings import Settings
from ticketlab.core.tickets import Dataset

RUNS_AT_ONCE = 4  # fixed, so that the path never depends on the number of cores
Losses = Mapping[Settings, float]  # the best validation loss of each run so far, in their order


@dataclass(frozen=True)
class Search:
    plain: Settings  # what the user would have trained
    recipe: Settings
    steps: Mapping[str, tuple[Value, ...]]  # for each setting, its values in order
    usual_runs: int

    @classmethod
    def on(cls, dataset: Dataset, plain: Settings) -> "Search":
        """The more text there is, the smaller the networks, and the fewer the runs."""
        tickets = len(dataset.train) * plain.train_share
        characters = sum(len(ticket.text) for ticket in dataset.train) * plain.train_share
        richest = richest_inputs(ticket.text for ticket in dataset.train)
        large = characters > 6e6
        widest = 128 if large else 256 if characters > 1e6 else 512
        recipe: dict[str, Value] = {
            "inputs": richest,
            "weighting": "tfidf",
            "hidden": 128,
            "dropout": 0.5,
            "word_dropout": 0.5,
            "weight_decay": 0,
            "averaging": True,
            "lr": 0.004,
            "batch_size": 32 if tickets < 1000 else 128 if tickets < 20_000 else 256,
            "patience": 2 if large else 3,
            "epochs": 40,
        }
        steps: dict[str, tuple[Value, ...]] = {
            "inputs": tuple(dict.fromkeys(["words", "words,pairs", richest])),
            "word_dropout": (0, 0.3, 0.5, 0.7, 0.85),
            "dropout": (0, 0.25, 0.5, 0.75, 0.9),
            "lr": (0.0005, 0.001, 0.002, 0.004, 0.008, 0.016),
            "hidden": tuple(n for n in (32, 64, 128, 256, 512) if n <= widest),
            "weight_decay": (0, 0.1, 0.5),
            "averaging": (False, True),
            "weighting": ("counts", "tfidf"),
        }
        usual_runs = 6 if characters > 3e7 else 14 if large else 18 if tickets > 6000 else 26
        return cls(plain, plain.changed(recipe), steps, usual_runs)

    def next_runs(self, losses: Losses) -> list[Settings]:
        """None are left once no step from the best run is untried."""
        if not losses:
            return list(dict.fromkeys([self.recipe, self.plain]))
        return [run for run in dict.fromkeys(self._ideas(losses)) if run not in losses][
            :RUNS_AT_ONCE
        ]

    def _ideas(self, losses: Losses) -> Iterator[Settings]:
        # The plain run is only there to be beaten: it differs from the recipe in too many ways.
        own = {run: loss for run, loss in losses.items() if run != self.plain or run == self.recipe}
        best = best_of(own)
        gains: dict[str, tuple[float, Value, Value]] = {}  # setting -> gain, better, worse
        tries: Counter[str] = Counter()
        for name, better, worse in single_changes(own):
            tries[name] += 1
            values = getattr(better, name), getattr(worse, name)
            if getattr(best, name) in values and math.isfinite(own[better]):
                gains[name] = max(
                    gains.get(name, (0, *values)), (own[worse] - own[better], *values)
                )
        # Steps that helped another run may help the best one too, so take them all at once.
        yield best.changed({name: better for name, (_, better, _) in gains.items()})

        def order(step: tuple[str, Value]) -> tuple[bool, bool, int]:
            """First go on in a direction that helped, and last take a step that has hurt."""
            name, value = step
            _, better, worse = gains.get(name, (0, None, None))
            onward = better == getattr(best, name) != getattr(self.recipe, name) and value != worse
            was_tried = any(getattr(run, name) == value for run in own)
            return was_tried, not onward, tries[name]

        for name, value in sorted(self._steps_from(best), key=order):
            yield best.changed({name: value})

    def _steps_from(self, run: Settings) -> Iterator[tuple[str, Value]]:
        for name, values in self.steps.items():
            place = values.index(getattr(run, name))
            for other in place + 1, place - 1:
                if 0 <= other < len(values):
                    yield name, values[other]


def best_of(losses: Losses) -> Settings:
    """Of equal ones, the first that was tried."""
    return min(losses, key=losses.__getitem__)


def single_changes(losses: Losses) -> Iterator[tuple[str, Settings, Settings]]:
    """Each two runs that differ in one setting alone: its name, the better run, and the worse."""
    for better, worse in combinations(sorted(losses, key=losses.__getitem__), 2):
        if len(changed := better.differences(worse)) == 1:
            yield next(iter(changed)).name, better, worse
