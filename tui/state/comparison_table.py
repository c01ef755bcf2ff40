"""The Compare tab's rows, and the background work that fills them."""

import threading
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from ticketlab.core.errors import LabError
from ticketlab.core.tickets import Dataset
from ticketlab.core.variants import Variant
from ticketlab.tui.widgets.cursor import Cursor

if TYPE_CHECKING:
    from ticketlab.core.comparing.results import VariantResult
    from ticketlab.core.comparison import Comparison
    from ticketlab.tui.state.lab import Lab

MANY_SEEDS = 5
MOST_ROWS = 8


class ComparisonTable:
    def __init__(self, lab: "Lab") -> None:
        self._lab = lab
        self.rows: list[Variant] = []
        self.hidden: set[Variant] = set()
        self.cursor = Cursor()
        self.seeds = 1
        self.comparison: Comparison | None = None  # None until the tickets are read
        self._unlisted: list[Variant] = []  # trained for a view, without a row
        self._cancel: threading.Event | None = None  # of the work under way
        self._turn = threading.Lock()

    @property
    def working(self) -> bool:
        return self._cancel is not None and not self._cancel.is_set()

    def follow(self, dataset: Dataset) -> None:
        """Rows belong to their tickets: other tickets clear the comparison_table."""
        from ticketlab.core.comparison import Comparison  # noqa: PLC0415

        if self.comparison and self.comparison.dataset.fingerprint == dataset.fingerprint:
            return
        if self.comparison:
            self.rows, self._unlisted = [], []
        self.comparison = Comparison(dataset, self._lab.store)
        self.work()

    def result(self, variant: Variant) -> "VariantResult":
        assert self.comparison
        return self.comparison.result(variant, self.seeds)

    def is_settled(self, variant: Variant) -> bool:
        runs = variant.seeded(self.seeds)
        return self.comparison is not None and all(map(self.comparison.is_settled, runs))

    def progress(self) -> tuple[int, int]:
        """Epochs trained, and epochs in all."""
        runs, comparison = self._runs(), self.comparison
        total = sum(run.settings.epochs for run in runs)
        if comparison is None:
            return 0, total
        unsettled = (run for run in runs if not comparison.is_settled(run))
        return total - sum(comparison.history(run).epochs_left for run in unsettled), total

    def add(self, variants: Sequence[Variant]) -> None:
        self._include(variants)
        self.cursor.to(self.rows.index(variants[-1]))
        self.work()

    def show_only(self, variants: Sequence[Variant]) -> None:
        """These come first, so the verdict is measured against the first of them."""
        self._include(variants)
        self.rows.sort(key=lambda row: variants.index(row) if row in variants else len(variants))
        self.hidden = set(self.rows) - set(variants)
        self.cursor.to(1)
        self.work()

    def hide_or_show(self, variant: Variant) -> None:
        self.hidden ^= {variant}
        if not self.is_settled(variant):
            self.work()

    def _include(self, variants: Sequence[Variant]) -> None:
        rows = list(dict.fromkeys([*self.rows, *variants]))
        while len(rows) > MOST_ROWS:  # the oldest goes; its runs stay stored
            rows.remove(next(row for row in rows if row not in variants))
        self.rows, self.hidden = rows, self.hidden - set(variants)

    def add_unlisted(self, variant: Variant) -> None:
        if variant not in self._unlisted:
            self._unlisted.append(variant)
            self.work()

    def remove(self, variant: Variant) -> None:
        self.rows.remove(variant)
        if not self.is_settled(variant):
            self.work()

    def switch_seeds(self) -> None:
        self.seeds = MANY_SEEDS if self.seeds == 1 else 1
        self.work()

    def cancel(self) -> None:
        if self._cancel:
            self._cancel.set()

    def work(self) -> None:
        """Begin again with what is wanted now. Finished runs are kept."""
        self.cancel()
        if self.comparison and self.rows:
            cancel = self._cancel = threading.Event()
            job = partial(self._train, self.comparison, self._runs(), cancel)
            self._lab.compute(job, lambda _: cancel.set(), partial(self._failed, cancel))

    def _runs(self) -> list[Variant]:
        """Every row's first seed comes before any second one, so that the picture fills evenly."""
        by_seed = zip(
            *(row.seeded(self.seeds) for row in self.rows if row not in self.hidden), strict=True
        )
        return list(dict.fromkeys([*self._unlisted, *(run for runs in by_seed for run in runs)]))

    def _train(
        self, comparison: "Comparison", runs: list[Variant], cancel: threading.Event
    ) -> None:
        def redraw(*_: object) -> None:
            self._lab.host.on_screen_thread(lambda: None)

        with self._turn:  # the work before this may still be finishing its batch
            threads = self._lab.options.threads
            for _ in comparison.train(runs, threads=threads, watch=redraw, cancel=cancel):
                redraw()
            if not cancel.is_set():
                comparison.fit_baseline()
        if comparison.cache.problem:
            raise LabError(comparison.cache.problem)

    def _failed(self, cancel: threading.Event, error: LabError) -> None:
        cancel.set()
        self._lab.complain(error)
