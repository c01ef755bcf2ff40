"""Adding epochs to a run's folder, so that a kill at any moment leaves a whole run.

`stage` does all the writing: it appends to epochs.jsonl, and puts new weights and a new run.json
under hidden names. Readers believe only run.json, so nothing counts until `commit` renames it.
"""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import safetensors.numpy

from ticketlab.core.inputs.corpus import Corpus
from ticketlab.core.inputs.counts import Floats
from ticketlab.core.storage import files, layout
from ticketlab.core.storage.locks import Lock
from ticketlab.core.storage.origin import Origin
from ticketlab.core.storage.run_file import RunFile, epoch_lines, first_epoch_lines, run_json
from ticketlab.core.training.history import History

Weights = Callable[[], dict[str, Floats]]


class Writer:
    """Holds the folder's lock until it is closed. Its methods raise OSError."""

    def __init__(self, folder: Path, lock: Lock, origin: Origin) -> None:
        self.folder, self._lock, self._origin = folder, lock, origin
        self._epochs = self._bytes = 0  # of epochs.jsonl, as far as run.json counts it
        self._kept: int | None = None  # the epoch of the stored weights
        self._staged: dict[str, Path] = {}  # final name -> staged file, in the order to rename
        self._after_commit: tuple[int, int, int | None] = 0, 0, None  # the three above

    @classmethod
    def starting(cls, root: Path, origin: Origin, corpus: Corpus, threshold: float) -> "Writer":
        """In a folder that is hidden until `give_id`, so that no one meets a run without epochs."""
        vocabulary = {"teams": corpus.teams, **corpus.vocabulary.to_json()}
        contents = {layout.VOCABULARY_FILE: files.as_json(vocabulary), layout.EPOCHS_FILE: b""}
        if corpus.copies:
            contents[layout.COPIES_FILE] = files.as_json([c._asdict() for c in corpus.copies])
        if origin.code:
            contents[layout.CODE_FILE] = origin.code.source.encode()
        if threshold:
            contents[layout.THRESHOLD_FILE] = files.as_json({"unsure_below": threshold})
        folder = Path(tempfile.mkdtemp(prefix=files.STAGED, dir=files.make_private_folder(root)))
        writer = cls(folder, Lock.to_write(folder), origin)
        try:
            for name, content in contents.items():
                files.write_atomically(folder / name, content)
        except OSError:
            writer.close()
            raise
        return writer

    @classmethod
    def extending(cls, folder: Path, lock: Lock, origin: Origin) -> "Writer":
        """After the folder's last epoch, and without what a killed lab may have left."""
        writer = cls(folder, lock, origin)
        writer._go_by_run_file()
        return writer

    @property
    def has_id(self) -> bool:
        return not self.folder.name.startswith(files.STAGED)

    @property
    def lost_its_folder(self) -> bool:
        return not self._lock.is_in(self.folder)

    def stage(self, history: History, weights: Weights | None) -> None:
        kept = history.kept.epoch if history.kept else None
        if weights and kept and kept != self._kept:
            content = safetensors.numpy.save(weights())
            self._staged[layout.weights_file(kept)] = files.stage(self.folder, content)
        lines = epoch_lines(history.records[self._epochs :])
        files.write_from(self._bytes, self.folder / layout.EPOCHS_FILE, lines)
        self._staged[layout.RUN_FILE] = files.stage(self.folder, run_json(history, self._origin))
        self._after_commit = len(history), self._bytes + len(lines), kept

    def commit(self) -> None:
        for name, staged in self._staged.items():
            staged.replace(self.folder / name)
        kept_before = self._kept
        self._staged, (self._epochs, self._bytes, self._kept) = {}, self._after_commit
        if kept_before and kept_before != self._kept:
            files.remove_quietly(self.folder / layout.weights_file(kept_before))

    def give_id(self, base_id: str) -> None:
        """That id or, if it is taken, the first free one of -2, -3, …"""
        target, number = self.folder.with_name(base_id), 1
        while True:
            try:
                self.folder = self.folder.rename(target)  # it never replaces a folder with files
                return
            except OSError:
                if not os.path.lexists(target):
                    raise
            number += 1
            target = self.folder.with_name(f"{base_id}-{number}")

    def discard(self) -> None:
        """Remove whatever run.json does not count."""
        self._staged = {}
        if not self.lost_its_folder:
            with suppress(OSError, layout.Unreadable):
                self._go_by_run_file()

    def close(self) -> None:
        self.discard()
        self._lock.close()
        if not self.has_id:
            with suppress(OSError):
                layout.remove_own_files(self.folder)
                self.folder.rmdir()

    def _go_by_run_file(self) -> None:
        # Not by what this object remembers: Ctrl+C can come in the middle of a commit.
        run = RunFile.read(self.folder)
        self._epochs, self._kept = run.epoch_count, run.kept_epoch
        self._bytes = sum(map(len, first_epoch_lines(self.folder, run.epoch_count)))
        os.truncate(self.folder / layout.EPOCHS_FILE, self._bytes)
        kept = layout.weights_file(run.kept_epoch or 0)
        files.remove_quietly(*(f for f in layout.numbered_files(self.folder) if f.name != kept))
