"""Marking a folder of hand-ins. Nothing in them is trusted: their goal runs are trained again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ticketlab.core.comparison import Comparison
from ticketlab.core.errors import LabError
from ticketlab.core.guide.goal_runs import is_too_much_work, settings_of, variant_to_check
from ticketlab.core.guide.hand_in import MOST_NAME_LENGTH, HandIn, read_hand_in
from ticketlab.core.guide.summary import RunSummary, figures_of
from ticketlab.core.guide.tasks import Guide, Task, seed_of
from ticketlab.core.tickets import Dataset, gist
from ticketlab.core.training.history import History
from ticketlab.core.variants import Variant

MOST_HAND_INS = 1000
# Another processor adds in another order. That moves a loss a little, and can tip a few tickets.
_LOSS_SHARE, _LOSS_FLOOR, _TICKETS = 0.02, 0.002, 3
_WORDS_OF_A_COPY = 12  # two students can write the same shorter answer by chance


@dataclass
class Mark:
    """One row of the marks."""

    file: str
    student: str
    tasks: dict[str, float]  # the points for each
    hand_in: HandIn | None = None
    verified: bool = True
    written: dict[str, str] = field(default_factory=dict)
    reported: dict[str, bool] = field(default_factory=dict)  # whether code checks passed
    notes: list[str] = field(default_factory=list)

    @property
    def points(self) -> float:
        return round(sum(self.tasks.values()), 6)

    def doubt(self, note: str) -> None:
        self.verified = False
        self.notes.append(note)


@dataclass(frozen=True)
class _Claim:
    """A goal run that is still to be checked."""

    mark: Mark
    task: Task
    run: RunSummary
    variant: Variant


class Marking:
    """Make one, train its `runs`, and then call `finish`."""

    def __init__(self, folder: Path, guide: Guide, dataset: Dataset) -> None:
        self._guide, self._dataset = guide, dataset
        self._claims: list[_Claim] = []
        self._marks = [self._read(file, folder) for file in _files(folder)]

    @property
    def runs(self) -> list[Variant]:
        return list(dict.fromkeys(claim.variant for claim in self._claims))

    def finish(self, trained: Comparison) -> list[Mark]:
        for claim in self._claims:
            if failure := trained.failure(claim.variant):
                claim.mark.doubt(f"{claim.task.id}: the run cannot be trained: {failure}")
            else:
                self._judge(claim, trained.history(claim.variant))
        _note_copies(self._marks, self._guide.seed_for_each_user)
        return sorted(self._marks, key=lambda mark: (mark.student.casefold(), mark.file))

    def _read(self, file: Path, folder: Path) -> Mark:
        tasks = self._guide.tasks
        mark = Mark(str(file.relative_to(folder)), file.stem, {task.id: 0 for task in tasks})
        try:
            hand_in = read_hand_in(file)
        except LabError as error:
            mark.doubt(f"not a hand-in that can be read: {error}")
            return mark
        mark.student = hand_in.student[:MOST_NAME_LENGTH].strip() or file.stem
        if not self._guide.stamp.is_an_edit_of(hand_in.guide):
            mark.doubt(f"it answers another guide: {hand_in.guide.name[:MOST_NAME_LENGTH]}")
            return mark
        mark.hand_in = hand_in
        if hand_in.fingerprint != self._dataset.fingerprint:
            mark.doubt(f"it was done on other tickets: {hand_in.tickets[:MOST_NAME_LENGTH]}")
        for task in tasks:
            self._read_task(mark, hand_in, task)
        self._note_seeds(mark, hand_in)
        return mark

    def _read_task(self, mark: Mark, hand_in: HandIn, task: Task) -> None:
        answer, done = hand_in.answers.get(task.id), hand_in.done(task)
        if task.check == "written":
            mark.written[task.id] = answer.prediction if answer else ""
            done = bool(mark.written[task.id].strip())
        elif task.check == "code":
            mark.reported[task.id] = done
        if not task.goal:
            mark.tasks[task.id] = task.points if done else 0
        elif answer and answer.runs:
            try:
                self._claim(mark, hand_in, task, answer.runs[0])
            except LabError as error:
                mark.doubt(f"{task.id}: the run was not trained again: {error}")
        elif done:
            mark.doubt(f"{task.id}: it names no run")

    def _claim(self, mark: Mark, hand_in: HandIn, task: Task, run: RunSummary) -> None:
        if hand_in.fingerprint != self._dataset.fingerprint:
            raise LabError("give --data with its tickets")
        if not task.allows(Variant(settings_of(run))):
            raise LabError("it lacks the task's settings")
        if is_too_much_work(run, self._guide.own_settings.changed(task.settings)):
            raise LabError("it is more work than one task may ask for")
        self._claims.append(_Claim(mark, task, run, variant_to_check(run, self._dataset)))

    def _judge(self, claim: _Claim, history: History) -> None:
        mark, task, goal = claim.mark, claim.task, claim.task.goal
        best, last = history.best, history.last
        assert goal and mark.hand_in
        if not (best and last):
            mark.doubt(f"{task.id}: the run diverges at once")
            return
        # The last epoch is the one that the student kept. It may have lost a near tie here.
        kept = last if self._agree("valid_loss", last.valid_loss, best.valid_loss) else best
        settings = vars(settings_of(claim.run))
        found = replace(claim.run, settings=settings, kept=figures_of(kept))
        mark.tasks[task.id] = task.points if goal.is_met_by(found) else 0
        for name in "valid_loss", "train_loss", "valid_acc", "train_acc", "wrong", "epoch":
            said, real = claim.run.kept.get(name), getattr(kept, name)
            if said is None or not self._agree(name, said, real):
                claimed = "nothing" if said is None else f"{said:.4g}"
                mark.doubt(f"{task.id}: it claims {name} {claimed}, but the run gives {real:.4g}")
                return
        if mark.hand_in.done(task) and not goal.is_met_by(found):
            missed = f"{task.id}: here the run gives {goal.describe(found)}, which misses the goal"
            (mark.notes.append if goal.is_met_by(claim.run) else mark.doubt)(missed)

    def _agree(self, figure: str, said: float, real: float) -> bool:
        tickets = max(_TICKETS, len(self._dataset.valid) / 200)
        leeway = {"epoch": 0, "wrong": tickets}.get(figure, max(_LOSS_FLOOR, _LOSS_SHARE * real))
        if figure.endswith("_acc"):
            leeway = tickets / len(self._dataset.valid)
        return abs(said - real) <= leeway + 1e-9

    def _note_seeds(self, mark: Mark, hand_in: HandIn) -> None:
        if not self._guide.seed_for_each_user:
            return
        own = seed_of(hand_in.login)
        seeds = [claim.variant.settings.seed for claim in self._claims if claim.mark is mark]
        for seed in dict.fromkeys([hand_in.seed, *seeds]):
            if seed != own:
                mark.notes.append(f"seed {seed} is not the student's own, which is {own}")


def _files(folder: Path) -> list[Path]:
    """Also in the folders below, as a course's web site hands them over."""
    if not folder.is_dir():
        raise LabError(f"There is no folder {folder}.")
    files = sorted(
        file
        for file in folder.rglob("*.[jJ][sS][oO][nN]")
        if not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )
    if not 0 < len(files) <= MOST_HAND_INS:
        raise LabError(
            f"{folder} must hold 1 to {MOST_HAND_INS:,} hand-ins (.json), and has {len(files):,}."
        )
    return files


