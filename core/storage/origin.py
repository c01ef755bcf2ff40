"""What a run was made from and with, and the id that follows from that."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ticketlab.core.settings import Settings
from ticketlab.core.tickets import Copy, Dataset, Source, fingerprint
from ticketlab.core.training.student_code import StudentCode

if TYPE_CHECKING:
    from ticketlab.core.inputs.corpus import Corpus

# The parts of `core` that stand between tickets and settings, and an epoch's figures.
_COMPUTING = (
    "augment/rules.py",
    "inputs/*.py",
    "preparing/*.py",
    "run.py",
    "settings.py",
    "suspects.py",
    "tickets.py",
    "training/**/*.py",
)


@dataclass(frozen=True)
class Sizes:
    train: int
    valid: int
    test: int
    teams: int
    vocabulary: int
    parameters: int
    teams_not_in_valid: int = 0

    @classmethod
    def of(cls, dataset: Dataset, corpus: "Corpus", settings: Settings) -> "Sizes":
        return cls(
            train=len(corpus.train),
            valid=len(corpus.valid),
            test=len(dataset.test),
            teams=len(corpus.teams),
            vocabulary=len(corpus.vocabulary),
            parameters=corpus.parameters(settings.hidden),
            teams_not_in_valid=len(corpus.teams) - len(set(corpus.valid.teams.tolist())),
        )


@dataclass(frozen=True)
class Origin:
    source: Source
    files: Mapping[str, str]  # file name -> fingerprint of its tickets
    sizes: Sizes
    threads: int
    versions: Mapping[str, str]
    tickets: str = ""  # the dataset's fingerprint. Format 1 has neither this nor the next.
    computed_by: str = ""
    code: StudentCode | None = None

    @classmethod
    def of(
        cls, dataset: Dataset, sizes: Sizes, threads: int, code: StudentCode | None = None
    ) -> "Origin":
        files = {name: file.fingerprint for name, file in dataset.files.items()}
        return cls(
            dataset.source,
            files,
            sizes,
            threads,
            _versions(),
            dataset.fingerprint,
            computed_by(),
            code,
        )


def identity(
    dataset: Dataset, settings: Settings, copies: tuple[Copy, ...], code: StudentCode | None = None
) -> str:
    """Equal for the same tickets, settings and code. A setting at its default does not count."""
    changed = {setting.name: value for setting, value in settings.differences(Settings()).items()}
    parts = [dataset.fingerprint, fingerprint(dataset.test), fingerprint(copies), changed]
    if code:
        parts.append(code.digest)
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


@cache
def computed_by() -> str:
    """Changes with any code that can change a figure, such as a student's edit to the network."""
    core = Path(__file__).parents[1]
    sources = [file.read_text("utf-8") for part in _COMPUTING for file in sorted(core.glob(part))]
    releases = [version.partition("+")[0] for version in _versions().values()]  # not the build
    return hashlib.sha256(json.dumps([sources, releases]).encode()).hexdigest()[:16]


@cache
def _versions() -> dict[str, str]:
    from importlib.metadata import version  # noqa: PLC0415 - 20 ms that only training needs

    return {package: version(package) for package in ("ticketlab", "torch", "numpy")}
