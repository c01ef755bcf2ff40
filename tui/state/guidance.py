"""Taking a student through the guide: predict, act in the lab, then read what happened."""

import secrets
from contextlib import suppress
from dataclasses import asdict, replace

from rich.text import Text

from ticketlab.core.errors import LabError
from ticketlab.core.guide.checks import CHECKS
from ticketlab.core.guide.file import read_guide
from ticketlab.core.guide.goal_runs import goal_answer
from ticketlab.core.guide.needs import sweep_of
from ticketlab.core.guide.progress import Answer, Progress, now
from ticketlab.core.guide.puzzle import make_puzzle
from ticketlab.core.guide.tasks import Task
from ticketlab.core.guide.unnamed import UnnamedRun
from ticketlab.core.guide.used import remember_guide
from ticketlab.core.guide.work import NOT_SHOWN, Finding, Work
from ticketlab.core.settings import SETTINGS, Settings
from ticketlab.core.tickets import Dataset
from ticketlab.core.variants import Variant
from ticketlab.tui.state.background import Remembered
from ticketlab.tui.state.guide_reminder import reminder, status
from ticketlab.tui.state.guide_work import GuideWork
from ticketlab.tui.state.guided_lab import GuidedLab, is_training
from ticketlab.tui.views.formatting import plain

MOST_WRITTEN = 2000  # characters
_TRAIN_MODE = "train mode"  # among the things that the student has seen


