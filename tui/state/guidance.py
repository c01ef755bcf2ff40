"""Taking a student through the guide: predict, act in the lab, then read what happened."""

import re
import secrets
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from ticketlab.core.analysis.inspection import Inspector, Triage
from ticketlab.core.analysis.scoring import score_on_test_set
from ticketlab.core.augment.risk import Evidence, example_swaps, weigh
from ticketlab.core.comparing.results import VariantResult
from ticketlab.core.errors import LabError
from ticketlab.core.guide.checks import CHECKS, NOT_SHOWN, UNSURE_BELOW, Work
from ticketlab.core.guide.progress import Answer, Progress
from ticketlab.core.guide.puzzle import make_puzzle
from ticketlab.core.guide.tasks import Task, read_guide
from ticketlab.core.tickets import Dataset
from ticketlab.core.variants import CONTROLS, STRONGER_DECAYS, Variant
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.shapes import with_keys

if TYPE_CHECKING:
    from ticketlab.core.analysis.scoring import Score
    from ticketlab.core.preparing.plan import Plan
    from ticketlab.tui.state.lab import Lab


class Guidance:
    def __init__(self, lab: "Lab", dataset: Dataset) -> None:
        self._lab, self.dataset = lab, dataset
        self.tasks = read_guide(lab.options.guide)
        self.progress = Progress(lab.store, dataset.fingerprint)
        with suppress(LabError):  # the first save says so again, when the guide is in use
            self.progress.load()
        self.puzzle = make_puzzle(secrets.randbits(32))
        self.ready_to_read = False
        self.reminding = bool(self.progress.answers) and not self.finished
        self._seen: set[str] = set()
        self._swaps: list[Evidence] | None = None
        self._opened = self._weighing = self._testing = False
        self._score: Score | None = None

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
        return self.answer is not None and not self.answer.explanation

    @property
    def finished(self) -> bool:
        answers = self.progress.answers
        return all(task.id in answers and answers[task.id].explanation for task in self.tasks)

    @property
    def _has_its_run(self) -> bool:
        return self._lab.settings.changed(self.task.settings) == self._lab.settings

    def worded(self, text: str) -> str:
        """A question or choice, with the two swaps filled in once they are known."""
        names = [plain(e.swap.name, 60) for e in self._weighed() or []] if "{" in text else []
        first, second, *_ = [*names, "…", "…"]
        return text.format(first=first, second=second)

    def reminder(self) -> Text | None:
        """The line for the other tabs."""
        if not self.reminding:
            return None
        said = self.task.action if self.acting else f"{self.task.title}. Press `6` to go on."
        if self.acting and not self._has_its_run:
            said = "It needs other settings. Press `6` and `enter` to set them."
        if self.ready_to_read:
            said = "Done. Press `6` to read what happened."
        heading = f"Task {self.number + 1}/{len(self.tasks)}: "
        return Text.assemble((heading, "bold"), with_keys(plain(said)))

    def opened(self) -> None:
        self.ready_to_read = False
        if self.progress.current is None:
            self.go_to(0)
        self.reminding = (self.reminding or not self._opened) and not self.finished
        self._opened = True

    def go_to(self, number: int) -> None:
        self.progress.current = self.tasks[min(max(number, 0), len(self.tasks) - 1)].id
        self._seen, self._score = set(), None
        self._save()

    def redo(self) -> None:
        self.progress.answer(self.task.id, None)
        self.puzzle, self.reminding = make_puzzle(secrets.randbits(32)), True
        self.go_to(self.number)

    def predict(self, outcome: str) -> None:
        self._commit(
            self.worded(self.task.question), self.worded(self.task.choices[outcome]), outcome
        )
        self.begin()

    def solve(self, typed: str) -> None:
        if len(epochs := re.findall(r"[0-9]{1,4}", typed)) != 2:
            raise LabError("Type two epochs: where it stops, and the one that is kept.")
        stop, kept = map(int, epochs)
        losses = ", ".join(f"{loss:.2f}" for loss in self.puzzle.losses)
        question = f"Losses {losses}; patience {self.puzzle.patience}. {self.task.question}"
        solved = (stop, kept) == (self.puzzle.stop, self.puzzle.kept)
        self._commit(question, f"Stop after {stop}, keep {kept}.", "solved" if solved else "")
        self.check(set())

    def begin(self) -> None:
        """Set the lab up for the task's action, and go there."""
        lab, task = self._lab, self.task
        wanted = Variant(lab.settings.changed(task.settings))
        if task.settings and task.train:
            if wanted != lab.variant or lab.playback.can_go_on:
                lab.open_variant(wanted)
        elif task.settings and wanted != lab.variant:
            lab.open(
                replace(lab.request, settings=wanted.settings, copies=(), resumed=None, epochs=0)
            )
        if task.check == "train_mode":
            lab.asked.choose("")
            lab.asked.train_mode = False
        self._seen = set()
        lab.host.go_to_tab(task.tab)

    def open_the_test_set(self) -> None:
        lab, kept = self._lab, self._lab.state.kept
        if not self.acting or self.task.check != "test_set" or self._testing or self._score:
            return
        if kept is None or lab.doing or lab.playback.playing or lab.playback.waiting:
            raise LabError("First train a router on the Train tab (1), and let it come to rest.")

        def done(score: "Score | LabError") -> None:
            self._testing = False
            if isinstance(score, LabError):
                lab.complain(score)
            else:
                self._score = score

        self._testing = True
        lab.compute(lambda: score_on_test_set(kept, self.dataset, lab.store), done, done)

    def check(self, showing: set[str]) -> None:
        """Called after every change in the lab, to see if the action is done."""
        task, answer, lab = self.task, self.answer, self._lab
        if not answer or answer.explanation or not lab.plan or lab.doing:
            return
        self._seen |= showing
        finding = CHECKS[task.check].find(self._work(lab.plan)) if self._has_its_run else None
        if finding and (finding is NOT_SHOWN or not task.view or task.view in self._seen):
            right = None if finding is NOT_SHOWN else finding.outcome == answer.predicted
            explained = replace(answer, explanation=task.explanation(finding), right=right)
            self.progress.answer(task.id, explained)
            self.ready_to_read = True
            self._save()

    def _commit(self, question: str, prediction: str, predicted: str) -> None:
        attempt = self.progress.attempts.get(self.task.id, 0) + 1
        self.progress.answer(self.task.id, Answer(question, prediction, predicted, attempt=attempt))
        self._save()

    def _save(self) -> None:
        try:
            self.progress.save()
        except LabError as error:
            self._lab.complain(error)

    def _work(self, plan: "Plan") -> Work:
        lab, check = self._lab, self.task.check
        reading = lab.asked.reading() if lab.asked.train_mode and not lab.playback.waiting else None
        comparison = lab.comparison_table.comparison
        return Work(
            lab.playback.history,
            parameters=plan.corpus.parameters(plan.settings.hidden),
            train_tickets=len(plan.corpus.train),
            valid_tickets=len(plan.corpus.valid),
            has_test_set=bool(plan.dataset.test),
            triage=partial(self._triage, plan),
            spread=reading.spread if reading and reading.dropout else None,
            results=self._results(),
            baseline=comparison.baseline if comparison else None,
            puzzle=self.puzzle,
            swaps=self._weighed() if check == "swaps" else None,
            score=self._score,
        )

    def _triage(self, plan: "Plan", epoch: int) -> Triage | None:
        answers = self._lab.state.answers
        if epoch > len(answers):
            return None
        return Inspector(plan.dataset, plan.corpus).triage(answers[epoch - 1], UNSURE_BELOW)

    def _results(self) -> dict[str, VariantResult]:
        comparison_table, presets = self._lab.comparison_table, [*CONTROLS, *STRONGER_DECAYS]
        return {
            preset: comparison_table.result(variant)
            for preset, variant in zip(presets, self._lab.with_controls(presets), strict=True)
            if variant in comparison_table.rows and comparison_table.is_settled(variant)
        }

    def _weighed(self) -> list[Evidence] | None:
        if not self._weighing:
            self._weighing, train = True, self.dataset.train
            self._lab.compute(
                lambda: [weigh(swap, train) for swap in example_swaps(train)],
                partial(setattr, self, "_swaps"),
            )
        return self._swaps
