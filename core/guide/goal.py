"""A goal such as `valid_loss < 0.2 and hidden <= 16`. It is parsed, and never run as Python."""

import math
import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass

from ticketlab.core.errors import LabError
from ticketlab.core.guide.summary import FIGURES, RunSummary
from ticketlab.core.kinds import Number
from ticketlab.core.settings import SETTINGS

NAMES = (*FIGURES, *(name for name, each in SETTINGS.items() if isinstance(each.kind, Number)))
_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CONDITION = re.compile(r"(\w+) ?([<>]=?) ?(-?(?:\d+\.?\d*|\.\d+)(?:e-?\d{1,2})?) ?(%?)", re.ASCII)


@dataclass(frozen=True)
class Condition:
    name: str
    sign: str
    limit: float

    def holds(self, value: float) -> bool:
        return bool(_SIGNS[self.sign](value, self.limit))

    def margin(self, value: float) -> float:
        """How far the value is on the good side, as a share of the limit."""
        margin = (value - self.limit) / (abs(self.limit) or 1)
        return -math.inf if math.isnan(value) else margin if ">" in self.sign else -margin


@dataclass(frozen=True)
class TaskGoal:
    text: str
    conditions: tuple[Condition, ...]

    @classmethod
    def parse(cls, text: str) -> "TaskGoal":
        text = " ".join(text.split())
        return cls(text, tuple(map(_condition, text.split(" and "))))

    def values(self, run: RunSummary) -> dict[str, float]:
        """What the run has for each name in the goal. NaN, if it has nothing, meets no goal."""
        known: Mapping[str, object] = {**run.settings, **run.kept}
        found = {each.name: known.get(each.name) for each in self.conditions}
        return {name: v if isinstance(v, int | float) else math.nan for name, v in found.items()}

    def is_met_by(self, run: RunSummary) -> bool:
        values = self.values(run)
        return all(each.holds(values[each.name]) for each in self.conditions)

    def margin(self, run: RunSummary) -> float:
        """Higher for a better run: it is the margin of the condition that the run does worst on."""
        values = self.values(run)
        return min(each.margin(values[each.name]) for each in self.conditions)

    def describe(self, run: RunSummary) -> str:
        return " and ".join(f"{name} {value:.4g}" for name, value in self.values(run).items())


def _condition(text: str) -> Condition:
    if not (found := _CONDITION.fullmatch(text)):
        raise LabError(
            f"{text!r} is not a name, one of < <= > >=, and a number. "
            'Write it like "valid_loss < 0.2", and join several with "and".'
        )
    name, sign, number, percent = found.groups()
    if name not in NAMES:
        raise LabError(f"there is no figure or setting {name!r}. There are: {', '.join(NAMES)}.")
    limit = float(number) / (100 if percent else 1)
    if name.endswith("_acc") and limit > 1:
        raise LabError(f"{name} is a share from 0 to 1. Write 0.95, or 95%.")
    return Condition(name, sign, limit)
