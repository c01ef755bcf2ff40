"""A student's answers, stored beside their runs: one file for each set of tickets."""

import json
from dataclasses import asdict, dataclass, field

from ticketlab.core.errors import LabError
from ticketlab.core.storage.files import as_json, write_atomically
from ticketlab.core.storage.store import Store

FORMAT = 1  # of the answers alone: runs have a number of their own
_FOLDER = "guide"


@dataclass
class Answer:
    """The words are kept as the student read them, so that editing the guide changes no answer."""

    question: str
    prediction: str
    predicted: str  # the outcome that the prediction stands for
    explanation: str = ""  # empty until the action is done
    right: bool | None = None  # None also where the run could not tell
    attempt: int = 1


@dataclass
class Progress:
    store: Store
    tickets: str  # their fingerprint
    current: str | None = None  # a task's id; None until the guide is first opened
    answers: dict[str, Answer] = field(default_factory=dict)
    attempts: dict[str, int] = field(default_factory=dict)
    _changed: set[str] = field(default_factory=set)

    def load(self) -> None:
        self.current, self.answers, self.attempts = self._read()

    def answer(self, task: str, answer: Answer | None) -> None:
        """None forgets the task's answer, to do it again."""
        self._changed.add(task)
        if answer is None:
            self.answers.pop(task, None)
        else:
            self.answers[task] = answer
            self.attempts[task] = answer.attempt

    def save(self) -> None:
        """Answers that another lab of the same student has stored meanwhile are kept."""
        _, stored, attempts = self._read()
        ours = {task: answer for task, answer in self.answers.items() if task in self._changed}
        self.answers = {t: a for t, a in stored.items() if t not in self._changed} | ours
        self.attempts = attempts | self.attempts
        content = {
            "format": FORMAT,
            "current": self.current,
            "answers": {task: asdict(answer) for task, answer in self.answers.items()},
            "attempts": self.attempts,
        }
        try:
            path = self.store.side_folder(_FOLDER) / f"{self.tickets}.json"
            write_atomically(path, as_json(content))
        except OSError as error:
            raise LabError(f"Answers not saved: {error.strerror} in {self.store.root}.") from None
        self._changed = set()

    def _read(self) -> tuple[str | None, dict[str, Answer], dict[str, int]]:
        path = self.store.root / f".{_FOLDER}" / f"{self.tickets}.json"
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                raise LabError(f"{path} is from a newer ticketlab, so answers are not saved.")
            answers = {task: Answer(**answer) for task, answer in stored["answers"].items()}
            return stored["current"], answers, dict(stored["attempts"])
        except (FileNotFoundError, NotADirectoryError):
            return None, {}, {}
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise LabError(
                f"{path} cannot be read. Until it is removed, answers are not saved."
            ) from None
