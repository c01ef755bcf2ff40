"""A run: the trainer, the best router so far, and saving, moved on one epoch at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Self

import torch

from ticketlab.core.corpus import prepare
from ticketlab.core.history import History
from ticketlab.core.machine import DEFAULT_THREADS
from ticketlab.core.router import Router
from ticketlab.core.routing import TrainedRouter
from ticketlab.core.settings import Settings
from ticketlab.core.state import State
from ticketlab.core.storage.saver import Saver
from ticketlab.core.storage.store import Store
from ticketlab.core.storage.stored import Origin, Sizes, StoredRun, identity
from ticketlab.core.tickets import Copy, Dataset
from ticketlab.core.trainer import Trainer


class Run:
    """Iterate over `epochs()` to train to the end, or call `step()`.

    With a `store` it saves itself. To resume a stored run, pass it as `resumed` and step from
    the start: the replay restores the optimizer and the random stream, so neither is stored.
    """

    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        store: Store | None = None,
        *,
        copies: Sequence[Copy] = (),
        resumed: StoredRun | None = None,
        threads: int = DEFAULT_THREADS,
    ) -> None:
        if resumed:
            resumed.check_tickets(dataset)
        corpus = prepare(dataset, settings, resumed.copies() if resumed else copies)
        self.corpus, self.sizes = corpus, Sizes.of(dataset, corpus, settings)
        self.state = State(History(settings))
        self._trainer = Trainer(corpus, settings, threads)
        self._earlier = resumed.history if resumed else self.state.history
        self._ahead: State | None = None
        self._saver = store and Saver(
            store,
            identity(dataset, settings, corpus.copies),
            self._origin(dataset, threads),
            corpus,
            resumed,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Forget the epoch trained ahead, and let go of the folder."""
        if self._saver:
            self._saver.close()

    def epochs(self, after_batch: Callable[[float], None] | None = None) -> Iterator[State]:
        """Step to the end of the run."""
        while self.state.history.can_go_on(carry_on=self._earlier.carried_on):
            self.train_ahead(after_batch)
            yield self.step()

    def train_ahead(self, after_batch: Callable[[float], None] | None = None) -> None:
        """Do the next epoch's work now. It counts only once `step` is called."""
        if self._ahead:
            return
        record, answers = self._trainer.epoch(after_batch)
        before = self.state
        history = before.history.plus(record)
        kept = self._keep(record.epoch) if history.best is record else before.kept
        stored = self._earlier.records[record.epoch - 1 : record.epoch]
        differs = before.replay_differs or not all(map(record.repeats, stored))
        if self._saver:
            self._saver.stage(history, kept.arrays if kept else None)
        self._ahead = State(history, kept, (*before.answers, answers), replay_differs=differs)

    def step(self) -> State:
        """One more epoch, on the disk by the time that this returns."""
        self.train_ahead()
        assert self._ahead
        state, self._ahead = self._ahead, None
        if self._saver:
            self._saver.commit()
            state = replace(state, run_id=self._saver.run_id, save_problem=self._saver.problem)
        self.state = state
        return state

    def _keep(self, epoch: int) -> TrainedRouter:
        weights = {name: w.clone() for name, w in self._trainer.router.weights().items()}
        network = Router(weights, self._trainer.settings.dropout, torch.Generator())
        return TrainedRouter(network, self.corpus.vocabulary, self.corpus.teams, epoch)

    def _origin(self, dataset: Dataset, threads: int) -> Origin:
        return Origin(
            dataset.source,
            {name: file.fingerprint for name, file in dataset.files.items()},
            self.sizes,
            threads,
            {package: version(package) for package in ("ticketlab", "torch", "numpy")},
        )