def _note_copies(marks: Sequence[Mark], own_seeds: bool) -> None:
    holders: dict[tuple[str, object], list[Mark]] = defaultdict(list)
    for mark in marks:
        for sign in dict.fromkeys(_signs_of_origin(mark, own_seeds)):
            holders[sign].append(mark)
    told: set[tuple[str, str]] = set()
    for (shared, _), group in holders.items():
        for mark in group:
            others = [m for m in group if m is not mark and (mark.file, m.file) not in told]
            told |= {(mark.file, other.file) for other in others}
            own = [m.file for m in others if gist(m.student) == gist(mark.student)]
            theirs = [other.file for other in others if other.file not in own]
            if own:
                mark.notes.append(f"handed in more than once: see {_some(own)}")
            if theirs:
                mark.notes.append(f"a copy? It shares {shared} with {_some(theirs)}")


def _signs_of_origin(mark: Mark, own_seeds: bool) -> Iterator[tuple[str, object]]:
    """What two hand-ins share only if one was made from the other. The strongest comes first."""
    if not (hand_in := mark.hand_in):
        return
    yield "the moment when it was written", hand_in.date
    for task in mark.tasks:
        if (answer := hand_in.answers.get(task)) and answer.at:
            yield "the moment of an answer", answer.at
    for task, text in mark.written.items():
        if len(text.split()) >= _WORDS_OF_A_COPY:
            yield f"the words of {task}", gist(text)
    if own_seeds:  # without them, students on their own machines may well all be "user"
        yield "its login, and so its seed,", hand_in.login
    yield "its name", gist(mark.student)


def _some(files: list[str]) -> str:
    return ", ".join(files[:3]) + (f" and {len(files) - 3} more" if len(files) > 3 else "")
