"""A run's settings, each declared once. Flags, the form and the stored file come from here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from ticketlab.core.errors import LabError

Value = int | float | str
AUTOMATIC_KINDS = ("numbers", "typos")


@dataclass(frozen=True)
class Setting:
    """What one setting means, and the values that it may take."""

    name: str
    default: Value
    help: str
    low: float = 0
    high: float = 0
    choices: tuple[str, ...] = ()

    @property
    def flag(self) -> str:
        return self.name.replace("_", "-")

    @property
    def allowed(self) -> str:
        if self.choices:
            return f"none, or any of {','.join(self.choices)}"
        if isinstance(self.default, int):
            return f"a whole number from {self.low:,} to {self.high:,}"
        return f"a number from {self.low:g} to {self.high:g}"

    def parse(self, given: Value) -> Value:
        """The checked value, from a number or from what someone typed."""
        text = str(given).strip().lower()
        refusal = LabError(f"--{self.flag} must be {self.allowed}, not {given!r}.")
        if self.choices:
            chosen = set(text.replace(",", " ").replace("+", " ").split()) - {"none"}
            if not chosen <= set(self.choices):
                raise refusal
            return ",".join(sorted(chosen)) or "none"
        try:
            number = int(text) if isinstance(self.default, int) else float(text)
        except ValueError:
            raise refusal from None
        if not self.low <= number <= self.high:  # NaN fails this too
            raise refusal
        return abs(number)  # or -0 would make another run than 0

    def show(self, value: Value) -> str:
        return str(value).removesuffix(".0")


def _declare(default: Value, help: str, **allowed: Any) -> Any:
    return field(default=default, metadata={"help": help, **allowed})


@dataclass(frozen=True)
class Settings:
    """With its tickets, all that decides a run."""

    hidden: int = _declare(512, "Neurons in the hidden layer", low=1, high=10**9)
    dropout: float = _declare(0.5, "Chance that a neuron sits out a batch", high=0.99)
    weight_decay: float = _declare(0.0, "How hard each step shrinks the weights", high=1e6)
    lr: float = _declare(0.001, "Learning rate", low=1e-12, high=1e36)
    batch_size: int = _declare(64, "Tickets in one step", low=1, high=10**6)
    epochs: int = _declare(40, "Most passes over the tickets", low=1, high=10_000)
    patience: int = _declare(5, "Bad epochs before the stop; 0: never", high=10_000)
    seed: int = _declare(0, "Starts the random numbers", high=2**32 - 1)
    max_vocabulary: int = _declare(50_000, "Most frequent tokens to keep", low=1, high=10**7)
    without_suspects: int = _declare(0, "Likeliest wrong labels to leave out", high=10**6)
    augment: str = _declare("none", "Copies to add: numbers, typos", choices=AUTOMATIC_KINDS)

    def __post_init__(self) -> None:
        for name, setting in SETTINGS.items():
            object.__setattr__(self, name, setting.parse(getattr(self, name)))

    def changed(self, changes: Mapping[str, Value]) -> Self:
        """A copy with these values, which may be text as it was typed."""
        typed: dict[str, Any] = dict(changes)
        return replace(self, **typed)

    def differences(self, other: "Settings") -> dict[Setting, Value]:
        """This one's values, wherever the other's are different."""
        return {
            setting: getattr(self, name)
            for name, setting in SETTINGS.items()
            if getattr(self, name) != getattr(other, name)
        }


SETTINGS: dict[str, Setting] = {
    declared.name: Setting(declared.name, getattr(Settings, declared.name), **declared.metadata)
    for declared in fields(Settings)
}

_NO_CONTROL: dict[str, Value] = {"hidden": 512, "dropout": 0, "weight_decay": 0}
PRESETS: dict[str, dict[str, Value]] = {
    "no control": _NO_CONTROL,
    "dropout 0.5": _NO_CONTROL | {"dropout": 0.5},
    "weight decay 0.05": _NO_CONTROL | {"weight_decay": 0.05},
    "weight decay 0.5": _NO_CONTROL | {"weight_decay": 0.5},
    "weight decay 5": _NO_CONTROL | {"weight_decay": 5},
    "small router": _NO_CONTROL | {"hidden": 64, "dropout": 0.5},
}
