"""Collecting what a task's check needs from the lab, and training it ahead."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ticketlab.core.analysis.inspection import Inspector, Triage
from ticketlab.core.analysis.scoring import Score, score_on_test_set
from ticketlab.core.augment.risk import Evidence, example_swaps, weigh
from ticketlab.core.comparing.results import VariantResult
from ticketlab.core.errors import LabError
from ticketlab.core.guide.checks import CHECKS
from ticketlab.core.guide.needs import goals_of, series_of
from ticketlab.core.guide.tasks import Task
from ticketlab.core.guide.unnamed import UnnamedRun, train_unnamed
from ticketlab.core.guide.work import UNSURE_BELOW, Work
from ticketlab.core.preparing.plan import Plan
from ticketlab.core.settings import Settings
from ticketlab.core.suspects import find_suspects
from ticketlab.core.tickets import Dataset
from ticketlab.core.training.history import History
from ticketlab.tui.state.background import Remembered
from ticketlab.tui.state.comparison_table import MANY_SEEDS
from ticketlab.tui.state.guided_lab import GuidedLab, is_training


class _NoLongerWanted(LabError):
    pass


class GuideWork:
    """Slow parts are worked out in the background. Until they are there, they are None."""

    def __init__(self, lab: GuidedLab, dataset: Dataset) -> None:
        self._lab, self._dataset = lab, dataset
        self._swaps: Remembered[list[Evidence]] = Remembered(lab.compute)
        self._suspects: Remembered[list[bool]] = Remembered(lab.compute)
        self._unnamed: dict[str, UnnamedRun | LabError] = {}  # by task
        self._unnamed_wanted: Sequence[Task] = ()
        self._training_unnamed = False
        self._ahead: Sequence[tuple[Task, Settings]] = ()
        self.tested: tuple[History, Score] | None = None
        self.testing = False

    def collect(self, task: Task, plan: Plan, asked_in_train_mode: bool) -> Work:
        lab, comparison = self._lab, self._lab.comparison_table.comparison
        work = Work(
            lab.playback.history,
            parameters=plan.sizes.parameters,
            teams=len(plan.dataset.teams),
            train_tickets=len(plan.corpus.train),
            valid_tickets=len(plan.corpus.valid),
            planted=len(plan.corpus.planted),
            has_test_set=bool(plan.dataset.test),
            triage=partial(self._triage, plan),
            results=self._results(task),
            baseline=comparison.baseline if comparison else None,
            series=self._series(task),
            copies=len(plan.corpus.copies),
            suspects=self._planted_suspects(plan) if task.check == "suspects" else None,
            swaps=self.swaps() if task.check == "swaps" else None,
        )
        if task.check == "train_mode" and asked_in_train_mode and not is_training(lab):
            reading = lab.asked.reading()
            return replace(work, spread=reading.spread if reading and reading.dropout else None)
        if task.check == "test_set" and self.tested:
            return replace(work, run=self.tested[0], score=self.tested[1])
        return work

    def swaps(self) -> list[Evidence] | None:
        return self._swaps.get(_weigh_examples, self._dataset)

    def unnamed(self, task: Task) -> UnnamedRun | LabError | None:
        return self._unnamed.get(task.id)

    def test(self) -> None:
        """One look at the test set, with the router that the Train tab keeps."""
        lab, history, kept = self._lab, self._lab.playback.history, self._lab.state.kept
        if self.testing or self.tested or kept is None:
            return

        def done(score: Score | LabError) -> None:
            self.testing = False
            if isinstance(score, LabError):
                lab.complain(score)
            else:
                self.tested = history, score

        self.testing = True
        lab.compute(lambda: score_on_test_set(kept, self._dataset, lab.store), done, done)

    def train_ahead(self, tasks: Sequence[tuple[Task, Settings]]) -> None:
        """These tasks, each with the settings of its run. All other training ahead ends."""
        for task, settings in tasks:
            plan = self._lab.plan
            if task.check == "suspects" and plan and plan.settings == settings:
                self._planted_suspects(plan)
        if tasks == self._ahead:
            return
        self._ahead = tasks
        self._lab.comparison_table.train_ahead(
            [goal for task, settings in tasks for goal in goals_of(task, settings, MANY_SEEDS)],
            baselines=any(task.check in CHECKS and CHECKS[task.check].presets for task, _ in tasks),
        )
        self._unnamed_wanted = [task for task, _ in tasks if task.check == "name_the_run"]
        self._train_next_unnamed()

    def _train_next_unnamed(self) -> None:
        task = next((task for task in self._unnamed_wanted if task.id not in self._unnamed), None)
        if task is None or self._training_unnamed:
            return

        def leave_if_not_wanted(_share: float) -> None:
            if task not in self._unnamed_wanted:
                raise _NoLongerWanted

        def done(run: UnnamedRun | LabError) -> None:
            self._training_unnamed = False
            if not isinstance(run, _NoLongerWanted):
                self._unnamed[task.id] = run
            self._train_next_unnamed()

        # Its shape must not depend on what the student or the class has chosen, the seed aside.
        settings = Settings(seed=self._lab.settings.seed, patience=0).changed(task.settings)
        self._training_unnamed = True
        job = partial(train_unnamed, self._dataset, settings, task.train_mode, leave_if_not_wanted)
        self._lab.compute(job, done, done)

    def _triage(self, plan: Plan, epoch: int) -> Triage | None:
        answers = self._lab.state.answers
        if epoch > len(answers):
            return None
        return Inspector(plan.dataset, plan.corpus).triage(answers[epoch - 1], UNSURE_BELOW)

    def _results(self, task: Task) -> dict[str, VariantResult]:
        """Of the rows that the student has put on the Compare tab."""
        table, presets = self._lab.comparison_table, CHECKS[task.check].presets
        seeds = table.seeds if task.check in ("seeds", "baseline") else 1
        until_stop = seeds > 1
        return {
            preset: comparison.result(row, seeds, until_stop)
            for preset, row in zip(presets, self._lab.with_controls(presets), strict=True)
            if (comparison := table.comparison)
            and row in table.rows
            and all(comparison.is_settled(run, until_stop) for run in row.seeded(seeds))
        }

    def _series(self, task: Task) -> list[History] | None:
        comparison = self._lab.comparison_table.comparison
        runs = series_of(task, self._lab.settings)
        if comparison and runs and all(comparison.is_settled(run, until_stop=True) for run in runs):
            return [comparison.history(run, until_stop=True) for run in runs]
        return None

    def _planted_suspects(self, plan: Plan) -> list[bool] | None:
        planted = self._suspects.get(_planted_by_suspicion, plan.labelled)
        return [] if self._suspects.error else planted


def _weigh_examples(dataset: Dataset) -> list[Evidence]:
    return [weigh(swap, dataset.train) for swap in example_swaps(dataset.train)]


def _planted_by_suspicion(dataset: Dataset) -> list[bool]:
    return [suspect.ticket.id in dataset.planted for suspect in find_suspects(dataset)]
