"""What the Compare tab shows, and the background work that fills it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from ticketlab.core.comparing.sweeps import Sweep
from ticketlab.core.errors import LabError
from ticketlab.core.storage.store import Store
from ticketlab.core.tickets import Dataset
from ticketlab.core.variants import Goal, Variant, goals_by_seed
from ticketlab.tui.widgets.cursor import Cursor

if TYPE_CHECKING:
    from ticketlab.core.comparing.results import VariantResult
    from ticketlab.core.comparison import Comparison

Result = TypeVar("Result")

VIEWS = ("Curves", "Verdict", "Decay", "Accuracies", "Sweep")
MANY_SEEDS = 5
MOST_ROWS = 8


class Background(Protocol):
    """What the table needs of the lab."""

    store: Store

    @property
    def threads(self) -> int: ...

    def compute(
        self,
        job: Callable[[], Result],
        done: Callable[[Result], None],
        failed: Callable[[LabError], None] | None = None,
    ) -> None: ...

    def complain(self, error: LabError) -> None: ...

    def redraw(self) -> None: ...


class Progress(NamedTuple):
    runs_done: int
    runs: int
    share: float


class ComparisonTable:
    def __init__(self, lab: Background) -> None:
        self._lab = lab
        self.rows: list[Variant] = []
        self.hidden: set[Variant] = set()
        self.cursor = Cursor()
        self.seeds = 1
        self.view = VIEWS[0]
        self.sweep: Sweep | None = None
        self.sweep_cursor = Cursor()
        self.comparison: Comparison | None = None  # None until the tickets are read
        self.cancelled = False  # lasts until the user asks for a run
        self._in_view: Sequence[Goal] = ()
        self._asked: Sequence[Goal] = ()  # those in view, and then the other views'
        self._ahead: Sequence[Goal] = ()  # trained while nothing that was asked for is missing
        self._baselines_ahead = self._baselines_tried = False
        self._training = self.fitting = False

    @property
    def until_stop(self) -> bool:
        """Seeds are there to compare best epochs, and nothing after the stop counts for those."""
        return self.seeds > 1

    @property
    def sweep_in_view(self) -> Sweep | None:
        return self.sweep if self.view == "Sweep" else None

    @property
    def working(self) -> bool:
        fitting = self.fitting and bool(self.rows)
        return not self.cancelled and (fitting or bool(self._unsettled(self._asked)))

    @property
    def preparing(self) -> bool:
        """Whether it is training ahead."""
        return (self._training or self.fitting) and not self.working and bool(self._ahead)

    def follow(self, dataset: Dataset) -> None:
        """Rows belong to their tickets: other tickets clear the table."""
        # It loads numpy, which the first frame must not wait for.
        from ticketlab.core.comparison import Comparison  # noqa: PLC0415

        if self.comparison and self.comparison.dataset.fingerprint == dataset.fingerprint:
            return
        if self.comparison:
            self.rows, self.sweep, self.view = [], None, VIEWS[0]
            self._ahead, self._baselines_ahead = (), False
        self.comparison, self._baselines_tried = Comparison(dataset, self._lab.store), False
        self._update()

    def result(self, variant: Variant) -> "VariantResult":
        assert self.comparison
        return self.comparison.result(variant, self.seeds, self.until_stop)

    def is_settled(self, variant: Variant) -> bool:
        return not self._unsettled(self._goals_of([variant]))

    def progress(self) -> Progress:
        """Of the view that is open."""
        share = self.comparison.share_done(self._in_view) if self.comparison else 0
        runs = len(self._in_view)
        return Progress(runs - len(self._unsettled(self._in_view)), runs, share)

    def add(self, variants: Sequence[Variant]) -> None:
        self._include(variants)
        self.cursor.to(self.rows.index(variants[-1]))
        self.go_on()

    def show_only(self, variants: Sequence[Variant]) -> None:
        """These come first, so the verdict is measured against the first of them."""
        self._include(variants)
        self.rows.sort(key=lambda row: variants.index(row) if row in variants else len(variants))
        self.hidden = set(self.rows) - set(variants)
        self.cursor.to(1)
        self.go_on()

    def hide_or_show(self, variant: Variant) -> None:
        self.hidden ^= {variant}
        self._update()

    def remove(self, variant: Variant) -> None:
        self.rows.remove(variant)
        self._update()

    def switch_seeds(self) -> None:
        self.seeds = MANY_SEEDS if self.seeds == 1 else 1
        self.go_on()

    def show_sweep(self, sweep: Sweep) -> None:
        self.sweep, self.view = sweep, "Sweep"
        self.go_on()

    def next_view(self) -> None:
        views = [view for view in VIEWS if view != "Sweep" or self.sweep]
        if self.rows:
            self.view = views[(views.index(self.view) + 1) % len(views)]
        elif self.sweep:  # without rows, the other views are all the same page
            self.view = VIEWS[0] if self.view == "Sweep" else "Sweep"
        self._update()

    def train_ahead(self, goals: Sequence[Goal], baselines: bool = False) -> None:
        """What will soon be asked for. It takes the place of the last such list."""
        self._ahead, self._baselines_ahead = tuple(goals), baselines
        self._update()

    def cancel(self) -> None:
        self.cancelled, self._ahead, self._baselines_ahead = True, (), False

    def go_on(self) -> None:
        self.cancelled = False
        self._update()

    def _include(self, variants: Sequence[Variant]) -> None:
        rows = list(dict.fromkeys([*self.rows, *variants]))
        while len(rows) > MOST_ROWS:  # the oldest goes; its runs stay stored
            rows.remove(next(row for row in rows if row not in variants))
        self.rows, self.hidden, self.view = rows, self.hidden - set(variants), VIEWS[0]

    def _goals_of(self, rows: Sequence[Variant]) -> list[Goal]:
        return goals_by_seed(rows, self.seeds, self.until_stop)

    def _unsettled(self, goals: Sequence[Goal]) -> list[Goal]:
        comparison = self.comparison
        return [goal for goal in goals if not (comparison and comparison.is_settled(*goal))]

    def _wanted(self, comparison: "Comparison") -> list[Goal]:
        """The training thread asks this a few times a second."""
        if comparison is not self.comparison:
            return []
        asked = [] if self.cancelled else self._unsettled(self._asked)
        return asked or self._unsettled(self._ahead)[:1]  # nobody waits yet, so spare the memory

    def _update(self) -> None:
        """Work out what the view needs, and start on whatever is missing."""
        rows = [row for row in self.rows if row not in self.hidden]
        if self.view == "Decay":
            rows += [row.without_decay for row in rows]
        of_rows = list(dict.fromkeys(self._goals_of(rows)))
        of_sweep = self.sweep.goals if self.sweep else []
        self._in_view = of_sweep if self.view == "Sweep" else of_rows
        self._asked = tuple(dict.fromkeys([*self._in_view, *of_rows, *of_sweep]))
        comparison = self.comparison
        if comparison is None or self._training:
            return
        if self._wanted(comparison):
            self._training = True
            self._lab.compute(partial(self._train, comparison), self._trained, self._not_trained)
        elif self._baselines_ahead or (rows and not self.cancelled):
            self._fit_baselines(comparison)

    def _train(self, comparison: "Comparison") -> str | None:
        def redraw(*_: object) -> None:
            if self.working:
                self._lab.redraw()

        wanted, missing = partial(self._wanted, comparison), None
        for _ in comparison.train_wanted(wanted, self._lab.threads, redraw):
            if missing != (missing := len(wanted())):  # a run was found on the disk, or has ended
                self._lab.redraw()
        return comparison.cache.problem

    def _trained(self, problem: str | None) -> None:
        self._training = False
        if problem:
            self._lab.complain(LabError(problem))
        self._update()

    def _not_trained(self, error: LabError) -> None:
        self.cancel()
        self._trained(str(error))

    def _fit_baselines(self, comparison: "Comparison") -> None:
        def done(outcome: object) -> None:
            self.fitting = False
            if isinstance(outcome, LabError):
                self._lab.complain(outcome)

        if not self._baselines_tried:
            self.fitting = self._baselines_tried = True
            self._lab.compute(comparison.fit_baselines, done, done)
