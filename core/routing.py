"""A trained router at work: texts in, teams out, always in eval mode."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch

from ticketlab.core.batching import in_batches
from ticketlab.core.counts import Floats
from ticketlab.core.measuring import TICKETS_AT_ONCE
from ticketlab.core.router import Router
from ticketlab.core.storage.store import LAST, Store
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.vocabulary import Vocabulary


@dataclass(frozen=True)
class Routed:
    team: str
    probability: float
    unsure: bool  # a person should look at it


@dataclass(frozen=True, eq=False)
class TrainedRouter:
    """One epoch's weights, with all that is needed to use them."""

    network: Router
    vocabulary: Vocabulary
    teams: tuple[str, ...]
    epoch: int

    def __post_init__(self) -> None:
        self.network.eval()

    @classmethod
    def stored_in(cls, run: StoredRun) -> "TrainedRouter":
        run = StoredRun.read(run.folder)  # a live lab may have found a better epoch meanwhile
        weights = {name: torch.from_numpy(array) for name, array in run.weights().items()}
        network = Router(weights, run.settings.dropout, torch.Generator())
        return cls(network, *run.vocabulary(), epoch=run.history.stopping.best_epoch or 0)

    def route(self, texts: str | Iterable[str], unsure_below: float = 0) -> list[Routed]:
        """A text is unsure below that probability, or if it holds no word that the router knows."""
        return list(self.stream([texts] if isinstance(texts, str) else texts, unsure_below))

    def stream(self, texts: Iterable[str], unsure_below: float = 0) -> Iterator[Routed]:
        """Like `route`, in constant memory."""
        for batch in in_batches(texts, len):
            counts = self.vocabulary.count(batch)
            starts = range(0, len(batch), TICKETS_AT_ONCE)
            scores = [self.network(counts.between(n, n + TICKETS_AT_ONCE)) for n in starts]
            top, teams = torch.cat(scores).softmax(1).max(1)
            known = self.vocabulary.knows_a_word(counts)
            for team, p, has_word in zip(teams.tolist(), top.tolist(), known, strict=True):
                yield Routed(self.teams[team], p, not (has_word and p >= unsure_below))

    def arrays(self) -> dict[str, Floats]:
        return {name: w.contiguous().numpy() for name, w in self.network.weights().items()}


def load_router(run: str | Path = LAST, saved: str | Path | None = None) -> TrainedRouter:
    """The router that a stored run kept. `run` is an id, a folder or "last"."""
    return TrainedRouter.stored_in(Store.at(saved).find(run))
