"""A guide and its tasks. file.py reads them from TOML."""

import getpass
import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ticketlab.core.guide.goal import TaskGoal
from ticketlab.core.guide.work import Finding
from ticketlab.core.kinds import Value
from ticketlab.core.settings import Settings
from ticketlab.core.tickets import Source
from ticketlab.core.variants import Variant

OPEN_CHECKS = ("goal", "written", "code", "read")  # these ask for no prediction


@dataclass(frozen=True)
class Task:
    """Each field is a key of a [[task]], which docs/guide.md describes."""

    id: str
    title: str
    check: str
    intro: str
    question: str = ""
    action: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)  # by the outcome that each predicts
    explain: Mapping[str, str] = field(default_factory=dict)  # by outcome
    lesson: str = ""  # follows the explanation, whatever the outcome
    points: float = 1
    part: str = ""
    extra: bool = False  # not on the core path
    tab: str = "Guide"  # where the action is
    view: str = ""  # that the student must have seen
    settings: Mapping[str, Value] = field(default_factory=dict)  # of the run that it needs
    train: bool = False  # whether the lab trains that run by itself
    values: tuple[float, ...] = ()  # of the setting that it sweeps
    train_mode: bool = False  # whether a run to name is measured in it
    goal: TaskGoal | None = None
    model_answer: str = ""
    checks: tuple[str, ...] = ()  # of the student's code

    def explanation(self, finding: Finding) -> str:
        return self.explain[finding.outcome].format_map(finding.figures)

    @property
    def sets_the_run(self) -> bool:
        """Whether its settings are those of a run on the Train tab."""
        return bool(self.settings) and self.check != "name_the_run"

    def allows(self, run: Variant) -> bool:
        """Whether the run has the task's settings. A student's own code could ignore them."""
        same = all(getattr(run.settings, name) == value for name, value in self.settings.items())
        return not self.sets_the_run or (same and run.code is None)


@dataclass(frozen=True)
class Stamp:
    """What tells one guide from another, also when it is moved or a typing error is mended."""

    name: str
    digest: str  # of all its tasks
    words: tuple[str, ...]  # a digest of each title and each intro

    def is_an_edit_of(self, other: "Stamp") -> bool:
        return 2 * len(set(self.words) & set(other.words)) >= len(set(other.words))


@dataclass(frozen=True)
class Guide:
    tasks: tuple[Task, ...]
    path: Path | None = None  # None for the built-in guide
    source: Source | None = None  # this and the next two are from its [class] table
    class_settings: Mapping[str, Value] = field(default_factory=dict)
    seed_for_each_user: bool = False

    @cached_property
    def stamp(self) -> Stamp:
        texts = (text for task in self.tasks for text in (task.title, task.intro))
        name = self.path.name if self.path else "the built-in guide"
        return Stamp(name, _digest(repr(self.tasks)), tuple(_digest(text)[:8] for text in texts))

    @property
    def most_points(self) -> float:
        return round(sum(task.points for task in self.tasks), 6)

    @property
    def own_changes(self) -> dict[str, Value]:
        """To the default settings: the class's, and this user's own seed."""
        own_seed = {"seed": seed_of(own_login())} if self.seed_for_each_user else {}
        return {**self.class_settings, **own_seed}

    @property
    def own_settings(self) -> Settings:
        return Settings().changed(self.own_changes)


def seed_of(login: str) -> int:
    return int(_digest(login), 16) % 1_000_000


def own_login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container can run under a number that has no name
        return f"user-{os.getuid()}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
