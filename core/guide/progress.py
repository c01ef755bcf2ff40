"""A student's answers, stored beside their runs: one file for each guide and set of tickets."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from ticketlab.core.errors import LabError
from ticketlab.core.guide.from_json import from_json
from ticketlab.core.guide.summary import RunSummary
from ticketlab.core.guide.tasks import Guide, Stamp, Task
from ticketlab.core.guide.used import FOLDER
from ticketlab.core.kinds import Value
from ticketlab.core.storage.files import as_json, write_atomically
from ticketlab.core.storage.store import Store
from ticketlab.core.tickets import Source

FORMAT = 2  # of the answers alone: runs have a number of their own


@dataclass(frozen=True)
class Answer:
    """The words are kept as the student read them, so that editing the guide changes no answer."""

    question: str
    prediction: str = ""  # or the student's own words
    predicted: str = ""  # the outcome that the prediction stands for
    explanation: str = ""  # empty until the action is done
    right: bool | None = None  # None also where nothing is right or wrong
    attempt: int = 1
    outcome: str = ""  # this and the next two came with format 2
    at: str = ""  # when it was given
    runs: tuple[RunSummary, ...] = ()

    @property
    def done(self) -> bool:
        return bool(self.explanation)


def now() -> str:
    return datetime.now(UTC).astimezone().isoformat()


@dataclass(frozen=True)
class _Content:
    """One file. Format 1 has the first four, and is always in the built-in guide's place."""

    format: int = FORMAT
    current: str | None = None
    answers: dict[str, Answer] = field(default_factory=dict)
    attempts: dict[str, int] = field(default_factory=dict)
    firsts: dict[str, Answer] = field(default_factory=dict)
    settings: dict[str, Value] | None = None
    source: dict[str, object] | None = None
    guide: Stamp | None = None  # None for the built-in one
    guide_path: str = ""

    def is_for(self, guide: Guide) -> bool:
        if self.guide is None or guide.path is None:
            return self.guide is None and guide.path is None
        edited = self.guide_path == str(guide.path) and guide.stamp.is_an_edit_of(self.guide)
        return edited or self.guide.digest == guide.stamp.digest


@dataclass
class Progress:
    store: Store
    tickets: str  # their fingerprint
    guide: Guide | None = None  # None is the built-in one too
    source: Source | None = None
    current: str | None = None  # a task's id; None until the guide is first opened
    answers: dict[str, Answer] = field(default_factory=dict)
    attempts: dict[str, int] = field(default_factory=dict)
    firsts: dict[str, Answer] = field(default_factory=dict)  # of tasks that were begun again
    settings: dict[str, Value] | None = None  # that the tasks' runs start from
    _changed: set[str] = field(default_factory=set)

    def load(self) -> None:
        stored = self._stored(self._path())
        self.current, self.settings = stored.current, stored.settings
        self.answers, self.attempts, self.firsts = stored.answers, stored.attempts, stored.firsts

    def answer(self, task: str, answer: Answer | None) -> None:
        """None sets the task's answer aside, to do it again."""
        self._changed.add(task)
        if answer is None:
            if earlier := self.answers.pop(task, None):
                self.firsts.setdefault(task, earlier)
            return
        self.answers[task], self.attempts[task] = answer, answer.attempt
        if (first := self.firsts.get(task)) and answer.done and not first.done:
            right = None if answer.right is None else first.predicted == answer.outcome
            self.firsts[task] = replace(
                first,
                explanation=answer.explanation,
                outcome=answer.outcome,
                runs=answer.runs,
                right=right,
            )

    def recorded(self, task: Task) -> Answer | None:
        """The first prediction, or the latest of a student's own words and work."""
        first, latest = self.firsts.get(task.id), self.answers.get(task.id)
        if task.explain or not (latest and latest.done):
            return first or latest
        return latest

    def save(self) -> None:
        """Answers that another lab of the same student has stored meanwhile are kept."""
        path = self._path()
        stored = self._stored(path)
        ours = {task: answer for task, answer in self.answers.items() if task in self._changed}
        self.answers = {t: a for t, a in stored.answers.items() if t not in self._changed} | ours
        self.attempts, self.firsts = stored.attempts | self.attempts, stored.firsts | self.firsts
        content = _Content(
            FORMAT,
            self.current,
            self.answers,
            self.attempts,
            self.firsts,
            self.settings,
            asdict(self.source) if self.source else None,
        )
        if self.guide and self.guide.path:
            content = replace(content, guide=self.guide.stamp, guide_path=str(self.guide.path))
        try:
            self.store.side_folder(FOLDER)
            write_atomically(path, as_json(asdict(content)))
        except OSError as error:
            raise LabError(f"Answers not saved: {error.strerror} in {self.store.root}.") from None
        self._changed = set()

    @property
    def _built_in_path(self) -> Path:
        return self.store.root / f".{FOLDER}" / f"{self.tickets}.json"

    def _path(self) -> Path:
        if not (self.guide and self.guide.path):
            return self._built_in_path
        for path, _ in _files_for(self.store, self.guide, f"{self.tickets}-*.json"):
            return path
        return self._built_in_path.with_stem(f"{self.tickets}-{self.guide.stamp.digest}")

    def _stored(self, path: Path) -> _Content:
        if stored := _read(path):
            return stored
        with suppress(LabError):
            if self.guide and (shared := _read(self._built_in_path)):
                return _from_format_1(shared, self.guide)
        return _Content()


def latest_source(store: Store, guide: Guide) -> Source | None:
    """The tickets on which the student last worked on this guide."""
    for _, content in _files_for(store, guide, "*.json"):
        with suppress(LookupError, TypeError, ValueError):
            if content.source and (content.answers or content.firsts):
                return Source.from_json(content.source)
    return None


def _from_format_1(shared: _Content, guide: Guide) -> _Content:
    """Format 1 had one file for all guides. Its answers are known by the question they answer."""
    answers = {}
    for task in guide.tasks:
        answer = shared.answers.get(task.id)
        before_any_figure = task.question.partition("{")[0]
        if answer and not answer.at and task.explain and before_any_figure in answer.question:
            answers[task.id] = answer
    attempts = {task: answer.attempt for task, answer in answers.items()}
    return _Content(FORMAT, shared.current if answers else None, answers, attempts)


def _files_for(store: Store, guide: Guide, pattern: str) -> Iterator[tuple[Path, _Content]]:
    """The most recently saved first."""
    with suppress(OSError):
        paths = (store.root / f".{FOLDER}").glob(pattern)
        for path in sorted(paths, key=lambda path: -path.stat().st_mtime_ns):
            with suppress(LabError):
                if (content := _read(path)) and content.is_for(guide):
                    yield path, content


def _read(path: Path) -> _Content | None:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise LabError(f"{path} is from a newer ticketlab, so answers are not saved.")
        return from_json(_Content, stored)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        raise LabError(
            f"{path} cannot be read. Until it is removed, answers are not saved."
        ) from None
