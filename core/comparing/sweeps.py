"""A sweep: the same run, with one setting at several values."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

from ticketlab.core.errors import LabError
from ticketlab.core.kinds import Number
from ticketlab.core.settings import SETTINGS
from ticketlab.core.variants import Goal, Variant, goals_by_seed

# The first six are the causes of overfitting and its cures.
READY: dict[str, tuple[float, ...]] = {
    "train_share": (0.05, 0.1, 0.25, 0.5, 1),
    "hidden": (1, 2, 4, 16, 64, 512, 2048),
    "dropout": (0, 0.25, 0.5, 0.8, 0.98),
    "weight_decay": (0, 0.05, 0.5, 5),
    "label_noise": (0, 0.1, 0.3, 0.6, 1),
    "patience": (1, 2, 3, 5, 10, 20),
    "word_dropout": (0, 0.25, 0.5, 0.7),
    "lr": (0.0003, 0.001, 0.003, 0.01, 0.1),
    "batch_size": (32, 64, 256, 1024),
    "max_vocabulary": (30, 100, 300, 1000, 50_000),
    "epochs": (1, 2, 5, 10, 20),
    "without_suspects": (0, 10, 30, 100),
}
_LOG_FROM = 16  # the largest value over the smallest


def can_sweep(setting: str) -> bool:
    return isinstance(SETTINGS[setting].kind, Number)


@dataclass(frozen=True)
class Sweep:
    """Its values are checked, and put in the order of the x axis."""

    base: Variant
    setting: str
    values: tuple[float, ...]
    seeds: int = 1
    at_last: bool = False  # the last epoch's router, in place of the kept one

    def __post_init__(self) -> None:
        setting = SETTINGS[self.setting]
        if not can_sweep(self.setting):
            raise LabError(f"A sweep needs a number, and --{setting.flag} is none.")
        values = {getattr(self._at(value).settings, self.setting) for value in self.values}
        if len(values) < 2:
            raise LabError("A sweep needs at least two different values.")
        object.__setattr__(self, "values", tuple(sorted(values, key=self._x)))

    @classmethod
    def ready(cls, base: Variant, setting: str) -> Self:
        return cls(base, setting, READY[setting])

    @classmethod
    def typed(cls, base: Variant, setting: str, text: str) -> Self:
        """From values with commas or spaces between them."""
        words = re.findall(r"[^\s,]+", text)
        return cls(base, setting, tuple(float(SETTINGS[setting].parse(word)) for word in words))

    @cached_property
    def variants(self) -> list[Variant]:
        return [self._at(value) for value in self.values]

    @property
    def until_stop(self) -> bool:
        """Past their stops, runs that differ in patience alone would all end the same."""
        return not self.at_last or self.setting == "patience"

    @property
    def goals(self) -> list[Goal]:
        """The largest values take longest, so they start early, beside the quick first one."""
        first, *others = self.variants
        return goals_by_seed([first, *reversed(others)], self.seeds, self.until_stop)

    @property
    def xs(self) -> list[float]:
        """The values, as the x axis has them."""
        return [self._x(value) for value in self.values]

    @property
    def is_log(self) -> bool:
        """Whether the values lie more evenly on a log scale than on a plain one."""
        above_0 = [x for x in self.xs if x]
        if len(above_0) < 3 or above_0[-1] < _LOG_FROM * above_0[0]:
            return False
        return _evenness([math.log(x) for x in above_0]) > _evenness(self.xs)

    def _x(self, value: float) -> float:
        """A patience of 0 never stops, and neither does one as long as the run."""
        if self.setting == "patience" and not value:
            return max(self.base.settings.epochs, max(self.values) + 1)
        return value

    def _at(self, value: float) -> Variant:
        return self.base.changed(**{self.setting: SETTINGS[self.setting].show(value)})


def _evenness(xs: list[float]) -> float:
    """The narrowest step, as a share of the whole axis."""
    return min(right - left for left, right in pairwise(xs)) / (xs[-1] - xs[0])
