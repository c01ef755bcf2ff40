"""Tickets in memory, and where they came from."""

import hashlib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

BUNDLED = "bundled"


class Ticket(NamedTuple):
    id: str
    text: str
    team: str


class Copy(NamedTuple):
    """A new training ticket, made from the training ticket `source_id` by one rule."""

    source_id: str
    text: str
    team: str
    rule: str


@dataclass(frozen=True)
class Source:
    """A file, a folder or a set's name, and the columns to read if the user named them."""

    place: str = BUNDLED
    text_columns: tuple[str, ...] = ()
    label_column: str | None = None

    @property
    def name(self) -> str:
        return Path(self.place).name


@dataclass(frozen=True)
class FileSummary:
    """What was taken from one file."""

    text_columns: tuple[str, ...]
    label_column: str
    fingerprint: str


@dataclass(frozen=True, eq=False)
class Dataset:
    source: Source
    teams: tuple[str, ...]
    train: tuple[Ticket, ...]
    valid: tuple[Ticket, ...]
    test: tuple[Ticket, ...] = ()
    token_limit: int | None = None  # tokens of a ticket that training and measuring count
    planted: frozenset[str] = frozenset()  # ids of training tickets given a wrong team on purpose
    files: Mapping[str, FileSummary] = field(default_factory=dict)
    left_out: Mapping[str, int] = field(default_factory=dict)  # reason -> rows

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two sets on which every run is the same."""
        return fingerprint(self.train) + fingerprint(self.valid)


def normalise(text: str) -> str:
    """One spelling for what looks the same: case, composed accents, curly apostrophes."""
    return unicodedata.normalize("NFC", text.lower()).replace("’", "'").replace("‘", "'")


def gist(text: str) -> str:
    """Equal for duplicate texts, which differ at most in case and spacing."""
    return " ".join(normalise(text).split())


def fingerprint(tickets: Iterable[Ticket | Copy]) -> str:
    """Of what a run sees, not of bytes: another encoding or spacing changes nothing."""
    digest = hashlib.sha256()
    for ticket in tickets:
        digest.update(f"{gist(ticket.text)}\0{ticket.team}\0".encode())
    return digest.hexdigest()[:16]
