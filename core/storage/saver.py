"""Saving a run as it goes: `stage` writes the next epoch's files, and `commit` renames them."""

import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import safetensors.numpy

from ticketlab.core.inputs.corpus import Corpus
from ticketlab.core.inputs.counts import Floats
from ticketlab.core.storage import files
from ticketlab.core.storage.store import Store
from ticketlab.core.storage.stored import (
    COPIES_FILE,
    RUN_FILE,
    VOCABULARY_FILE,
    Origin,
    StoredRun,
    Unreadable,
    describe,
    weights_file,
)
from ticketlab.core.training.history import History

ID_LENGTH = 8


class Saver:
    """Never raises: a failure is told in `problem`, and the next epoch tries again.

    While a stored run already has the epochs that come, nothing is written. After that the
    saver extends that run, or starts a folder of its own if another lab is holding it.
    """

    def __init__(
        self, store: Store, identity: str, origin: Origin, corpus: Corpus, resumed: StoredRun | None
    ) -> None:
        self._store, self._origin, self._corpus = store, origin, corpus
        self._base_id = identity[:ID_LENGTH]
        earlier = [resumed] if resumed else store.runs(self._base_id)
        self._same = [run for run in earlier if isinstance(run, StoredRun)]  # as this one, so far
        self._same.sort(key=lambda run: -len(run.history))
        self._resuming = resumed is not None
        self._folder: Path | None = None
        self._lock: BinaryIO | None = None
        self._weights: str | None = None  # the file that the folder's run.json names
        self._staged: dict[str, Path] = {}  # final name -> staged file, in the order to rename
        self._covering: StoredRun | None = None
        self._failure: OSError | None = None
        self.run_id: str | None = None
        self.problem: str | None = None

    def stage(self, history: History, weights: Callable[[], dict[str, Floats]] | None) -> None:
        self._failure = self._covering = None
        try:
            self._same = [run for run in self._same if _agree(run.history, history)]
            same = [run for run in self._same if self._can_stand_for(run, history)]
            if same and len(same[0].history) >= len(history):
                self._covering = same[0]
                return
            folder = self._folder or self._take_over(same, history) or self._start_folder()
            if weights and history.best and weights_file(history.best.epoch) != self._weights:
                staged = files.stage(folder, safetensors.numpy.save(weights()))
                self._staged[weights_file(history.best.epoch)] = staged
            content = files.as_json(describe(history, self._origin))
            self._staged[RUN_FILE] = files.stage(folder, content)
        except OSError as error:
            self._failure = error
            self._discard()

    def commit(self) -> None:
        try:
            if self._covering:
                self._release()
                self._mark_used(self._covering)
            elif self._folder and self._staged:
                self._rename_staged(self._folder)
        except OSError as error:
            self._failure = error
            self._discard()
        self.problem = None
        if self._failure:
            self.problem = f"Not saved: {self._failure.strerror} in {self._store.root}."

    def close(self) -> None:
        self._discard()
        self._release()

    def _can_stand_for(self, run: StoredRun, history: History) -> bool:
        """One that found a new best past its stop keeps another router than one that stops."""
        same_router = run.history.best == run.history.at_stop.best
        return (same_router or history.carried_on or self._resuming) and run.folder.is_dir()

    def _take_over(self, same: list[StoredRun], history: History) -> Path | None:
        for run in same:
            with suppress(OSError, Unreadable):
                if run.folder.parent.samefile(self._store.root) and (
                    lock := files.hold(run.folder)
                ):
                    now = StoredRun.read(run.folder).history  # it may have grown meanwhile
                    if len(now) < len(history) and _agree(now, history):
                        self._folder, self._lock = run.folder, lock
                        self._weights = weights_file(now.best.epoch) if now.best else None
                        self._tidy(run.folder)
                        return run.folder
                    lock.close()
        return None

    def _start_folder(self) -> Path:
        """Hidden until its first commit, so that no one meets a run without epochs."""
        files.make_private_folder(self._store.root)
        self._store.sweep()
        folder = self._folder = Path(tempfile.mkdtemp(prefix=files.STAGED, dir=self._store.root))
        self._lock, self._weights = files.hold(folder), None
        corpus = self._corpus
        vocabulary = {"teams": corpus.teams, **corpus.vocabulary.to_json()}
        files.write_atomically(folder / VOCABULARY_FILE, files.as_json(vocabulary))
        if corpus.copies:
            copies = [copy._asdict() for copy in corpus.copies]
            files.write_atomically(folder / COPIES_FILE, files.as_json(copies))
        return folder

    def _rename_staged(self, folder: Path) -> None:
        for name, staged in self._staged.items():
            staged.replace(folder / name)
        new_weights = next((name for name in self._staged if name != RUN_FILE), None)
        self._staged = {}
        if new_weights:
            self._weights = new_weights
            self._tidy(folder)
        if folder.name.startswith(files.STAGED):
            folder = self._folder = self._give_id(folder)
        self.run_id = folder.name

    def _tidy(self, folder: Path) -> None:
        """Remove weights that are no longer the best, and what a killed lab had staged."""
        leftovers = *folder.glob("weights-*.safetensors"), *folder.glob(f"{files.STAGED}*")
        files.remove_quietly(*(file for file in leftovers if file.name != self._weights))

    def _give_id(self, folder: Path) -> Path:
        target, number = folder.with_name(self._base_id), 1
        while True:
            try:
                return folder.rename(target)  # fails rather than replace a folder that has files
            except OSError:
                if not target.exists():
                    raise
            number += 1
            target = folder.with_name(f"{self._base_id}-{number}")

    def _mark_used(self, run: StoredRun) -> None:
        """Make it `last`, and tell it where its tickets are if they have moved."""
        if self.run_id == run.id:
            return
        self.run_id = run.id
        with suppress(OSError, Unreadable):
            if run.origin.source != self._origin.source and (lock := files.hold(run.folder)):
                with lock:
                    origin = replace(
                        run.origin, source=self._origin.source, files=self._origin.files
                    )
                    content = describe(StoredRun.read(run.folder).history, origin)
                    files.write_atomically(run.folder / RUN_FILE, files.as_json(content))
            os.utime(run.folder / RUN_FILE)

    def _discard(self) -> None:
        files.remove_quietly(*self._staged.values())
        self._staged = {}
        if self._folder and self._folder.name.startswith(files.STAGED):
            hidden = self._folder
            self._release()
            shutil.rmtree(hidden, ignore_errors=True)
        elif self._folder and not os.path.isdir(self._folder):  # noqa: PTH112 - must not raise
            self._release()  # it was removed under us, so the next epoch starts another

    def _release(self) -> None:
        if self._lock:
            self._lock.close()
        self._folder = self._lock = None


def _agree(stored: History, now: History) -> bool:
    """Whether the last epoch that both have is the same, to the last bit."""
    last = min(len(stored), len(now)) - 1
    return stored.settings == now.settings and not stored.records[last].distance_from(
        now.records[last]
    )
