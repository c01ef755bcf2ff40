"""A trained router at work: texts in, teams out, always in eval mode."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ticketlab.core.inputs.batching import in_batches
from ticketlab.core.inputs.counts import Floats
from ticketlab.core.inputs.vocabulary import Vocabulary
from ticketlab.core.settings import Settings
from ticketlab.core.storage.layout import Unreadable
from ticketlab.core.storage.store import LAST, Store
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.training.measuring import TICKETS_AT_ONCE
from ticketlab.core.training.protocol import Model

# From weights, the numbers of inputs and teams, and settings. ValueError if they do not fit.
BuildModel = Callable[[Mapping[str, Floats], int, int, Settings], Model]


@dataclass(frozen=True)
class Routed:
    team: str
    probability: float
    unsure: bool  # a person should look at it


@dataclass(frozen=True, eq=False)
class TrainedRouter:
    """One epoch's weights, with all that is needed to use them."""

    model: Model
    vocabulary: Vocabulary
    teams: tuple[str, ...]
    epoch: int
    threshold: float = 0  # the one stored with its run: below it, an answer is unsure

    @classmethod
    def stored_in(cls, run: StoredRun, build: BuildModel | None = None) -> "TrainedRouter":
        """A run of a student's own code needs `build`, which makes that code's network."""
        run.check_settings()
        if build is None:
            run.check_code(None)
        (epoch, weights), (vocabulary, teams) = run.kept_weights(), run.vocabulary()
        threshold = run.threshold()
        try:
            model = (build or _built_in)(weights, len(vocabulary), len(teams), run.settings)
        except ValueError:
            raise Unreadable(run.folder, "damaged: its weights are another network's") from None
        return cls(model, vocabulary, teams, epoch, threshold)

    def route(self, texts: str | Iterable[str], unsure_below: float | None = None) -> list[Routed]:
        """A text is unsure below that probability, or if it holds no word that the router knows.

        Without `unsure_below`, the router's own threshold counts.
        """
        return list(self.stream([texts] if isinstance(texts, str) else texts, unsure_below))

    def stream(self, texts: Iterable[str], unsure_below: float | None = None) -> Iterator[Routed]:
        """Like `route`, in constant memory."""
        least = self.threshold if unsure_below is None else unsure_below
        for batch in in_batches(texts, len):
            counts = self.vocabulary.count(batch)
            starts = range(0, len(batch), TICKETS_AT_ONCE)
            parts = (counts.between(n, n + TICKETS_AT_ONCE) for n in starts)
            log_p = np.concatenate([self.model.log_probabilities(part) for part in parts])
            teams = log_p.argmax(1)
            top = np.exp(log_p[np.arange(len(teams)), teams])
            known = self.vocabulary.knows_a_word(counts)
            for team, p, has_word in zip(teams.tolist(), top.tolist(), known, strict=True):
                yield Routed(self.teams[team], p, not (has_word and p >= least))

    def arrays(self) -> dict[str, Floats]:
        return self.model.weights()


def load_router(run: str | Path = LAST, saved: str | Path | None = None) -> TrainedRouter:
    """The router that a stored run kept. `run` is an id, a folder or "last"."""
    return TrainedRouter.stored_in(Store.at(saved).find(run))


def _built_in(weights: Mapping[str, Floats], inputs: int, teams: int, settings: Settings) -> Model:
    if settings.hidden * inputs > sum(weight.size for weight in weights.values()):
        raise ValueError("too few weights")  # and making that network could fill the memory
    from ticketlab.core.training.model import NetworkModel  # noqa: PLC0415 - loads torch

    return NetworkModel.with_weights(weights, inputs, teams, settings)
