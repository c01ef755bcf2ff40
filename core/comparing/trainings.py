"""What has been trained on one set of tickets, and the loop that trains what is missing."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from functools import partial

from ticketlab.core.comparing import jobs
from ticketlab.core.comparing.cache import ResultCache
from ticketlab.core.comparing.executors import OpenPool, Pool
from ticketlab.core.comparing.turns import Turns
from ticketlab.core.errors import LabError, as_lab_error
from ticketlab.core.storage.origin import computed_by
from ticketlab.core.system.limits import give_back_free_memory
from ticketlab.core.tickets import Dataset
from ticketlab.core.training.history import History
from ticketlab.core.variants import Goal, Variant

Watch = Callable[[Variant, History], None]
Missing = dict[Variant, list[Goal]]  # an endless run -> its goals that are not met yet

_TICK_SECONDS = 0.2


class Trainings:
    """The longest history of each endless run. One thread may train while others read."""

    def __init__(self, dataset: Dataset, cache: ResultCache) -> None:
        self._dataset, self._cache = dataset, cache
        self._histories: dict[Variant, History] = {}
        self._failures: dict[Variant, str] = {}

    def longest(self, run: Variant) -> History:
        return self._histories.get(run.endless) or History(run.settings)

    def failure(self, run: Variant) -> str | None:
        return self._failures.get(run.endless)

    def is_settled(self, goal: Goal) -> bool:
        return goal.run.endless in self._failures or goal.is_met_by(self.longest(goal.run))

    def work(
        self,
        wanted: Callable[[], Sequence[Goal]],
        open_pool: OpenPool,
        threads: int,
        watch: Watch | None,
    ) -> Generator[None, None, None]:
        """Trains until all that is wanted is settled, and yields a few times a second.

        `wanted` may change its answer. A run that it still names goes on without a break.
        """
        looked_up: set[Goal] = set()
        missing = self._missing(wanted(), looked_up)
        yield
        if not missing:
            return
        running: dict[Future[History], Variant] = {}
        turns = Turns(threads)

        def needs_more(run: Variant, history: History) -> bool:
            goals = [goal for goal in missing.get(run, ()) if not self.is_settled(goal)]
            if any(goal.is_met_by(history) for goal in goals):
                self._cache.keep_history(run, history)  # before anyone hears that it is finished
            self._note(run, history)
            if watch:
                watch(run, history)
            return not all(map(self.is_settled, goals))

        def start(pool: Pool, run: Variant) -> Future[History]:
            if not pool.in_process:
                return self._send_away(pool, missing[run], threads)
            own_threads = threads if len(missing) == 1 else 1
            job = jobs.Job(run, own_threads, partial(needs_more, run), lambda: run in missing)
            return pool.executor.submit(jobs.train, pool.dataset, job, turns)

        with open_pool(replace(self._dataset, test=())) as pool:
            try:
                while missing or running:
                    room = turns.room(len(missing)) if pool.in_process else len(missing)
                    for run in missing:
                        if len(running) < room and run not in running.values():
                            running[start(pool, run)] = run
                    for future in wait(running, _TICK_SECONDS, FIRST_COMPLETED).done:
                        self._collect(running.pop(future), future)
                        give_back_free_memory()
                    pool.check()
                    missing = self._missing(wanted(), looked_up)
                    yield
            finally:
                missing = {}  # the runs under way see it, and end

    def _missing(self, goals: Sequence[Goal], looked_up: set[Goal]) -> Missing:
        missing: Missing = {}
        for goal in goals:
            if goal not in looked_up and not self.is_settled(goal):
                looked_up.add(goal)
                self._note(goal.run.endless, self._cache.history(goal.run.endless))
            if not self.is_settled(goal):
                missing.setdefault(goal.run.endless, []).append(goal)
        return missing

    def _send_away(self, pool: Pool, goals: list[Goal], threads: int) -> Future[History]:
        if goals[0].run.code:
            raise LabError("Your own code runs only here, and not with --jobs or --scheduler.")
        return pool.executor.submit(
            jobs.train_elsewhere, pool.dataset, goals, threads, computed_by()
        )

    def _note(self, run: Variant, history: History) -> None:
        if len(history) > len(self.longest(run)):
            self._histories[run] = history

    def _collect(self, run: Variant, future: Future[History]) -> None:
        try:
            history = future.result()
        except (LabError, MemoryError) as error:
            self._failures[run] = str(as_lab_error(error))
        except Exception as error:  # on another machine, anything can go wrong
            self._failures[run] = repr(error)
        else:
            self._cache.keep_history(run, history)
            self._note(run, history)
