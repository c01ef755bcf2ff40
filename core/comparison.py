"""Training many variants on the same tickets, through any `Executor`."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, as_completed
from dataclasses import replace
from functools import cached_property

from ticketlab.core.comparing.cache import ResultCache
from ticketlab.core.comparing.executors import OpenPool, one_thread
from ticketlab.core.comparing.results import Baseline, VariantResult
from ticketlab.core.errors import LabError
from ticketlab.core.run import Run
from ticketlab.core.storage.store import Store
from ticketlab.core.system.limits import DEFAULT_THREADS
from ticketlab.core.tickets import Dataset
from ticketlab.core.training.history import History
from ticketlab.core.variants import Variant

Watch = Callable[[Variant, History], None]


class Comparison:
    """The runs made so far on one set of tickets. One thread may train while another reads."""

    def __init__(self, dataset: Dataset, store: Store) -> None:
        self.dataset, self.cache = dataset, ResultCache(store, dataset)
        self.baseline: Baseline | None = None
        self._histories: dict[Variant, History] = {}
        self._failures: dict[Variant, str] = {}

    def result(self, variant: Variant, seeds: int = 1) -> VariantResult:
        runs = variant.seeded(seeds)
        failure = next(filter(None, map(self.failure, runs)), None)
        return VariantResult(variant, tuple(map(self.history, runs)), failure)

    def history(self, run: Variant) -> History:
        """With the run's own patience, which says where it would have stopped."""
        trained = self._histories.get(run.unstopped)
        return trained.under(run.settings) if trained else History(run.settings)

    def failure(self, run: Variant) -> str | None:
        return self._failures.get(run.unstopped)

    def is_settled(self, run: Variant) -> bool:
        trained = self._histories.get(run.unstopped)
        return bool(self.failure(run) or (trained and trained.ending))

    def fit_baseline(self) -> Baseline:
        self.baseline = self.baseline or self.cache.baseline()
        if self.baseline is None:
            from ticketlab.core.comparing.baseline import fit_baseline  # noqa: PLC0415

            self.baseline = fit_baseline(self.dataset)
            self.cache.keep_baseline(self.baseline)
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
            if not self.is_settled(run) and (stored := self.cache.history(run.unstopped)):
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
                        self.cache.keep_history(job, self._histories[job])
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
    run = Run(dataset, job.settings, copies=job.copies, threads=threads, code=job.code)
    for state in run.epochs(after_batch):
        history = state.history
    return history