class Guidance:
    def __init__(self, lab: GuidedLab, dataset: Dataset) -> None:
        self._lab, self.dataset = lab, dataset
        self.guide = read_guide(lab.guide_file)
        self.tasks = self.guide.tasks
        self.progress = Progress(lab.store, dataset.fingerprint, self.guide, dataset.source)
        with suppress(LabError):  # the first save says so again, when the guide is in use
            self.progress.load()
        self._start = self._starting_settings()
        self.work = GuideWork(lab, dataset)
        self.puzzle = make_puzzle(secrets.randbits(32))
        self.ready_to_read = False
        self.reminding = bool(self.progress.answers) and not self.finished
        self._goal_answer: Remembered[Answer | None] = Remembered(lab.compute)
        self._seen: set[str] = set()
        self._visits = 0  # of the Guide tab
        self._reading = False
        self._remembered_run: str | None = ""

    def _starting_settings(self) -> Settings:
        """What each task changes. A resumed run may be some task's own, with its noise."""
        stored, lab = self.progress.settings, self._lab
        if stored and lab.plan and lab.plan.resumed and stored.keys() <= SETTINGS.keys():
            with suppress(LabError):
                return Settings().changed(stored)
        return lab.settings

    @property
    def number(self) -> int:
        return next((n for n, task in enumerate(self.tasks) if task.id == self.progress.current), 0)

    @property
    def task(self) -> Task:
        return self.tasks[self.number]

    @property
    def answer(self) -> Answer | None:
        return self.progress.answers.get(self.task.id)

    @property
    def acting(self) -> bool:
        return self.answer is not None and not self.answer.done

    @property
    def finished(self) -> bool:
        """With the core path."""
        return all(task.extra or self._is_done(task) for task in self.tasks)

    def _is_done(self, task: Task) -> bool:
        return task.id in self.progress.answers and self.progress.answers[task.id].done

    def worded(self, text: str) -> str:
        """A question or choice, with the two swaps filled in once they are known."""
        if not self.task.explain:
            return text
        names = [plain(e.swap.name, 60) for e in self.work.swaps() or []] if "{" in text else []
        first, second, *_ = [*names, "…", "…"]
        return text.format(first=first, second=second)

    def status(self) -> str:
        """What the task waits for, or how far the student has come."""
        return status(self._lab, self.task, self.answer) if self.acting else ""

    def reminder(self) -> Text | None:
        """The lines for the other tabs."""
        if not self.reminding:
            return None
        heading = f"Task {self.number + 1}/{len(self.tasks)}: "
        return reminder(self._lab, heading, self.task, self.answer, self.ready_to_read)

    def go_to(self, number: int) -> None:
        self.progress.current = self.tasks[min(max(number, 0), len(self.tasks) - 1)].id
        self._seen, self.work.tested = set(), None
        self._save()

    def go_on(self) -> None:
        """To the next task that is not done. Its run starts now, so that nobody waits for it."""
        self.go_to(self._next_number())
        if self.task.train and not self.answer:
            self._open_its_run()

    def _next_number(self) -> int:
        """The extra tasks come last, unless the student has turned to them."""
        here = self.number
        around = [*range(here + 1, len(self.tasks)), *range(here)]
        open_tasks = [n for n in around if not self._is_done(self.tasks[n])]
        core = [n for n in open_tasks if not self.tasks[n].extra]
        return next(iter(core + open_tasks), min(here + 1, len(self.tasks) - 1))

    def redo(self) -> None:
        self.progress.answer(self.task.id, None)
        self.puzzle, self.reminding = make_puzzle(secrets.randbits(32)), True
        self.go_to(self.number)

    def predict(self, outcome: str) -> None:
        if self.task.check == "name_the_run" and self.work.unnamed(self.task) is None:
            raise LabError("The run is still training. Look at its curves first.")
        self._commit(self.worded(self.task.choices[outcome]), outcome)
        self.begin()

    def solve(self, typed: str) -> None:
        stop, kept = self.puzzle.read_answer(typed)
        solved = (stop, kept) == (self.puzzle.stop, self.puzzle.kept)
        self._commit(f"Stop after {stop}, keep {kept}.", "solved" * solved, self.puzzle.in_words)
        self._settle(CHECKS["stopping"].find(Work(self._lab.playback.history, puzzle=self.puzzle)))

    def write(self, text: str) -> None:
        if not (text := " ".join(text.split())):
            raise LabError("Write your answer first. A sentence or two is enough.")
        if len(text) > MOST_WRITTEN:
            raise LabError(f"That is {len(text):,} characters, and the most is {MOST_WRITTEN:,}.")
        self._commit(text)
        self._finish(self.task.model_answer or "Your answer is saved.")

    def mark_as_read(self) -> None:
        self._commit()
        self._finish("Read.")

    def begin(self) -> None:
        """Set the lab up for the task's action, and go there."""
        lab, task = self._lab, self.task
        if not self.answer:
            self._commit()
        self._open_its_run()
        self.work.train_ahead([])  # to ask afresh for what the student may have cancelled
        if sweep := sweep_of(task, lab.settings):
            lab.comparison_table.show_sweep(sweep)
        elif task.check == "train_mode":
            lab.asked.choose("")
            lab.asked.train_mode = False
        elif task.check == "code":
            lab.workbench.go_to(task.checks[0])
        lab.go_to_tab(task.tab)

    def check(self, showing: set[str]) -> None:
        """Called after every change in the lab, with the names of the views on the screen."""
        lab, reading = self._lab, "Guide" in showing
        if reading and not self._reading:
            self._arrive()
        self._reading = reading
        if lab.state.run_id != self._remembered_run:
            self._remembered_run = lab.state.run_id
            remember_guide(lab.store, self.guide.path, lab.state.run_id)
        if self.acting:  # what the student does while the lab is busy counts too
            self._seen |= showing | ({_TRAIN_MODE} if lab.asked.train_mode else set())
        if self.task.goal and (reading or self.acting):
            self._judge_goal()
        elif self.acting:
            self._judge_action()
        self.ready_to_read &= not reading
        self._train_ahead()

    def close(self) -> None:
        self.work.train_ahead([])

    def _arrive(self) -> None:
        self.reminding = (self.reminding or not self._visits) and not self.finished
        self._visits += 1
        if self.progress.current is None:
            self.go_to(0)

    def _settings_for(self, task: Task) -> Settings:
        """A task with no settings of its own takes the lab as it is."""
        if not task.settings:
            return self._lab.settings
        return self._start.changed({"seed": self._lab.settings.seed, **task.settings})

    def _open_its_run(self) -> None:
        lab, task = self._lab, self.task
        if not task.sets_the_run or (task.goal and task.allows(lab.variant)):
            return
        wanted, playback = Variant(self._settings_for(task)), lab.playback
        paused = playback.can_go_on and playback.wanted < wanted.settings.epochs
        if wanted != lab.variant or (task.train and paused):
            lab.open_variant(wanted, task.train)

    def _train_ahead(self) -> None:
        """Only inside the guide: for the task on the screen, and then for the next one."""
        tasks = [self.task] if self._visits and (self._reading or self.acting) else []
        if self._reading and not is_training(self._lab):
            tasks.append(self.tasks[self._next_number()])
        self.work.train_ahead(
            [
                (task, self._lab.settings if self._is_under_way(task) else self._settings_for(task))
                for task in tasks
                if not self._is_done(task)
            ]
        )

    def _is_under_way(self, task: Task) -> bool:
        return task is self.task and self.acting and task.allows(self._lab.variant)

    def _judge_action(self) -> None:
        lab, task = self._lab, self.task
        if task.check == "code":
            if (report := lab.workbench.report) and report.passed >= set(task.checks):
                self._finish(f"Your code passes: {', '.join(task.checks)}.")
        elif task.check == "name_the_run":
            run = self.work.unnamed(task)
            if isinstance(run, UnnamedRun):
                work = Work(lab.playback.history, teams=len(self.dataset.teams), unnamed=run)
                self._settle(CHECKS[task.check].find(work))
            elif run:
                self._settle(NOT_SHOWN)
        elif task.check in CHECKS and lab.plan and not lab.doing and task.allows(lab.variant):
            work = self.work.collect(task, lab.plan, _TRAIN_MODE in self._seen)
            finding = CHECKS[task.check].find(work)
            if finding is NOT_SHOWN or not task.view or task.view in self._seen:
                self._settle(finding)

    def _judge_goal(self) -> None:
        """The stored runs are read again when the lab's own has changed, and at each visit."""
        lab, task, before = self._lab, self.task, self.answer
        if is_training(lab):
            return
        own = self.guide.own_settings
        found = self._goal_answer.get(
            lambda *_: goal_answer(task, lab.store, self.dataset, own),
            *(task.id, lab.state.run_id, lab.playback.history.best_epoch, self._visits),
        )
        is_news = found and found.runs != (before and before.runs)
        if found and is_news and (found.done or self.acting):
            self._keep(found)

    def _commit(self, prediction: str = "", predicted: str = "", given: str = "") -> None:
        question = f"{given} {self.worded(self.task.question)}".strip()
        attempt = self.progress.attempts.get(self.task.id, 0) + 1
        self._keep(Answer(question, prediction, predicted, attempt=attempt, at=now()))

    def _settle(self, finding: Finding | None) -> None:
        if finding and (answer := self.answer):
            shown = finding.outcome != NOT_SHOWN.outcome
            self._keep(
                replace(
                    answer,
                    explanation=self.task.explanation(finding),
                    right=finding.outcome == answer.predicted if shown else None,
                    outcome=finding.outcome,
                    runs=finding.runs,
                )
            )

    def _finish(self, explanation: str) -> None:
        assert self.answer
        self._keep(replace(self.answer, explanation=explanation))

    def _keep(self, answer: Answer) -> None:
        self.progress.answer(self.task.id, answer)
        self.ready_to_read = answer.done
        self._save()

    def _save(self) -> None:
        self.progress.settings = asdict(self._start) | {"seed": self._lab.settings.seed}
        try:
            self.progress.save()
        except LabError as error:
            self._lab.complain(error)
