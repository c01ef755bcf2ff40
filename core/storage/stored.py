"""One stored run, as it was when it was read."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from safetensors import safe_open

from ticketlab.core.errors import LabError
from ticketlab.core.settings import Settings
from ticketlab.core.storage.files import as_json, write_atomically
from ticketlab.core.storage.layout import (
    CODE_FILE,
    COPIES_FILE,
    RUN_FILE,
    THRESHOLD_FILE,
    VOCABULARY_FILE,
    Unreadable,
    reading,
    weights_file,
)
from ticketlab.core.storage.origin import Origin
from ticketlab.core.storage.run_file import RunFile
from ticketlab.core.tickets import Copy, Dataset, Source
from ticketlab.core.training.history import History
from ticketlab.core.training.student_code import StudentCode

if TYPE_CHECKING:
    from ticketlab.core.inputs.counts import Floats
    from ticketlab.core.inputs.vocabulary import Vocabulary

Result = TypeVar("Result")


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    format: int
    history: History
    origin: Origin
    unknown_settings: Mapping[str, object]  # that a later version trained it with
    used: datetime
    bytes_on_disk: int

    @classmethod
    def read(cls, folder: Path) -> "StoredRun":
        # Opening the weights checks their header, and the file's length against it.
        run, _ = _with_kept_weights(folder, lambda file: safe_open(file, "numpy"))
        history = run.history()
        with reading(folder / VOCABULARY_FILE) as file:
            json.loads(file.read_bytes())
        with reading(folder / RUN_FILE) as file:
            used, size = datetime.fromtimestamp(file.stat().st_mtime), _size_of(folder)
        return cls(folder, run.format, history, run.origin, run.unknown_settings, used, size)

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def settings(self) -> Settings:
        return self.history.settings

    @property
    def code(self) -> StudentCode | None:
        """The student's code that trained it, as text. Nothing here ever runs it."""
        return self.origin.code

    def source(self, given: Source | None = None) -> Source:
        """Where its tickets are. Moved ones have the same columns, unless others are named."""
        return self.origin.source.overridden_by(given)

    def vocabulary(self) -> tuple["Vocabulary", tuple[str, ...]]:
        """The vocabulary, and the teams."""
        from ticketlab.core.inputs.vocabulary import Vocabulary  # noqa: PLC0415 - loads numpy

        with reading(self.folder / VOCABULARY_FILE) as file:
            stored = json.loads(file.read_bytes())
            vocabulary, teams = Vocabulary.from_json(stored), _texts(stored["teams"])
            sizes = self.origin.sizes
            if (len(vocabulary), len(teams), len(set(teams))) != (
                sizes.vocabulary,
                sizes.teams,
                sizes.teams,
            ):
                raise ValueError("another run's vocabulary")
            return vocabulary, teams

    def kept_weights(self) -> tuple[int, dict[str, "Floats"]]:
        """The kept epoch and its weights. A live lab may have found it since this was read."""
        from safetensors.numpy import load_file  # noqa: PLC0415 - loads numpy

        run, weights = _with_kept_weights(self.folder, load_file)
        if run.kept_epoch is None or weights is None:
            raise LabError(f"Run {self.id} diverged in its first epoch, so it kept no router.")
        return run.kept_epoch, weights

    def copies(self) -> tuple[Copy, ...]:
        if not (self.folder / COPIES_FILE).exists():
            return ()
        _, teams = self.vocabulary()
        with reading(self.folder / COPIES_FILE) as file:
            rows = ([copy[name] for name in Copy._fields] for copy in json.loads(file.read_bytes()))
            copies = tuple(Copy(*_texts(row)) for row in rows)
            if not {copy.team for copy in copies} <= set(teams):
                raise ValueError("another run's copies")
            return copies

    def threshold(self) -> float:
        """The probability below which its router is unsure; 0 if none was stored."""
        if not (self.folder / THRESHOLD_FILE).exists():
            return 0
        with reading(self.folder / THRESHOLD_FILE) as file:
            return checked_threshold(json.loads(file.read_bytes())["unsure_below"])

    def keep_threshold(self, unsure_below: float) -> None:
        """In a file of its own, so that a lab may go on writing to the run meanwhile."""
        content = as_json({"unsure_below": checked_threshold(unsure_below)})
        try:
            write_atomically(self.folder / THRESHOLD_FILE, content)
        except OSError as error:
            raise LabError(f"Threshold not saved: {error.strerror} in {self.folder}.") from None

    def has_tickets(self, dataset: Dataset) -> bool:
        now = [file.fingerprint for file in dataset.files.values()]
        return now == list(self.origin.files.values())

    def check_tickets(self, dataset: Dataset) -> None:
        """Refuse tickets other than the ones that the run was trained on."""
        if not self.has_tickets(dataset):
            now = {name: file.fingerprint for name, file in dataset.files.items()}
            then = self.origin.files
            changed = [name for name in {**now, **then} if now.get(name) != then.get(name)]
            raise LabError(
                f"The tickets of run {self.id} have changed since: {', '.join(changed)} in "
                f"{dataset.source.place}.\nPut the old ones back, or start a new run."
            )

    def check_settings(self) -> None:
        """An unknown setting may change the network, so the answers could be wrong unnoticed."""
        if self.unknown_settings:
            named = ", ".join(f"{name} {value}" for name, value in self.unknown_settings.items())
            raise LabError(
                f"Run {self.id} was trained with {named}, which this ticketlab does not know. "
                "Upgrade to use its router."
            )

    def check_code(self, code: StudentCode | None) -> None:
        """Refuse any code but the run's own. It must be named: the stored copy is never run."""
        if code and not self.code:
            raise LabError(f"Run {self.id} has the built-in router, so leave out --code.")
        if self.code and not code:
            raise LabError(
                f"Run {self.id} was trained by {self.code.path}, so it needs --code FILE. "
                "Code runs only when you name it."
            )
        if self.code and code and self.code.source != code.source:
            raise LabError(
                f"{code.path} is not the code that trained run {self.id}.\n"
                f"The run has a copy of it: {self.folder / CODE_FILE}"
            )

    def check_resumable(self, dataset: Dataset, code: StudentCode | None) -> None:
        self.check_settings()
        self.check_code(code)
        self.check_tickets(dataset)


def checked_threshold(probability: float) -> float:
    if isinstance(probability, bool) or not 0 <= probability <= 1:  # NaN fails this too
        raise LabError(f"A threshold is a probability from 0 to 1, not {probability:g}.")
    return abs(float(probability))


def _with_kept_weights(
    folder: Path, use: Callable[[Path], Result]
) -> tuple[RunFile, Result | None]:
    """A live lab removes weights when it has better ones. That is no damage: look again."""
    run = RunFile.read(folder)
    while run.kept_epoch:
        try:
            with reading(folder / weights_file(run.kept_epoch)) as file:
                return run, use(file)
        except Unreadable:
            before, run = run, RunFile.read(folder)
            if run.kept_epoch == before.kept_epoch:
                raise
    return run, None


def _size_of(folder: Path) -> int:
    size = 0
    for file in folder.glob("[!.]*"):
        with suppress(OSError):  # weights that a live lab has just replaced
            size += file.stat().st_size
    return size


def _texts(stored: object) -> tuple[str, ...]:
    if not (isinstance(stored, list) and all(isinstance(each, str) for each in stored)):
        raise ValueError("not a list of texts")
    return tuple(stored)
