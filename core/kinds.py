"""The kinds of value that a setting can have. Each `parse` raises ValueError for a bad text."""

import re
from dataclasses import dataclass

Value = bool | int | float | str


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    placeholder = "X"

    @property
    def allowed(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"

    def parse(self, text: str) -> float:
        return self._within_limits(float(text))

    def _within_limits(self, number: float) -> float:
        if not self.low <= number <= self.high:  # NaN fails this too
            raise ValueError(number)
        return abs(number)  # or -0 would make another run than 0


class Whole(Number):
    placeholder = "N"

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def parse(self, text: str) -> float:
        return self._within_limits(int(text))


@dataclass(frozen=True)
class OnOff:
    placeholder = "on|off"
    allowed = "on or off"

    def parse(self, text: str) -> bool:
        if text not in ("on", "true", "yes", "1", "off", "false", "no", "0"):
            raise ValueError(text)
        return text in ("on", "true", "yes", "1")


@dataclass(frozen=True)
class OneOf:
    choices: tuple[str, ...]
    placeholder = "KIND"

    @property
    def allowed(self) -> str:
        return " or ".join(self.choices)

    def parse(self, text: str) -> str:
        return self.choices[self.choices.index(text.replace("-", ""))]


@dataclass(frozen=True)
class AnyOf:
    """The value is the chosen names in the order of `choices`, with commas between them."""

    choices: tuple[str, ...]
    or_none: bool = True
    placeholder = "KINDS"

    @property
    def allowed(self) -> str:
        return f"{'none, or ' * self.or_none}any of {','.join(self.choices)}"

    def parse(self, text: str) -> str:
        chosen = set(re.split(r"[\s,+]+", text)) - {"", "none"}
        if not chosen <= set(self.choices) or not (chosen or self.or_none):
            raise ValueError(text)
        return ",".join(name for name in self.choices if name in chosen) or "none"


Kind = Number | OnOff | OneOf | AnyOf
