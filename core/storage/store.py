"""The folder that holds a user's runs."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from ticketlab.core.errors import LabError
from ticketlab.core.settings import Settings
from ticketlab.core.storage.files import STAGED, make_private_folder
from ticketlab.core.storage.layout import (
    LOCK_FILE,
    RUN_FILE,
    Unreadable,
    is_run,
    remove_own_files,
)
from ticketlab.core.storage.locks import InUse, Lock
from ticketlab.core.storage.origin import computed_by
from ticketlab.core.storage.run_file import RunFile
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.system.locations import data_folder, typed_path
from ticketlab.core.tickets import Copy, Dataset
from ticketlab.core.training.history import History
from ticketlab.core.training.student_code import StudentCode

SAVED_VARIABLE = "TICKETLAB_SAVED"
LAST = "last"
_MINUTE, _WEEK = 60, 7 * 24 * 3600


@dataclass(frozen=True)
class Store:
    root: Path

    @classmethod
    def at(cls, folder: str | Path | None = None) -> "Store":
        """In that folder, or the variable's, or ./saved if there is one, or the user's own."""
        chosen = folder or os.environ.get(SAVED_VARIABLE)
        if not chosen:
            here = os.path.isdir("saved")  # noqa: PTH112 - Path.is_dir raises in a private folder
            chosen = "saved" if here else data_folder() / "saved"
        return cls(typed_path(chosen).absolute())

    def runs(self, prefix: str = "") -> Iterator[StoredRun | Unreadable]:
        """The runs whose id starts so, the most recently used first."""
        for folder in self._folders(prefix):
            try:
                yield StoredRun.read(folder)
            except Unreadable as problem:
                yield problem

    def find(self, run: str | Path = LAST) -> StoredRun:
        """By its id, by its folder, or `last`."""
        return StoredRun.read(self._folder_of(str(run)))

    def histories(
        self,
        dataset: Dataset,
        settings: Settings,
        copies: Sequence[Copy] = (),
        code: StudentCode | None = None,
    ) -> list[History]:
        """Stored epochs that training would only repeat, the longest history first.

        They have their own `epochs` and `patience`, which only say where a run ends.
        """
        ends = {"epochs": settings.epochs, "patience": settings.patience}
        wanted = dataset.fingerprint, computed_by(), code and code.source, settings
        found = []
        for folder in self._folders():
            with suppress(Unreadable):
                file = RunFile.read(folder)
                was, source = file.origin, file.origin.code and file.origin.code.source
                if (was.tickets, was.computed_by, source, file.settings.changed(ends)) == wanted:
                    run = StoredRun.read(folder)
                    if settings.augment != "none" or run.copies() == tuple(copies):
                        found.append(run.history)
        return sorted(found, key=len, reverse=True)

    def delete(self, run: str | Path) -> Path:
        """Delete a run, damaged or not, unless a lab has it open.

        Gives its folder, which is still there if it holds files that ticketlab did not write.
        """
        folder = self._folder_of(str(run))
        try:
            with ExitStack() as locks:
                locks.enter_context(Lock.to_write(folder))
                with suppress(FileNotFoundError):  # no lab can show a run that damaged
                    locks.enter_context(Lock.against_showing(folder))
                remove_own_files(folder)
        except InUse:
            raise LabError(
                f"Run {folder.name} is open in another ticketlab. Quit that first."
            ) from None
        except OSError as error:
            raise LabError(f"Cannot delete {folder}: {error.strerror}.") from None
        with suppress(OSError):
            folder.rmdir()
        return folder

    def side_folder(self, name: str) -> Path:
        """A private place beside the runs, for what belongs to no one run."""
        make_private_folder(self.root)
        return make_private_folder(self.root / f".{name}")

    def sweep(self) -> None:
        """Remove the first epochs that killed labs had staged but never shown."""
        for lock_file in self.root.glob(f"{STAGED}*/{LOCK_FILE}"):
            folder = lock_file.parent
            with suppress(OSError):
                age = time.time() - folder.stat().st_mtime
                if age > _MINUTE:  # or its lab may be just about to lock it
                    with Lock.to_write(folder) as lock:
                        if lock.works or age > _WEEK:
                            remove_own_files(folder)
                    folder.rmdir()

    def _folders(self, prefix: str = "") -> Iterator[Path]:
        used = {}
        with suppress(OSError):
            for folder in self.root.iterdir():
                if folder.name.startswith(prefix) and not folder.name.startswith("."):
                    with suppress(OSError):  # another user's, or deleted just now
                        run_file = folder / RUN_FILE
                        used[folder] = (run_file if run_file.exists() else folder).stat()
        return filter(is_run, sorted(used, key=lambda each: -used[each].st_mtime_ns))

    def _folder_of(self, run: str) -> Path:
        if run == LAST:
            if folder := next(self._folders(), None):
                return folder
            raise LabError(f"There is no run in {self.root} yet. Make one: ticketlab train")
        for folder in self.root / run, typed_path(run):
            if run and is_run(folder):
                return folder.resolve()
        raise LabError(f"There is no run {run!r} in {self.root}. See: ticketlab runs list")
