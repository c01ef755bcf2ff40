"""What a comparison compares."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product, zip_longest
from typing import NamedTuple

from ticketlab.core.errors import LabError
from ticketlab.core.kinds import Value
from ticketlab.core.settings import PRESETS, SETTINGS, Settings
from ticketlab.core.tickets import Copy
from ticketlab.core.training.history import History
from ticketlab.core.training.student_code import StudentCode

CONTROLS = ("no control", "dropout 0.5", "weight decay 0.05")
STRONGER_DECAYS = ("no control", "weight decay 0.05", "weight decay 0.5", "weight decay 5")
MOST_RUNS = 1000
_MOST_EPOCHS = 10_000


@dataclass(frozen=True)
class Variant:
    """A run to train: its settings, and the copies that a person approved for it."""

    settings: Settings
    copies: tuple[Copy, ...] = ()
    code: StudentCode | None = None  # in place of the built-in router

    def __post_init__(self) -> None:
        # Settings that make copies of their own make the same ones again, so none are carried.
        approved = tuple(self.copies) if self.settings.augment == "none" else ()
        object.__setattr__(self, "copies", approved)

    def __hash__(self) -> int:
        return hash((self.settings, len(self.copies)))  # the screen looks variants up every frame

    def changed(self, **changes: Value) -> "Variant":
        return replace(self, settings=self.settings.changed(changes))

    @cached_property
    def endless(self) -> "Variant":
        """Equal for runs that differ only in where they end, so one training serves them all.

        A student's code is given the patience and the epochs, and may do anything with them.
        """
        return self if self.code else self.changed(patience=0, epochs=_MOST_EPOCHS)

    @property
    def without_decay(self) -> "Variant":
        """To hold its weights against. A student's code has no such twin."""
        return self if self.code else self.changed(weight_decay=0)

    def seeded(self, seeds: int) -> list["Variant"]:
        first, limit = self.settings.seed, 2**32
        return [self, *(self.changed(seed=(first + n) % limit) for n in range(1, seeds))]

    def part_of(self, trained: History) -> History:
        """This run's epochs and its stop, out of a training of `endless`."""
        return trained if self.code else trained.until(self.settings.epochs).under(self.settings)


@dataclass(frozen=True)
class Recorded(Variant):
    """A stored run of a student's code, as its figures alone. It holds no code that could run."""

    name: str = ""
    history: History = field(default_factory=lambda: History(Settings()))

    __hash__ = Variant.__hash__

    @classmethod
    def of(cls, name: str, history: History) -> "Recorded":
        ended = history.settings.changed({"epochs": len(history)})  # so nothing is left to train
        return cls(history.settings, name=name, history=replace(history, settings=ended))

    @property
    def endless(self) -> Variant:
        return self

    @property
    def without_decay(self) -> Variant:
        return self

    def seeded(self, seeds: int) -> list[Variant]:
        return [self]

    def part_of(self, trained: History) -> History:
        return self.history


class Goal(NamedTuple):
    """A run, and how far it is needed: to its stop, or on to its last epoch."""

    run: Variant
    until_stop: bool = False

    def is_met_by(self, trained: History) -> bool:
        history = self.run.part_of(trained)
        stopped = self.until_stop and history.stop_epoch is not None
        return stopped or not history.can_go_on(carry_on=True)


def goals_by_seed(variants: Sequence[Variant], seeds: int, until_stop: bool) -> list[Goal]:
    """Every variant's first seed comes before any second one, so that a picture fills evenly."""
    by_seed = zip_longest(*(variant.seeded(seeds) for variant in variants))
    return [Goal(run, until_stop) for runs in by_seed for run in runs if run]


def with_controls(base: Settings, presets: Iterable[str]) -> list[Variant]:
    """These presets' dropout and weight decay, and everything else as in `base`."""
    return [
        Variant(base.changed({name: PRESETS[preset][name] for name in ("dropout", "weight_decay")}))
        for preset in presets
    ]


def parse_vary(given: Sequence[str]) -> dict[str, list[Value]]:
    """From `dropout=0,0.5` and the like."""
    varied: dict[str, list[Value]] = {}
    for text in given:
        flag, _, values = text.partition("=")
        setting = SETTINGS.get(flag.strip(" -").lower().replace("-", "_"))
        if setting is None or not values.strip(", "):
            raise LabError(
                f"--vary takes NAME=A,B, such as dropout=0,0.5, not {text!r}.\n"
                f"The names: {', '.join(setting.flag for setting in SETTINGS.values())}."
            )
        parsed = [setting.parse(value) for value in values.split(",") if value.strip()]
        varied[setting.name] = list(dict.fromkeys(varied.get(setting.name, []) + parsed))
    return varied


def grid(base: Settings, varied: Mapping[str, Sequence[Value]]) -> Iterable[Variant]:
    for values in product(*varied.values()):
        yield Variant(base.changed(dict(zip(varied, values, strict=True))))
