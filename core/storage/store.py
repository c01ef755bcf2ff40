"""The folder that holds a user's runs."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ticketlab.core.errors import LabError
from ticketlab.core.storage.files import STAGED, hold, make_private_folder
from ticketlab.core.storage.stored import RUN_FILE, VOCABULARY_FILE, StoredRun, Unreadable
from ticketlab.core.system.locations import data_folder, typed_path

SAVED_VARIABLE = "TICKETLAB_SAVED"
LAST = "last"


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

    def delete(self, run: str | Path) -> str:
        """Delete a run, damaged or not, unless a lab is writing to it. Gives its id."""
        folder = self._folder_of(str(run))
        try:
            lock = hold(folder)
            if lock is None:
                raise LabError(f"Run {folder.name} is open in another ticketlab. Quit that first.")
            with lock:  # the rename makes it vanish at once, however the removal goes
                gone = folder.rename(folder.with_name(f"{STAGED}{folder.name}-{os.getpid()}"))
            shutil.rmtree(gone)
        except OSError as error:
            raise LabError(f"Cannot delete {folder}: {error.strerror}.") from None
        return folder.name

    def side_folder(self, name: str) -> Path:
        """A private place beside the runs, for what belongs to no one run."""
        make_private_folder(self.root)
        return make_private_folder(self.root / f".{name}")

    def sweep(self) -> None:
        """Remove the first epochs that killed labs had staged but never shown."""
        for folder in self.root.glob(f"{STAGED}*"):
            with suppress(OSError):
                if time.time() - folder.stat().st_mtime > 60 and (lock := hold(folder)):
                    lock.close()
                    shutil.rmtree(folder)

    def _folders(self, prefix: str = "") -> list[Path]:
        used = {}
        with suppress(OSError):
            for folder in self.root.iterdir():
                if folder.name.startswith(prefix) and not folder.name.startswith("."):
                    with suppress(OSError):  # another user's, or deleted just now
                        if marker := _marker(folder):
                            used[folder] = marker.stat().st_mtime_ns
        return sorted(used, key=used.__getitem__, reverse=True)

    def _folder_of(self, run: str) -> Path:
        if run == LAST:
            if folders := self._folders():
                return folders[0]
            raise LabError(f"There is no run in {self.root} yet. Make one: ticketlab train")
        for folder in self.root / run, typed_path(run):
            with suppress(OSError, ValueError):
                if run and _marker(folder):
                    return folder.resolve()
        raise LabError(f"There is no run {run!r} in {self.root}. See: ticketlab runs list")


def _marker(folder: Path) -> Path | None:
    """A file that shows the folder to be a run, even a damaged one."""
    if (folder / RUN_FILE).is_file():
        return folder / RUN_FILE
    lost_its_run_file = (folder / VOCABULARY_FILE).is_file() and (folder / ".lock").is_file()
    return folder / VOCABULARY_FILE if lost_its_run_file else None
