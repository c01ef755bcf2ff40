"""A trained router at work: texts in, teams out, always in eval mode."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ticketlab.core.inputs.batching import in_batches
from ticketlab.core.inputs.counts import Floats
from ticketlab.core.inputs.vocabulary import Vocabulary
from ticketlab.core.storage.store import LAST, Store
from ticketlab.core.storage.stored import StoredRun, Unreadable
from ticketlab.core.training.measuring import TICKETS_AT_ONCE
from ticketlab.core.training.protocol import Model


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

    @classmethod
    def stored_in(cls, run: StoredRun) -> "TrainedRouter":
        from ticketlab.core.training.model import NetworkModel  # noqa: PLC0415 - loads torch

        run = StoredRun.read(run.folder)  # a live lab may have found a better epoch meanwhile
        weights, (vocabulary, teams) = run.weights(), run.vocabulary()
        try:
            model = NetworkModel.with_weights(weights, len(vocabulary), len(teams), run.settings)
        except ValueError:
            raise Unreadable(run.folder, "damaged: its weights are another network's") from None
        return cls(model, vocabulary, teams, epoch=run.history.best_epoch or 0)

    def route(self, texts: str | Iterable[str], unsure_below: float = 0) -> list[Routed]:
        """A text is unsure below that probability, or if it holds no word that the router knows."""
        return list(self.stream([texts] if isinstance(texts, str) else texts, unsure_below))

    def stream(self, texts: Iterable[str], unsure_below: float = 0) -> Iterator[Routed]:
        """Like `route`, in constant memory."""
        for batch in in_batches(texts, len):
            counts = self.vocabulary.count(batch)
            starts = range(0, len(batch), TICKETS_AT_ONCE)
            parts = (counts.between(n, n + TICKETS_AT_ONCE) for n in starts)
            log_p = np.concatenate([self.model.log_probabilities(part) for part in parts])
            teams = log_p.argmax(1)
            top = np.exp(log_p[np.arange(len(teams)), teams])
            known = self.vocabulary.knows_a_word(counts)
            for team, p, has_word in zip(teams.tolist(), top.tolist(), known, strict=True):
                yield Routed(self.teams[team], p, not (has_word and p >= unsure_below))

    def arrays(self) -> dict[str, Floats]:
        return self.model.weights()


def load_router(run: str | Path = LAST, saved: str | Path | None = None) -> TrainedRouter:
    """The router that a stored run kept. `run` is an id, a folder or "last"."""
    return TrainedRouter.stored_in(Store.at(saved).find(run))
