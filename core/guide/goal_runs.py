"""The stored run that a goal task rests on, and how a marker makes the same run again."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from ticketlab.core.augment.rules import AUTOMATIC, Rule, copies_by, parse_swaps
from ticketlab.core.errors import LabError
from ticketlab.core.guide.progress import Answer, now
from ticketlab.core.guide.summary import CopyRecipe, RunSummary
from ticketlab.core.guide.tasks import Task
from ticketlab.core.settings import SETTINGS, Settings
from ticketlab.core.storage.store import Store
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.tickets import Copy, Dataset
from ticketlab.core.variants import Variant

MOST_WORK = 300  # epochs of the default router, for one task of one hand-in
_MOST_RULES = 50
_WORK_BY_INPUT = {"words": 1, "pairs": 1, "pieces": 4}


def goal_answer(task: Task, store: Store, dataset: Dataset, own: Settings) -> Answer | None:
    """From the best stored run that has the task's settings. It is done if it meets the goal.

    `own` holds the student's own seed, and the class's settings.
    """
    goal = task.goal
    assert goal

    def rank(run: RunSummary) -> tuple[bool, bool, bool, float]:
        markable = not is_too_much_work(run, own.changed(task.settings))
        return goal.is_met_by(run), markable, run.settings["seed"] == own.seed, goal.margin(run)

    run = max(_candidates(task, store, dataset, own.seed), key=rank, default=None)
    if run is None:
        return None
    met = f"Your run has {goal.describe(run)} at epoch {run.kept['epoch']}, which it kept."
    explanation = met if goal.is_met_by(run) else ""
    return Answer(task.question or goal.text, explanation=explanation, at=now(), runs=(run,))


def _candidates(task: Task, store: Store, dataset: Dataset, seed: int) -> Iterator[RunSummary]:
    """A student's own code is left out: a marker never runs it, so could not check the result."""
    for run in store.runs():
        if not isinstance(run, StoredRun) or run.code or not run.history.best:
            continue
        if run.has_tickets(dataset) and task.allows(Variant(run.settings)):
            with suppress(LabError):
                copies = Variant(run.settings, run.copies()).copies
                if not copies:
                    yield RunSummary.of(run.history)
                elif recipe := _recipe(copies, dataset, {run.settings.seed, seed, Settings.seed}):
                    summary = RunSummary.of(run.history, f"with {len(copies):,} copies")
                    yield replace(summary, copies=recipe)


def _recipe(copies: tuple[Copy, ...], dataset: Dataset, seeds: set[int]) -> CopyRecipe | None:
    """A run does not store the seed of its copies, so the likely ones are tried."""
    wanted = {(copy.rule, copy.source_id, copy.text) for copy in copies}  # noise changes the team
    for seed in seeds:
        used, found = {}, 0
        for name in dict.fromkeys(copy.rule for copy in copies):
            made = copies_by(_rule(name), dataset.train, seed)
            bits = [(name, copy.source_id, copy.text) in wanted for _, copy in made]
            used[name] = f"{sum(bit << n for n, bit in enumerate(bits)):x}"
            found += sum(bits)
        if found == len(copies):
            return CopyRecipe(seed, used)
    return None


def _rule(name: str) -> Rule:
    rules = [AUTOMATIC[name]] if name in AUTOMATIC else parse_swaps(name[:200])
    if len(rules) != 1:
        raise LabError("a rule for its copies cannot be read")
    return rules[0]


def settings_of(run: RunSummary) -> Settings:
    if unknown := run.settings.keys() - SETTINGS.keys():
        raise LabError(f"this ticketlab has no setting {min(unknown)[:40]!r}")
    return Settings().changed(run.settings)


def is_too_much_work(run: RunSummary, usual: Settings) -> bool:
    """An instructor's own large settings raise the limit to twice a whole run of theirs."""
    rules: Mapping[str, str] = run.copies.used if run.copies else {}
    asked = _work(settings_of(run), len(rules)) * (run.kept.get("epoch") or 0)
    return len(rules) > _MOST_RULES or asked > max(MOST_WORK, 2 * _work(usual, 0) * usual.epochs)


def _work(settings: Settings, rules: int) -> float:
    """Roughly how many epochs of the default router one epoch of this one costs."""
    width = max(settings.hidden / Settings.hidden, 0.25)  # below that, the steps themselves cost
    steps = max(Settings.batch_size / settings.batch_size, 1)
    inputs = sum(_WORK_BY_INPUT[kind] for kind in settings.inputs.split(","))
    automatic = sum(name in AUTOMATIC for name in settings.augment.split(","))
    return width * steps * inputs * (1 + automatic + min(rules, 2) + rules / 10)


def variant_to_check(run: RunSummary, dataset: Dataset) -> Variant:
    """The run as far as its kept epoch. Nothing in `run` is trusted."""
    settings = settings_of(run)
    epoch = run.kept.get("epoch")
    if not isinstance(epoch, int) or not 1 <= epoch <= settings.epochs:
        raise LabError("its kept epoch is not one of its epochs")
    copies: list[Copy] = []
    for name, hexadecimal in (run.copies.used if run.copies else {}).items():
        assert run.copies
        try:
            bits = int(hexadecimal[: len(dataset.train)], 16)
        except ValueError:
            raise LabError("the list of its copies cannot be read") from None
        made = copies_by(_rule(name), dataset.train, run.copies.seed)
        copies += (copy for n, (_, copy) in enumerate(made) if bits >> n & 1)
    if len(copies) > 3 * len(dataset.train):
        raise LabError("it has more than three copies for each ticket")
    return Variant(settings.changed({"epochs": epoch, "patience": 0}), tuple(copies))
