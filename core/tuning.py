"""Finding good settings by the validation loss alone. The test set has no part in it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from ticketlab.core.comparing.tuning_search import Search, best_of, single_changes
from ticketlab.core.comparison import Comparison
from ticketlab.core.errors import LabError
from ticketlab.core.kinds import Value
from ticketlab.core.run import Run
from ticketlab.core.settings import SETTINGS, Settings, Step
from ticketlab.core.state import State
from ticketlab.core.storage.store import Store
from ticketlab.core.system.limits import DEFAULT_THREADS
from ticketlab.core.training.history import History
from ticketlab.core.training.protocol import AfterBatch
from ticketlab.core.variants import Variant

_CLEAR_SHARE = 0.03  # with one seed, less than this may well be luck
Train = Callable[[Sequence[Variant]], Iterable[Variant]]


@dataclass(frozen=True)
class Effect:
    """Two runs that differ in one setting alone, of which the better has the winner's value."""

    setting: str
    value: Value
    instead_of: Value
    loss: float
    loss_instead: float

    @property
    def share(self) -> float:
        """By which the loss is lower."""
        return 1 - self.loss / self.loss_instead

    @property
    def is_clear(self) -> bool:
        return self.share >= _CLEAR_SHARE


class Tuning:
    """A search on a comparison's tickets. Runs that are stored already are not trained again."""

    def __init__(
        self, comparison: Comparison, runs: int | None = None, keep: Settings | None = None
    ) -> None:
        """From `keep` come the seed and the choice of tickets, which are not searched."""
        self.comparison = comparison
        self.plain = Settings().changed((keep or Settings()).of_step(Step.CHOOSING))
        self._search = Search.on(comparison.dataset, self.plain)
        self.most_runs = runs or self._search.usual_runs
        self.tried: tuple[History, ...] = ()  # each up to its stop; empty if it failed

    def search(self, train: Train | None = None) -> Iterator[History]:
        """Yields each run as it ends. `train` is `Comparison.train` with `until_stop`."""
        train = train or partial(self.comparison.train, until_stop=True)
        while runs := self._search.next_runs(self._losses())[: self.most_runs - len(self.tried)]:
            wanted = len(self.tried) + len(runs)
            for run in train([Variant(settings) for settings in runs]):
                failed = self.comparison.failure(run)
                history = History(run.settings) if failed else self.comparison.history(run, True)
                self.tried += (history,)
                yield history
            if len(self.tried) < wanted:  # cancelled
                return

    @property
    def leader(self) -> History | None:
        losses = self._losses()
        found = [h for h in self.tried if h.best and h.settings == best_of(losses)]
        return found[0] if found else None

    @property
    def winner(self) -> History:
        if self.leader:
            return self.leader
        failures = (self.comparison.failure(Variant(h.settings)) for h in self.tried)
        raise LabError(f"No run gave a router. {next(filter(None, failures), 'All diverged.')}")

    def save_winner(
        self, store: Store, threads: int = DEFAULT_THREADS, progress: AfterBatch = lambda _: None
    ) -> State:
        """Train it once more as an ordinary run: the search kept only its figures."""
        winner = self.winner
        with Run(self.comparison.dataset, winner.settings, store, threads=threads) as run:

            def after_batch(share: float) -> None:
                progress((len(run.state.history) + share) / len(winner))

            for _ in run.epochs(after_batch):
                pass
        return run.state

    def effects(self) -> list[Effect]:
        """What helped, the most first. Each is set against its default, if that was tried."""
        losses, winner = self._losses(), self.winner.settings
        found: dict[str, list[Effect]] = {}
        for name, better, worse in single_changes(losses):
            if getattr(better, name) == getattr(winner, name) and 0 < losses[worse] < math.inf:
                values = getattr(better, name), getattr(worse, name)
                effect = Effect(name, *values, losses[better], losses[worse])
                found.setdefault(name, []).append(effect)
        chosen = (
            min(effects, key=lambda e: (e.instead_of != SETTINGS[e.setting].default, e.loss))
            for effects in found.values()
        )
        return sorted(chosen, key=lambda effect: -effect.share)

    def _losses(self) -> dict[Settings, float]:
        return {h.settings: h.best.valid_loss if h.best else math.inf for h in self.tried}
