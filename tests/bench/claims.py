"""How each prediction of the built-in guide turns out on five seeds, and how far its goal is."""

from collections import Counter, defaultdict
from dataclasses import replace

from ticketlab.core.analysis.inspection import Inspector
from ticketlab.core.analysis.scoring import score_on_test_set
from ticketlab.core.augment.approval import first_approvals
from ticketlab.core.augment.risk import example_swaps, weigh
from ticketlab.core.comparison import Comparison
from ticketlab.core.guide.checks import CHECKS
from ticketlab.core.guide.file import read_guide
from ticketlab.core.guide.needs import series_of
from ticketlab.core.guide.unnamed import train_unnamed
from ticketlab.core.guide.work import UNSURE_BELOW, Work
from ticketlab.core.passes import Questioner, least_sure
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.run import Run
from ticketlab.core.settings import Settings
from ticketlab.core.storage.store import Store
from ticketlab.core.suspects import find_suspects
from ticketlab.core.training.history import History
from ticketlab.core.variants import Variant, with_controls

_CURES = {
    "as it is": {},
    "dropout 0.9": {"dropout": 0.9},
    "without 1,000 suspects": {"without_suspects": 1000},
}


class Student:
    """Does each task's work through `core`."""

    def __init__(self, place):
        self.dataset, self.store = load_dataset(place), Store.at()
        self.comparison, self._last = Comparison(self.dataset, self.store), None

    def trained(self, runs, until_stop=True):
        list(self.comparison.train(runs, until_stop=until_stop))
        return [self.comparison.history(run, until_stop) for run in runs]

    def work(self, task, seed):
        settings, dataset = Settings(seed=seed).changed(task.settings), self.dataset
        work = Work(History(settings), teams=len(dataset.teams), valid_tickets=len(dataset.valid))
        if task.check == "name_the_run":
            whole = settings.changed({"patience": 0})
            return replace(work, unnamed=train_unnamed(dataset, whole, task.train_mode))
        if task.check == "swaps":
            swaps = example_swaps(dataset.train)
            return replace(work, swaps=[weigh(swap, dataset.train) for swap in swaps])
        if presets := CHECKS[task.check].presets:
            rows = dict(zip(presets, with_controls(settings, presets), strict=True))
            return self._compared(work, task, rows)
        work = replace(work, series=self.trained(series_of(task, settings)))
        return work if task.values else self._with_its_run(work, task, settings)

    def _compared(self, work, task, rows):
        seeds, until_stop = (5, True) if task.check == "seeds" else (1, False)
        if seeds > 1:
            rows = {name: row.changed(seed=0) for name, row in rows.items()}
        self.trained([run for row in rows.values() for run in row.seeded(seeds)], until_stop)
        self.comparison.fit_baselines()
        results = {n: self.comparison.result(row, seeds, until_stop) for n, row in rows.items()}
        return replace(work, results=results, baseline=self.comparison.baseline)

    def _with_its_run(self, work, task, settings):
        dataset, run = self.dataset, self._last
        if not run or run.plan.settings != settings:
            approvals = first_approvals(dataset, settings.seed) if task.check == "copies" else []
            copies = [copy for each in approvals if not each.held for _, copy in each.pairs]
            with Run(dataset, settings, self.store, copies=copies) as run:
                list(run.epochs())
            self._last = run
        state, corpus, labelled = run.state, run.plan.corpus, run.plan.labelled
        doubtful = dataset.valid[least_sure(state.kept, corpus.valid)]
        inspector, tests = Inspector(dataset, corpus), task.check == "test_set"
        suspects = find_suspects(labelled) if task.check == "suspects" else []
        return replace(
            work,
            run=state.history,
            train_tickets=len(corpus.train),
            planted=len(corpus.planted),
            copies=len(corpus.copies),
            triage=lambda epoch: inspector.triage(state.answers[epoch - 1], UNSURE_BELOW),
            spread=Questioner(state.kept).spread(doubtful.text),
            suspects=[suspect.ticket.id in labelled.planted for suspect in suspects],
            score=score_on_test_set(state.kept, dataset, self.store) if tests else None,
        )


def outcomes(place, seeds=range(5)):
    student, tasks, found = Student(place), read_guide().tasks, defaultdict(Counter)
    for seed in seeds:
        for task in tasks:
            if task.choices:
                found[task.id][CHECKS[task.check].find(student.work(task, seed)).outcome] += 1
    for task, times in found.items():
        print(f"{task}: {', '.join(f'{outcome} {n}' for outcome, n in times.most_common())}")
    for task in (task for task in tasks if task.goal):
        for name, cure in _CURES.items():
            runs = [Variant(Settings(seed=seed).changed(task.settings | cure)) for seed in seeds]
            losses = [history.best.valid_loss for history in student.trained(runs)]
            print(f"{task.goal.text}, {name}: {min(losses):.3f} to {max(losses):.3f}")
