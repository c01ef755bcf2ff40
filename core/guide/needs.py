"""The runs that a task needs, so that they can be trained while the student reads it."""

from ticketlab.core.comparing.sweeps import Sweep
from ticketlab.core.guide.checks import CHECKS
from ticketlab.core.guide.file import SWEPT
from ticketlab.core.guide.tasks import Task
from ticketlab.core.settings import Settings
from ticketlab.core.variants import CONTROLS, Goal, Variant, goals_by_seed, with_controls


def sweep_of(task: Task, settings: Settings) -> Sweep | None:
    return Sweep(Variant(settings), SWEPT[task.check], task.values) if task.values else None


def series_of(task: Task, settings: Settings) -> list[Variant]:
    """The runs that its check finds in `Work.series`."""
    if task.check == "copies":
        plain = Variant(settings.changed({"augment": "none", "without_suspects": 0}))
        return [plain, plain.changed(train_share=min(1, 2 * settings.train_share))]
    sweep = sweep_of(task, settings)
    return sweep.variants if sweep else []


def goals_of(task: Task, settings: Settings, seeds: int) -> list[Goal]:
    """All that it needs of the Compare tab, if its run has these settings."""
    series = [Goal(run, until_stop=True) for run in series_of(task, settings)]
    presets = CHECKS[task.check].presets if task.check in CHECKS else ()
    if presets and set(presets) < set(CONTROLS):  # the student's key asks for all three
        presets = CONTROLS
    rows = with_controls(
        settings.changed({"patience": settings.patience or Settings.patience}), presets
    )
    if task.check == "seeds":
        return goals_by_seed(rows, seeds, until_stop=True)
    return series + [Goal(row) for row in rows]
