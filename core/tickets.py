"""Tickets in memory, and where they came from."""

import hashlib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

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
class Columns:
    """The names of the columns that were read from a file."""

    text: tuple[str, ...]  # empty where a run of format 1 found them unaided
    label: str
    numbered: bool = False  # the file had no header


@dataclass(frozen=True)
class Source:
    """A file, a folder or a set's name, and how to read it. What is left out is found unaided."""

    place: str = BUNDLED
    text_columns: tuple[str, ...] = ()
    label_column: str | None = None
    encoding: str | None = None
    no_header: bool = False  # the columns are then named 1, 2, …
    # What an earlier reading took, with more than one if a folder's files differ. A file that
    # has these columns is read by them again, so a stored run does not depend on our guesses.
    columns_read: tuple[Columns, ...] = ()
    # Runs of format 1 knew fewer names, encodings and kinds of label. They must find the same
    # tickets, also where that reading was a poor one.
    format_1_rules: bool = False

    @property
    def name(self) -> str:
        return Path(self.place).name

    @property
    def was_numbered(self) -> bool:
        return any(columns.numbered for columns in self.columns_read)

    def flags(self) -> list[str]:
        """The words that give this source on the command line."""
        texts, label = self.text_columns, self.label_column
        if self.format_1_rules and len(self.columns_read) == 1:  # unaided, they may now differ
            texts, label = self.columns_read[0].text, self.columns_read[0].label
        values = [
            ("--data", self.place != BUNDLED and self.place),
            *(("--text-column", name) for name in texts),
            ("--label-column", label),
            ("--encoding", self.encoding),
        ]
        words = [word for flag, value in values if value for word in (flag, value)]
        return words + ["--no-header"] * self.no_header

    def overridden_by(self, given: "Source | None") -> "Source":
        """The same tickets, with what the user says anew: where they are, or how to read them."""
        if given is None:
            return self
        only_says_how = given.place == BUNDLED and given != Source()
        return replace(
            self,
            place=self.place if only_says_how else given.place,
            text_columns=given.text_columns or self.text_columns,
            label_column=given.label_column or self.label_column,
            encoding=given.encoding or self.encoding,
            no_header=given.no_header or self.no_header,
        )

    def like(self, earlier: "Source") -> "Source":
        """Other tickets, to be read by the same columns as the earlier ones if they have them."""
        named = Columns(earlier.text_columns, earlier.label_column or "")
        return replace(self, columns_read=earlier.columns_read or (named,))

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Source":
        """The inverse of `asdict`, for every format. Raises ValueError, TypeError or KeyError."""
        label, encoding = stored["label_column"], stored.get("encoding")
        return cls(
            _text(stored["place"]),
            _texts(stored["text_columns"]),
            None if label is None else _text(label),
            None if encoding is None else _text(encoding),
            bool(stored.get("no_header")),
            tuple(
                Columns(_texts(each["text"]), _text(each["label"]), bool(each["numbered"]))
                for each in stored.get("columns_read", ())
            ),
            bool(stored.get("format_1_rules", True)),
        )


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{value!r} is no name")
    return value


def _texts(values: object) -> tuple[str, ...]:
    if not isinstance(values, list | tuple):
        raise ValueError(f"{values!r} is no list of names")
    return tuple(map(_text, values))


@dataclass(frozen=True)
class FileSummary:
    """What was taken from one file."""

    text_columns: tuple[str, ...]
    label_column: str
    fingerprint: str
    encoding: str | None = None  # None for a format that is not text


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
    notes: tuple[str, ...] = ()  # sentences about files that were passed over
    stamp: tuple[object, ...] = ()  # the files' sizes and times, just before they were read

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
