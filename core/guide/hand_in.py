"""The file that a student hands in."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from ticketlab.core.errors import LabError
from ticketlab.core.guide.from_json import from_json
from ticketlab.core.guide.goal_runs import goal_answer
from ticketlab.core.guide.progress import Answer, Progress, now
from ticketlab.core.guide.tasks import Guide, Stamp, Task, own_login
from ticketlab.core.settings import Settings
from ticketlab.core.tickets import Dataset

FORMAT = 1
MOST_BYTES = 2_000_000
MOST_NAME_LENGTH = 80


@dataclass(frozen=True)
class HandIn:
    format: int
    student: str
    login: str  # which decides the student's own seed
    date: str
    seed: int
    guide: Stamp
    tickets: str  # their name
    fingerprint: str
    answers: dict[str, Answer]  # by task, of those that were begun

    def done(self, task: Task) -> bool:
        return task.id in self.answers and self.answers[task.id].done

    def to_json(self) -> str:
        return json.dumps(asdict(self), allow_nan=False) + "\n"


def make_hand_in(guide: Guide, progress: Progress, dataset: Dataset, name: str = "") -> HandIn:
    login = own_login()
    student = " ".join(name.split()) or login
    if len(student) > MOST_NAME_LENGTH or not student.isprintable():
        raise LabError(f"A name can have at most {MOST_NAME_LENGTH} printable characters.")
    own = guide.own_settings
    seed = int((progress.settings or {}).get("seed", own.seed))
    answers = {task.id: _answer(task, progress, dataset, own) for task in guide.tasks}
    return HandIn(
        FORMAT,
        student,
        login,
        now(),
        seed,
        guide.stamp,
        dataset.source.name,
        dataset.fingerprint,
        {task: answer for task, answer in answers.items() if answer},
    )


def _answer(task: Task, progress: Progress, dataset: Dataset, own: Settings) -> Answer | None:
    """A goal can be met outside the lab too, and stays met if its run is deleted."""
    recorded = progress.recorded(task)
    found = goal_answer(task, progress.store, dataset, own) if task.goal else None
    if found and (found.done or not (recorded and recorded.done)):
        return found
    return recorded


def read_hand_in(path: Path) -> HandIn:
    """Raises a LabError for anything but a whole hand-in."""
    try:
        if path.is_symlink() or not path.is_file():
            raise LabError("it is a link or a pipe, not a file")
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise LabError(f"it is larger than {MOST_BYTES / 1e6:g} MB")
        stored = json.loads(content)
    except OSError as error:
        raise LabError(error.strerror) from None
    except (ValueError, RecursionError):
        raise LabError("it is not whole JSON") from None
    format = stored.get("format") if isinstance(stored, dict) else None
    if isinstance(format, int) and format > FORMAT and "student" in stored:
        raise LabError("it is from a newer ticketlab")
    try:
        return from_json(HandIn, stored)
    except ValueError as error:
        raise LabError(str(error)) from None
