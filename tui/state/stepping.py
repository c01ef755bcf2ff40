"""One run in the lab. It trains one epoch ahead of the user, and then sleeps."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from ticketlab.core.comparing.cache import ResultCache
from ticketlab.core.errors import LabError, as_lab_error
from ticketlab.core.passes import least_sure
from ticketlab.core.preparing.plan import Plan
from ticketlab.core.routing import TrainedRouter
from ticketlab.core.run import Run
from ticketlab.core.state import State
from ticketlab.core.storage.store import Store
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.system.limits import give_back_free_memory
from ticketlab.core.tickets import Ticket
from ticketlab.core.training.history import History
from ticketlab.core.variants import Variant
from ticketlab.tui.state.orders import Orders, Report

_PAINT_SECONDS = 0.04  # after a step, the screen has the processor for this long
_PROGRESS_SECONDS = 0.5


class _Abandoned(Exception):
    pass


class Stepping:
    def __init__(self, plan: Plan, orders: Orders, post: Callable[[Report], None]) -> None:
        self._plan, self._orders, self._post = plan, orders, post
        self._report, self._posted_at = Report(plan), 0.0
        self._history = History(plan.settings)
        self._doubtful: WeakKeyDictionary[TrainedRouter, Ticket] = WeakKeyDictionary()
        self._known_epochs = len(plan.resumed.history) if plan.resumed else 0

    def run(
        self,
        store: Store,
        threads: int,
        on_start: Callable[[], None],
        printed: Callable[[str], None],
    ) -> None:
        """Returns when the run has failed, or when the orders name another."""
        plan, waiting = self._plan, self._leave_if_abandoned
        if plan.resumed and plan.resumed.code and not plan.code:
            self._only_show(plan.resumed)
            return
        try:
            self._show_known_epochs(store)
            with Run.of(plan, store, threads, printed=printed, waiting=waiting) as run:
                on_start()
                run.expect_questions()
                if self._plan.resumed:
                    self._preview(self._plan.resumed)
                elif not self._replaying:
                    self._show(run.state)
                wait_for_key = partial(self._wait_for_key, run)
                steps = run.epochs(self._after_batch, carry_on=True, before_step=wait_for_key)
                for state in steps:
                    self._history = state.history
                    if not (self._replaying and state.history.can_go_on(carry_on=True)):
                        self._show(state)
                        self._wait(self._asked, _PAINT_SECONDS)
                        if self._at_the_stop:  # train nothing ahead
                            give_back_free_memory()
                            self._wait(self._asked)
                run.release_trainer()
                self._wait(lambda: False)  # the run stays open, so that nobody deletes it
        except _Abandoned:
            pass
        except (LabError, MemoryError) as error:
            doing = "failed; 7 says why" if plan.code else "failed; r restarts"
            self._tell(replace(self._report, doing=doing, error=as_lab_error(error)))

    def _show_known_epochs(self, store: Store) -> None:
        """A run that is wanted whole shows at once if any part of ticketlab has trained it.

        Only its figures were stored, so it is trained behind the curves, to get its router.
        """
        plan = self._plan
        if not (plan.resumed or plan.code) and self._orders.wanted >= plan.settings.epochs:
            variant = Variant(plan.settings, plan.corpus.copies)
            if known := ResultCache(store, plan.dataset).history(variant).at_stop:
                self._known_epochs = len(known)
                self._tell(Report(plan, State(known), doing="catching up"))

    def _only_show(self, stored: StoredRun) -> None:
        """Its curves, and no more: stored code is never run."""
        how = f"To train or ask it: ticketlab resume {stored.id} --code FILE"
        remark = f"These are the saved curves of your own code, which runs only when named. {how}"
        state = State(stored.history, run_id=stored.id, remarks=(remark,))
        self._tell(Report(self._plan, state, doing="needs --code"))

    @property
    def _replaying(self) -> bool:
        return len(self._history) < self._known_epochs

    @property
    def _at_the_stop(self) -> bool:
        return self._history.can_go_on(carry_on=True) and not self._history.can_go_on()

    def _asked(self) -> bool:
        orders = self._orders
        return orders.wanted > len(self._history) and self._history.can_go_on(orders.carry_on)

    def _wait_for_key(self, run: Run) -> None:
        if run.ahead and not self._replaying:
            self._doubtful_ticket(run.ahead)  # now, so that the step need not wait for it
            self._wait(self._asked)

    def _wait(self, until: Callable[[], bool], seconds: float | None = None) -> None:
        orders = self._orders
        with orders.changed:
            orders.changed.wait_for(lambda: orders.plan is not self._plan or until(), seconds)
        self._leave_if_abandoned()
        self._posted_at = time.monotonic()

    def _leave_if_abandoned(self) -> None:
        if self._orders.plan is not self._plan:
            raise _Abandoned

    def _after_batch(self, share: float) -> None:
        self._leave_if_abandoned()
        if time.monotonic() - self._posted_at < _PROGRESS_SECONDS:
            return
        if self._replaying:
            doing = f"catching up {len(self._history)}/{self._known_epochs}"
            self._tell(replace(self._report, doing=doing))
        elif self._asked():
            self._tell(replace(self._report, doing=f"training {share:.0%}"))

    def _preview(self, stored: StoredRun) -> None:
        with suppress(LabError):  # only a preview: the replay gives the same router
            kept = TrainedRouter.stored_in(stored)
            if kept.epoch == stored.history.best_epoch:
                self._show(State(stored.history, kept, run_id=stored.id), doing="catching up")

    def _show(self, state: State, doing: str = "") -> None:
        self._tell(Report(self._plan, state, self._doubtful_ticket(state), doing))

    def _doubtful_ticket(self, state: State) -> Ticket | None:
        if state.kept and state.kept not in self._doubtful:
            row = least_sure(state.kept, self._plan.corpus.valid)
            self._doubtful[state.kept] = self._plan.dataset.valid[row]
        return self._doubtful[state.kept] if state.kept else None

    def _tell(self, report: Report) -> None:
        self._report, self._posted_at = report, time.monotonic()
        self._post(report)
