"""One stored run: what its folder holds, and how to read it."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ticketlab.core.errors import LabError
from ticketlab.core.settings import Settings
from ticketlab.core.tickets import Copy, Dataset, Source, fingerprint
from ticketlab.core.training.history import History, Record

if TYPE_CHECKING:
    from ticketlab.core.inputs.corpus import Corpus
    from ticketlab.core.inputs.counts import Floats
    from ticketlab.core.inputs.vocabulary import Vocabulary

FORMAT = 1
RUN_FILE, VOCABULARY_FILE, COPIES_FILE = "run.json", "vocabulary.json", "copies.json"


def weights_file(epoch: int) -> str:
    return f"weights-{epoch}.safetensors"


class Unreadable(LabError):
    """A run that is damaged, or from a newer version."""

    def __init__(self, folder: Path, state: str) -> None:
        super().__init__(f"Run {folder.name} is {state}.")
        self.folder, self.state = folder, state


@dataclass(frozen=True)
class Sizes:
    train: int
    valid: int
    test: int
    teams: int
    vocabulary: int
    parameters: int

    @classmethod
    def of(cls, dataset: Dataset, corpus: "Corpus", settings: Settings) -> "Sizes":
        return cls(
            train=len(corpus.train),
            valid=len(corpus.valid),
            test=len(dataset.test),
            teams=len(corpus.teams),
            vocabulary=len(corpus.vocabulary),
            parameters=corpus.parameters(settings.hidden),
        )


@dataclass(frozen=True)
class Origin:
    """What a run was made from, and with."""

    source: Source
    files: Mapping[str, str]  # file name -> fingerprint of its tickets
    sizes: Sizes
    threads: int
    versions: Mapping[str, str]


def identity(dataset: Dataset, settings: Settings, copies: tuple[Copy, ...]) -> str:
    """Equal for the same tickets and settings. A setting left at its default does not count."""
    changed = {setting.name: value for setting, value in settings.differences(Settings()).items()}
    parts = dataset.fingerprint, fingerprint(dataset.test), fingerprint(copies), changed
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def describe(history: History, origin: Origin) -> dict[str, Any]:
    """The content of run.json."""
    return {
        "format": FORMAT,
        "settings": asdict(history.settings),
        **asdict(origin),
        "carried_on": history.carried_on,
        "best_epoch": history.best_epoch,
        "epochs": [record.to_json() for record in history.records],
    }


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    history: History
    origin: Origin
    used: datetime
    bytes_on_disk: int

    @classmethod
    def read(cls, folder: Path) -> "StoredRun":
        try:
            return cls._read(folder)
        except Unreadable:
            return cls._read(folder)  # a live lab may have replaced the weights just then

    @classmethod
    def _read(cls, folder: Path) -> "StoredRun":
        from safetensors import safe_open  # noqa: PLC0415

        with _reading(folder / RUN_FILE) as file:
            stored = json.loads(file.read_bytes())
            if stored["format"] > FORMAT:
                raise Unreadable(folder, "from a newer ticketlab: upgrade to open it")
            records = tuple(map(Record.from_json, stored["epochs"]))
            if not records or any(record.epoch != n for n, record in enumerate(records, 1)):
                raise ValueError("epochs are missing")
            source = stored["source"]
            origin = Origin(
                Source(str(source["place"]), tuple(source["text_columns"]), source["label_column"]),
                dict(stored["files"]),
                Sizes(**{name: int(size) for name, size in stored["sizes"].items()}),
                max(1, int(stored["threads"])),
                dict(stored["versions"]),
            )
            history = History(Settings(), records).under(Settings(**stored["settings"]))
            used = datetime.fromtimestamp(file.stat().st_mtime)
            size = sum(each.stat().st_size for each in folder.glob("[!.]*"))
        with _reading(folder / VOCABULARY_FILE) as file:
            json.loads(file.read_bytes())
        if history.best:
            with _reading(folder / weights_file(history.best.epoch)) as file:
                safe_open(file, "numpy")  # checks the header, and the file's length against it
        return cls(folder, history, origin, used, size)

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def settings(self) -> Settings:
        return self.history.settings

    def source(self, moved: Source | None = None) -> Source:
        """Where its tickets are. Moved ones have the same columns, unless others are named."""
        was, now = self.origin.source, moved or self.origin.source
        return Source(
            now.place, now.text_columns or was.text_columns, now.label_column or was.label_column
        )

    def vocabulary(self) -> tuple["Vocabulary", tuple[str, ...]]:
        """The vocabulary, and the teams."""
        from ticketlab.core.inputs.vocabulary import Vocabulary  # noqa: PLC0415

        with _reading(self.folder / VOCABULARY_FILE) as file:
            stored = json.loads(file.read_bytes())
            vocabulary = Vocabulary.from_json(stored)
            teams, sizes = tuple(stored["teams"]), self.origin.sizes
            if (len(vocabulary), len(teams)) != (sizes.vocabulary, sizes.teams):
                raise ValueError("another run's vocabulary")
            return vocabulary, teams

    def weights(self) -> dict[str, "Floats"]:
        from safetensors.numpy import load_file  # noqa: PLC0415

        if self.history.best is None:
            raise LabError(f"Run {self.id} diverged in its first epoch, so it kept no router.")
        with _reading(self.folder / weights_file(self.history.best.epoch)) as file:
            weights: dict[str, Floats] = load_file(file)
            return weights

    def copies(self) -> tuple[Copy, ...]:
        if not (self.folder / COPIES_FILE).exists():
            return ()
        with _reading(self.folder / COPIES_FILE) as file:
            return tuple(Copy(**copy) for copy in json.loads(file.read_bytes()))

    def has_tickets(self, dataset: Dataset) -> bool:
        return [file.fingerprint for file in dataset.files.values()] == [
            *self.origin.files.values()
        ]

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


@contextmanager
def _reading(file: Path) -> Iterator[Path]:
    from safetensors import SafetensorError  # noqa: PLC0415

    wrong_content = ValueError, LookupError, TypeError, AttributeError, OverflowError
    try:
        yield file
    except Unreadable:
        raise
    except (OSError, SafetensorError, LabError, *wrong_content) as error:
        cause = "is missing" if isinstance(error, FileNotFoundError) else "cannot be read"
        raise Unreadable(file.parent, f"damaged: {file.name} {cause}") from None
