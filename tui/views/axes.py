"""Axes with round limits. They seldom change, so a step repaints little."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

_FEWEST_TICKS = 3


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    cells: int
    ticks: tuple[float, ...]
    labels: tuple[str, ...]
    log: bool = False

    def place(self, value: float) -> float:
        """In cells. The limits lie in the middle of the end cells, and nothing lies far beyond."""
        low, high = self.low, self.high
        if self.log:
            low, high, value = map(math.log, (low, high, max(value, low)))
        return 0.5 + min(max((value - low) / (high - low), -3), 4) * (self.cells - 1)


def epoch_axis(shown: int, most: int, cells: int) -> Axis:
    """Grows in leaps, so that the first dozen epochs are not squeezed into a corner."""
    leaps = (12, 20, 40, *(40 * 2**n for n in range(1, 9)))
    high = max(2, shown, min(most, next((leap for leap in leaps if leap >= shown), shown)))
    step = next(int(s) for s in _round_steps(1) if s * (cells - 1) / (high - 1) >= 6)
    ticks = sorted({1, *range(step, high + 1, step)})
    return Axis(1, high, cells, tuple(ticks), tuple(map(str, ticks)))


def setting_axis(values: Sequence[float], cells: int, log: bool = False) -> Axis:
    """With a tick at each value whose label has room. On a log axis, 0 is a step left of all."""
    ordered = sorted(set(values))
    positive = [value for value in ordered if value > 0]
    low, high, log = ordered[0], ordered[-1], log and len(positive) > 1
    if log and low <= 0:
        low = positive[0] / (high / positive[0]) ** (1 / (len(positive) - 1))
    axis = Axis(low, high if high > low else low + 1, cells, (), (), log)
    labels: dict[float, str] = {}
    free_from = -math.inf
    for value in ordered:
        label = f"{value:g}"
        start = min(axis.place(value) - len(label) / 2, cells - len(label))
        if start >= free_from:
            labels[value], free_from = label, max(0, start) + len(label) + 1
    return replace(axis, ticks=tuple(labels), labels=tuple(labels.values()))


def linear_axis(values: Iterable[float], cells: int, percent: bool = False) -> Axis:
    finite = [value for value in values if math.isfinite(value)] or [0.0]
    low, high = min(finite), max(finite)
    if high - low < 1e-6 * max(1.0, abs(high)):
        low, high = (high - 0.01, high) if percent and high > 0 else (low, low + max(1.0, abs(low)))
    # Each row is a round step divided by 2, 3, 4 or 5, so the ticks are evenly spaced.
    fits = []
    for step in islice(_round_steps((high - low) / cells, (1, 2, 2.5, 3, 4, 5)), 12):
        for rows in range(2, min(5, max(2, cells // 2)) + 1):
            bottom = math.floor(low / step * rows + 1e-9)
            if percent:  # from the top, so that the axis ends at 100%
                bottom = math.ceil(high / step * rows - 1e-9) - cells + 1
            if (
                bottom <= low / step * rows + 1e-9
                and high / step * rows <= bottom + cells - 1 + 1e-9
            ):
                labelled = sum(n % rows == 0 for n in range(bottom, bottom + cells))
                fits.append((labelled < _FEWEST_TICKS, step / rows, step, rows, bottom))
    _, row, step, rows, bottom = min(fits)
    ticks = tuple(n * row for n in range(bottom, bottom + cells) if n % rows == 0)
    ticks = tuple(tick for tick in ticks if tick >= 0 or not percent)
    labels = tuple(_label(100 * t, 100 * step) + "%" if percent else _label(t, step) for t in ticks)
    return Axis(bottom * row, (bottom + cells - 1) * row, cells, ticks, labels)


def log_axis(values: Iterable[float], cells: int) -> Axis:
    positive = [value for value in values if 0 < value < math.inf] or [1.0]
    last = math.ceil(math.log10(max(positive)))
    first = min(last - 1, max(last - 8, math.floor(math.log10(min(positive)))))
    every = math.ceil((last - first) / max(1, (cells - 1) // 2))
    ticks = tuple(10.0**power for power in range(last, first - 1, -every))[::-1]
    return Axis(10.0**first, 10.0**last, cells, ticks, tuple(f"{t:g}" for t in ticks), log=True)


def _round_steps(at_least: float, digits: tuple[float, ...] = (1, 2, 5)) -> Iterator[float]:
    powers = count(math.floor(math.log10(at_least)))
    steps = (digit * 10.0**power for power in powers for digit in digits)
    return (step for step in steps if step >= at_least * 0.999)


def _label(tick: float, step: float) -> str:
    if not 1e-5 <= step < 1e5:
        return f"{tick:.2g}"
    decimals = next(n for n in count() if math.isclose(round(step, n), step))
    return f"{tick:.{decimals}f}"
