"""The thread that owns the model. It trains one epoch ahead of the user, and then sleeps."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ticketlab.core.errors import LabError, as_lab_error
from ticketlab.core.machine import load_torch
from ticketlab.core.settings import Settings
from ticketlab.core.state import State
from ticketlab.core.storage.store import Store
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.tickets import Dataset

if TYPE_CHECKING:
    from ticketlab.core.corpus import Corpus
    from ticketlab.core.run import Run

_PAINT_SECONDS = 0.04  # after a step, the screen has the processor for this long
_PROGRESS_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class Plan:
    """A run that is known to be possible."""

    dataset: Dataset
    corpus: "Corpus"
    settings: Settings
    resumed: StoredRun | None = None


@dataclass(frozen=True)
class Report:
    plan: Plan
    state: State | None = None
    doubtful: str = ""  # the validation ticket that the kept router is least sure of
    doing: str = ""
    error: LabError | None = None


class _Abandoned(Exception):
    pass


class Worker:
    def __init__(self, store: Store, threads: int, post: Callable[[Report], None]) -> None:
        self._store, self._threads, self._post = store, threads, post
        self._orders = threading.Condition()
        self._plan: Plan | None = None
        self._wanted, self._carry_on, self._quitting = 0, False, False
        self._posted_at = 0.0
        self.tidy = threading.Event()  # set while no run has files staged
        self.tidy.set()

    def order(self, plan: Plan, wanted: int, carry_on: bool) -> None:
        """Bring this plan's run to that many epochs, dropping any other."""
        with self._orders:
            if not self._quitting:
                self._plan, self._wanted, self._carry_on = plan, wanted, carry_on
            self._orders.notify()

    def quit(self) -> None:
        with self._orders:
            self._plan, self._quitting = None, True
            self._orders.notify()

    def run(self) -> None:
        done = None
        while True:
            with self._orders:
                while self._plan is done and not self._quitting:
                    self._orders.wait()
                if self._quitting:
                    return
                plan = done = self._plan
            assert plan
            self._follow(plan)

    def _follow(self, plan: Plan) -> None:
        load_torch()
        from ticketlab.core.run import Run

        self._report = Report(plan)
        try:
            with Run(
                plan.dataset,
                plan.settings,
                self._store,
                copies=plan.corpus.copies,
                resumed=plan.resumed,
                threads=self._threads,
            ) as run:
                self.tidy.clear()
                if plan.resumed:
                    self._replay(run, plan.resumed)
                self._serve(run)
        except _Abandoned:
            pass
        except (LabError, MemoryError) as error:
            self._tell(replace(self._report, doing="failed; r restarts", error=as_lab_error(error)))
        finally:
            self.tidy.set()

    def _replay(self, run: "Run", stored: StoredRun) -> None:
        from ticketlab.core.routing import TrainedRouter

        with suppress(LabError):  # only a preview: the replay gives the same router
            kept = TrainedRouter.stored_in(stored)
            if kept.epoch == stored.history.stopping.best_epoch:
                self._show(State(stored.history, kept, run_id=stored.id), doing="catching up")

        def after_batch(_share: float) -> None:
            self._between_batches(f"catching up {len(run.state.history)}/{len(stored.history)}")

        while len(run.state.history) < len(stored.history) and run.state.history.can_go_on(True):
            run.train_ahead(after_batch)
            run.step()

    def _serve(self, run: "Run") -> None:
        def asked() -> bool:
            self._check_orders()
            history = run.state.history
            return self._wanted > len(history) and history.can_go_on(self._carry_on)

        def after_batch(share: float) -> None:
            self._between_batches(f"training {share:.0%}" if asked() else "")

        while True:
            self._show(run.state)
            with self._orders:
                self._orders.wait_for(asked, _PAINT_SECONDS)
            if run.state.history.can_go_on(self._carry_on):
                run.train_ahead(after_batch)
            with self._orders:
                self._orders.wait_for(asked)
            self._posted_at = time.monotonic()
            run.train_ahead(after_batch)
            run.step()

    def _show(self, state: State, doing: str = "") -> None:
        from ticketlab.core.passes import least_sure

        plan, before, doubtful = self._report.plan, self._report.state, self._report.doubtful
        if state.kept and state.kept is not (before and before.kept):
            doubtful = plan.dataset.valid[least_sure(state.kept, plan.corpus.valid)].text
        self._tell(Report(plan, state, doubtful, doing))

    def _between_batches(self, doing: str) -> None:
        self._check_orders()
        if doing and time.monotonic() - self._posted_at > _PROGRESS_SECONDS:
            self._tell(replace(self._report, doing=doing))

    def _check_orders(self) -> None:
        if self._plan is not self._report.plan:
            raise _Abandoned

    def _tell(self, report: Report) -> None:
        self._report, self._posted_at = report, time.monotonic()
        self._post(report)
