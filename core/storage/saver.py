"""Saving a run as it goes: which folder its epochs belong in, and what to do when that fails."""

import os
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import TypeGuard

from ticketlab.core.inputs.corpus import Corpus
from ticketlab.core.storage.files import write_atomically
from ticketlab.core.storage.layout import RUN_FILE, Unreadable
from ticketlab.core.storage.locks import Lock
from ticketlab.core.storage.origin import Origin
from ticketlab.core.storage.run_file import FORMAT, RunFile, run_json
from ticketlab.core.storage.store import Store
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.storage.writer import Weights, Writer
from ticketlab.core.training.history import History

ID_LENGTH = 8


class Saver:
    """`stage` writes the next epoch, and `commit` makes it count.

    Neither raises: a failure is told in `problem`, and the next epoch tries again. While a stored
    run already has the epochs that come, nothing is written. After that the saver extends that
    run or, if it may not, starts a folder of its own.
    """

    def __init__(
        self, store: Store, identity: str, origin: Origin, corpus: Corpus, resumed: StoredRun | None
    ) -> None:
        self._store, self._origin, self._corpus, self._resumed = store, origin, corpus, resumed
        self._base_id = identity[:ID_LENGTH]
        earlier = [run for run in store.runs(self._base_id) if _can_be_extended(run)]
        earlier.sort(key=lambda run: -len(run.history))
        self._same = [resumed, *earlier] if resumed else earlier  # as this run, so far
        self._writer: Writer | None = None
        self._covering: StoredRun | None = None  # the stored run that has the staged epoch
        self._showing: Lock | None = None
        self._staged: tuple[History, Weights | None] | None = None
        self._failure: OSError | None = None
        self.run_id: str | None = None
        self.problem: str | None = None
        if resumed:
            with suppress(OSError):
                self._showing = Lock.to_show(resumed.folder)

    def stage(self, history: History, weights: Weights | None) -> None:
        self._staged, self._failure, self._covering = (history, weights), None, None
        if self._writer and self._writer.lost_its_folder:
            self._stop_writing()
        same = self._runs_that_stand_for(history)
        if same and len(same[0].history) >= len(history):
            self._covering = same[0]
            return
        try:
            self._writer = self._writer or self._take_over(same, history) or self._start_folder()
            self._writer.stage(history, weights)
        except OSError as error:
            self._fail(error)

    def commit(self) -> None:
        assert self._staged
        if self._place_is_gone():  # someone removed it while the lab waited for a key
            self.stage(*self._staged)
        try:
            if self._covering:
                self._lean_on(self._covering, self._staged[0])
            elif self._writer and not self._failure:
                self._writer.commit()
                if not self._writer.has_id:
                    self._writer.give_id(self._base_id)
                self.run_id = self._writer.folder.name
                self._stop_showing()
        except OSError as error:
            self._fail(error)
        self.problem = None
        if self._failure:
            self.problem = f"Not saved: {self._failure.strerror} in {self._store.root}."

    def close(self) -> None:
        self._stop_writing()
        self._stop_showing()

    def _runs_that_stand_for(self, history: History) -> list[StoredRun]:
        """The stored runs with the same epochs and the same router, the best choice first."""
        self._same = [run for run in self._same if _agree(run.history, history) and _is_there(run)]
        if self._same and (first := self._same[0]) is self._resumed:
            if len(first.history) >= len(history) or _can_be_extended(first):
                return [first]
            del self._same[0]
        # One that found a new best past its stop keeps another router than one that stops.
        return [
            run
            for run in self._same
            if history.carried_on or run.history.best_epoch == run.history.at_stop.best_epoch
        ]

    def _take_over(self, same: list[StoredRun], history: History) -> Writer | None:
        for run in filter(_can_be_extended, same):
            with suppress(OSError, Unreadable), ExitStack() as on_leaving:
                if run.folder.parent.samefile(self._store.root):
                    lock = on_leaving.enter_context(Lock.to_write(run.folder))
                    now = StoredRun.read(run.folder).history  # it may have grown meanwhile
                    # Without locks, nothing would keep a second lab from writing here too.
                    if lock.works and len(now) < len(history) and _agree(now, history):
                        writer = Writer.extending(run.folder, lock, self._origin)
                        on_leaving.pop_all()
                        return writer
        return None

    def _start_folder(self) -> Writer:
        self._store.sweep()
        threshold = 0.0
        if self._resumed:  # it goes on under a new id, and `route last` must stay as careful
            with suppress(Unreadable):
                threshold = self._resumed.threshold()
        return Writer.starting(self._store.root, self._origin, self._corpus, threshold)

    def _place_is_gone(self) -> bool:
        if self._covering:
            return not _is_there(self._covering)
        return bool(self._writer and self._writer.lost_its_folder)

    def _lean_on(self, run: StoredRun, history: History) -> None:
        """Keep it from being deleted, and make it `last`."""
        self._stop_writing()
        is_new, all_replayed = self.run_id != run.id, len(history) == len(run.history)
        if is_new:
            lock = Lock.to_show(run.folder)
            self._stop_showing()
            self._showing, self.run_id = lock, run.id
            with suppress(OSError):
                os.utime(run.folder / RUN_FILE)
        if (is_new or all_replayed) and _can_be_extended(run):
            with suppress(OSError, Unreadable):
                self._update_origin(run, all_replayed)

    def _update_origin(self, run: StoredRun, all_replayed: bool) -> None:
        """Its tickets may have moved, and this code may now have computed every epoch too."""
        origin = replace(run.origin, source=self._origin.source, files=self._origin.files)
        if all_replayed:
            origin = replace(origin, computed_by=self._origin.computed_by)
        if origin != run.origin:
            with Lock.to_write(run.folder) as lock:
                if lock.works and RunFile.read(run.folder).epoch_count == len(run.history):
                    write_atomically(run.folder / RUN_FILE, run_json(run.history, origin))

    def _fail(self, error: OSError) -> None:
        self._failure = error
        if self._writer and self._writer.has_id:
            self._writer.discard()
        else:
            self._stop_writing()

    def _stop_writing(self) -> None:
        if self._writer:
            self._writer.close()
        self._writer = None

    def _stop_showing(self) -> None:
        if self._showing:
            self._showing.close()
        self._showing = None


def _can_be_extended(run: StoredRun | Unreadable) -> TypeGuard[StoredRun]:
    """What another version wrote is never changed, so that it can still open it."""
    return isinstance(run, StoredRun) and run.format == FORMAT and not run.unknown_settings


def _is_there(run: StoredRun) -> bool:
    with suppress(Unreadable):
        return RunFile.read(run.folder).epoch_count >= len(run.history)
    return False


def _agree(stored: History, now: History) -> bool:
    """Whether the last epoch that both have is the same to the last bit, and judged the same."""
    epoch = min(len(stored), len(now))
    one, other = stored.until(epoch), now.until(epoch)
    judged = [(each.settings, each.best_epoch, each.stop_epoch) for each in (one, other)]
    return judged[0] == judged[1] and not one.records[-1].distance_from(other.records[-1])
