"""Training many variants on the same tickets, through any `Executor`."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, as_completed
from dataclasses import replace
from functools import cached_property

from ticketlab.core.errors import LabError
from ticketlab.core.history import History
from ticketlab.core.machine import DEFAULT_THREADS, load_torch
from ticketlab.core.pools import OpenPool, one_thread
from ticketlab.core.standings import Baseline, Standing
from ticketlab.core.storage.results import Results
from ticketlab.core.storage.store import Store
from ticketlab.core.tickets import Dataset
from ticketlab.core.variants import Variant

Watch = Callable[[Variant, History], None]


class Comparison:
    """The runs made so far on one set of tickets. One thread may train while another reads."""

    def __init__(self, dataset: Dataset, store: Store) -> None:
        self.dataset, self.results = dataset, Results(store, dataset)
        self.baseline: Baseline | None = None
        self._histories: dict[Variant, History] = {}
        self._failures: dict[Variant, str] = {}

    def standing(self, variant: Variant, seeds: int = 1) -> Standing:
        runs = variant.seeded(seeds)
        failure = next(filter(None, map(self.failure, runs)), None)
        return Standing(variant, tuple(map(self.history, runs)), failure)

    def history(self, run: Variant) -> History:
        """With the run's own patience, which says where it would have stopped."""
        trained = self._histories.get(run.unstopped)
        return History(run.settings, trained.records if trained else ())

    def failure(self, run: Variant) -> str | None:
        return self._failures.get(run.unstopped)

    def is_settled(self, run: Variant) -> bool:
        trained = self._histories.get(run.unstopped)
        return bool(self.failure(run) or (trained and trained.ending))

    def fit_baseline(self) -> Baseline:
        self.baseline = self.baseline or self.results.baseline()
        if self.baseline is None:
            from ticketlab.core.baseline import fit_baseline

            self.baseline = fit_baseline(self.dataset)
            self.results.keep_baseline(self.baseline)
        return self.baseline

    def train(
        self,
        runs: Iterable[Variant],
        open_pool: OpenPool = one_thread,
        threads: int = DEFAULT_THREADS,
        watch: Watch | None = None,
        cancel: threading.Event | None = None,
    ) -> Iterator[Variant]:
        """Yields each run as it is settled: stored ones first, then as they finish or fail."""
        waiting: dict[Variant, list[Variant]] = {}
        for run in runs:
            if not self.is_settled(run) and (stored := self.results.history(run.unstopped)):
                self._histories[run.unstopped] = stored
            if self.is_settled(run):
                yield run
            else:
                waiting.setdefault(run.unstopped, []).append(run)
        if waiting:
            for job in self._train(list(waiting), open_pool, threads, watch, cancel):
                yield from waiting[job]

    def _train(
        self,
        jobs: Sequence[Variant],
        open_pool: OpenPool,
        threads: int,
        watch: Watch | None,
        cancel: threading.Event | None,
    ) -> Iterator[Variant]:
        leaving = threading.Event()

        def follow(job: Variant, history: History) -> None:
            if leaving.is_set() or (cancel and cancel.is_set()):
                raise CancelledError
            if history is not self._histories.get(job):
                self._histories[job] = history
                if watch:
                    watch(job, history)

        with open_pool(self._without_test_set) as pool:
            follower = follow if pool.in_process else None
            futures = {
                pool.executor.submit(train_to_the_end, pool.dataset, job, threads, follower): job
                for job in jobs
            }
            try:
                for future in as_completed(futures):
                    job = futures[future]
                    try:
                        self._histories[job] = future.result()
                        self.results.keep_history(job, self._histories[job])
                    except Exception as error:  # on another machine, anything can go wrong
                        if cancel and cancel.is_set():
                            return
                        known = isinstance(error, LabError)
                        self._failures[job] = str(error) if known else f"{error!r}"
                    yield job
            finally:
                leaving.set()

    @cached_property
    def _without_test_set(self) -> Dataset:
        return replace(self.dataset, test=())


def train_to_the_end(dataset: Dataset, job: Variant, threads: int, follow: Watch | None) -> History:
    """One job. It needs nothing but its arguments, so it can run on any machine."""
    history = History(job.settings)

    def after_batch(_share: float = 0) -> None:
        if follow:
            follow(job, history)

    after_batch()
    load_torch()
    from ticketlab.core.corpus import prepare
    from ticketlab.core.trainer import Trainer

    trainer = Trainer(prepare(dataset, job.settings, job.copies), job.settings, threads)
    while history.can_go_on():
        history = history.plus(trainer.epoch(after_batch)[0])
    return history
