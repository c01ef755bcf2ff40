"""A run's settings, each declared once. Flags, the form and the stored file come from here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum, StrEnum, auto
from typing import Any, Self

from ticketlab.core.errors import LabError
from ticketlab.core.kinds import AnyOf, Kind, Number, OneOf, OnOff, Value, Whole

AUTOMATIC_KINDS = ("numbers", "typos")


class Group(StrEnum):
    """Where a person looks for a setting."""

    DATA = "The data"
    NETWORK = "The network"
    CONTROLS = "The controls"
    TRAINING = "Training"


class Step(Enum):
    """The first step of a run that a setting changes."""

    CHOOSING = auto()
    COUNTING = auto()
    TRAINING = auto()


@dataclass(frozen=True)
class Setting:
    """What one setting means, and the values that it may take."""

    name: str
    default: Value
    help: str
    kind: Kind
    group: Group
    step: Step = Step.TRAINING

    @property
    def flag(self) -> str:
        return self.name.replace("_", "-")

    def parse(self, given: Value) -> Value:
        """The checked value, from a value or from what someone typed."""
        try:
            return self.kind.parse(str(given).strip().lower())
        except ValueError:
            raise LabError(f"--{self.flag} must be {self.kind.allowed}, not {given!r}.") from None

    def show(self, value: Value) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        return str(value).removesuffix(".0")


def _declare(
    default: Value, help: str, kind: Kind, group: Group, step: Step = Step.TRAINING
) -> Any:
    return field(default=default, metadata={"about": (help, kind, group, step)})


@dataclass(frozen=True)
class Settings:
    """With its tickets, all that decides a run. A default never changes: run ids rest on them."""

    hidden: int = _declare(512, "Neurons in the hidden layer", Whole(1, 10**9), Group.NETWORK)
    dropout: float = _declare(
        0.5, "Chance that a neuron is off in training", Number(0, 0.99), Group.CONTROLS
    )
    weight_decay: float = _declare(
        0.0, "How hard each step shrinks the weights", Number(0, 1e6), Group.CONTROLS
    )
    lr: float = _declare(0.001, "Learning rate", Number(1e-12, 1e36), Group.TRAINING)
    batch_size: int = _declare(64, "Tickets in one step", Whole(1, 10**6), Group.TRAINING)
    epochs: int = _declare(40, "Most passes over the tickets", Whole(1, 10_000), Group.TRAINING)
    patience: int = _declare(
        5, "Bad epochs before the stop; 0: never", Whole(0, 10_000), Group.CONTROLS
    )
    seed: int = _declare(
        0, "Starts the random numbers", Whole(0, 2**32 - 1), Group.TRAINING, Step.CHOOSING
    )
    max_vocabulary: int = _declare(
        50_000, "Most frequent tokens to keep", Whole(1, 10**7), Group.NETWORK, Step.COUNTING
    )
    without_suspects: int = _declare(
        0, "Likeliest wrong labels to leave out", Whole(0, 10**6), Group.DATA, Step.CHOOSING
    )
    augment: str = _declare(
        "none", "Copies to add: numbers, typos", AnyOf(AUTOMATIC_KINDS), Group.DATA, Step.CHOOSING
    )
    train_share: float = _declare(
        1.0, "Share of the training tickets to use", Number(1e-6, 1), Group.DATA, Step.CHOOSING
    )
    label_noise: float = _declare(
        0.0, "Share of labels drawn at random", Number(0, 1), Group.DATA, Step.CHOOSING
    )
    word_dropout: float = _declare(
        0.0, "Chance that a word is hidden in training", Number(0, 0.99), Group.CONTROLS
    )
    inputs: str = _declare(
        "words",
        "What is counted: words, pairs, pieces",
        AnyOf(("words", "pairs", "pieces"), or_none=False),
        Group.NETWORK,
        Step.COUNTING,
    )
    weighting: str = _declare(
        "counts",
        "With tfidf rare inputs weigh more",
        OneOf(("counts", "tfidf")),
        Group.NETWORK,
        Step.COUNTING,
    )
    averaging: bool = _declare(
        False, "Answer with the epochs' mean weights", OnOff(), Group.CONTROLS
    )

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

    def flags(self) -> list[str]:
        """The words of a command line that give these settings."""
        changed = self.differences(Settings()).items()
        return [word for s, value in changed for word in (f"--{s.flag}", s.show(value))]

    def of_step(self, step: Step) -> dict[str, Any]:
        """A cached step is given these and no others, so its cache cannot overlook one."""
        return {name: getattr(self, name) for name, s in SETTINGS.items() if s.step is step}


SETTINGS: dict[str, Setting] = {
    each.name: Setting(each.name, getattr(Settings, each.name), *each.metadata["about"])
    for each in fields(Settings)
}

# Every preset sets all of these, so that none keeps a part of the one chosen before it.
_NO_CONTROL: dict[str, Value] = {
    "hidden": 512,
    "dropout": 0,
    "weight_decay": 0,
    "word_dropout": 0,
    "train_share": 1,
    "label_noise": 0,
}
PRESETS: dict[str, dict[str, Value]] = {
    "no control": _NO_CONTROL,
    "dropout 0.5": _NO_CONTROL | {"dropout": 0.5},
    "weight decay 0.05": _NO_CONTROL | {"weight_decay": 0.05},
    "weight decay 0.5": _NO_CONTROL | {"weight_decay": 0.5},
    "weight decay 5": _NO_CONTROL | {"weight_decay": 5},
    "small router": _NO_CONTROL | {"hidden": 64, "dropout": 0.5},
    "a tenth of the tickets": _NO_CONTROL | {"train_share": 0.1},
    "noisy labels": _NO_CONTROL | {"label_noise": 0.3},
    "random labels": _NO_CONTROL | {"label_noise": 1},
    "a tiny network": _NO_CONTROL | {"hidden": 2},
}
