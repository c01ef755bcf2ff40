"""The one way in for tickets: `load_dataset`."""

import json
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ticketlab.core.errors import LabError
from ticketlab.core.reading.columns import Table
from ticketlab.core.reading.places import locate, pinned, split_files, stamp
from ticketlab.core.reading.splits import FEWEST_TO_SPLIT, set_aside_tenths
from ticketlab.core.reading.tables import check_size
from ticketlab.core.tickets import (
    BUNDLED,
    Columns,
    Dataset,
    FileSummary,
    Source,
    Ticket,
    fingerprint,
    gist,
)

MOST_TICKETS = 1_000_000
MOST_TEAMS = 1000
LESSON_TEAMS = ("delivery", "returns", "payment", "warranty", "account")
# The lesson's figures count only a ticket's first tokens. No other tickets are cut.
_LESSON_TOKEN_LIMIT, _LESSON_FINGERPRINT = 120, "bc5b17e7eb7b3691"

Progress = Callable[[str], object]


def load_dataset(
    source: Source | str | Path = BUNDLED, progress: Progress | None = None
) -> Dataset:
    """Read a file, a folder or a named set, and split it as far as it is not split already."""
    source = pinned(source if isinstance(source, Source) else Source(str(source)))
    path = locate(source.place)
    files, stamped = split_files(path), stamp(source)
    check_size(path, sum(file.stat().st_size for file in files.values() if file.exists()))

    reader = _Reader(source, progress)
    first = files.get("all") or files["train"]
    train = reader.read(first)
    teams = _name_teams(train, first)
    train = reader.with_teams(first, train, teams)
    valid, test = (
        reader.with_teams(files[split], reader.read(files[split]), teams) if split in files else ()
        for split in ("valid", "test")
    )
    if "all" in files:
        train, valid, test = set_aside_tenths(train, 2)
    elif "valid" not in files:
        train, valid = set_aside_tenths(train, 1)
    if not valid and "valid" in files:
        raise LabError(f"No ticket in {files['valid'].name} has a team that {first.name} has.")
    if not valid:
        raise LabError(
            f"{first.name} has too few different tickets to set some aside for validation: "
            f"at least one team needs {FEWEST_TO_SPLIT}."
        )
    is_the_lessons = reader.files[first.name].fingerprint == _LESSON_FINGERPRINT
    return Dataset(
        reader.source_as_read(),
        tuple(teams.values()),
        train,
        valid,
        test,
        token_limit=_LESSON_TOKEN_LIMIT if is_the_lessons else None,
        planted=_planted(path / "split_manifest.json"),
        files=reader.files,
        left_out=dict(reader.left_out),
        stamp=stamped,
    )


@dataclass(frozen=True)
class LabelledFile:
    source: Source
    tickets: tuple[Ticket, ...]
    files: Mapping[str, FileSummary]
    left_out: Mapping[str, int]  # reason -> rows
    notes: tuple[str, ...] = ()


def load_labelled(
    source: Source, teams: Sequence[str], progress: Progress | None = None
) -> LabelledFile:
    """One file's tickets, not split. A label that is one of `teams` gets that spelling."""
    file = locate(source.place)
    reader = _Reader(source, progress)
    tickets = reader.read(file)
    spellings = {_team_key(name): name for name in (*(t.team for t in tickets), *teams)}
    tickets = reader.with_teams(file, tickets, spellings)
    return LabelledFile(reader.source_as_read(), tickets, reader.files, dict(reader.left_out))


class _Reader:
    """Reads a set's files, keeping count across them."""

    def __init__(self, source: Source, progress: Progress | None) -> None:
        self._source, self._progress = source, progress
        self._count = 0
        self._tables: dict[Path, Table] = {}
        self.files: dict[str, FileSummary] = {}
        self.left_out: Counter[str] = Counter()

    def source_as_read(self) -> Source:
        read = (Columns(file.text_columns, file.label_column) for file in self.files.values())
        return replace(self._source, columns_read=tuple(dict.fromkeys(read)))

    def read(self, file: Path) -> tuple[Ticket, ...]:
        table = Table(file, self._source)
        tickets = []
        for entry in table.entries():
            if not entry.text or not entry.label:
                self.left_out["no label" if entry.text else "no text"] += 1
                continue
            tickets.append(Ticket(entry.id, entry.text, sys.intern(entry.label)))
            self._count += 1
            if self._count > MOST_TICKETS:
                raise LabError(f"{file.name} has over {MOST_TICKETS:,} tickets. Export fewer.")
            if self._progress and self._count % 10_000 == 0:
                self._progress(f"Reading {file.name}: {self._count:,} tickets")
        if not tickets:
            raise LabError(f"{file.name} has no row with both a text and a label.")
        self._tables[file] = table
        return tuple(tickets)

    def with_teams(
        self, file: Path, tickets: tuple[Ticket, ...], teams: dict[str, str]
    ) -> tuple[Ticket, ...]:
        """The tickets with one spelling for each team, less those of teams that training lacks."""
        team_of = {label: teams.get(_team_key(label)) for label in {t.team for t in tickets}}
        known = tuple(
            ticket if team == ticket.team else ticket._replace(team=team)
            for ticket in tickets
            if (team := team_of[ticket.team])
        )
        if len(known) < len(tickets):
            self.left_out["a team that training lacks"] += len(tickets) - len(known)
        table = self._tables[file]
        label = table.label_column()
        assert label is not None  # or there would have been no tickets
        texts = tuple(table.names[column] for column in table.text_columns())
        self.files[file.name] = FileSummary(texts, table.names[label], fingerprint(known))
        return known


def _team_key(label: str) -> str:
    return gist(unicodedata.normalize("NFKC", label).casefold()).removesuffix(".")


def _name_teams(train: tuple[Ticket, ...], file: Path) -> dict[str, str]:
    """Each team's most frequent spelling, in the teams' order."""
    spellings: dict[str, str] = {}
    for label, _ in Counter(ticket.team for ticket in train).most_common():
        spellings.setdefault(_team_key(label), unicodedata.normalize("NFC", label))
    if len(spellings) == 1:
        raise LabError(
            f"Every ticket in {file.name} has the team {train[0].team[:40]!r}, and a router needs "
            "two or more. Is --label-column right?"
        )
    if len(spellings) > MOST_TEAMS:
        raise LabError(
            f"{file.name} has {len(spellings):,} different labels, and the limit is "
            f"{MOST_TEAMS:,} teams. That usually means the wrong column: set --label-column."
        )
    if spellings.keys() == set(LESSON_TEAMS):
        return {team: spellings[team] for team in LESSON_TEAMS}
    return dict(sorted(spellings.items(), key=lambda team: team[1]))


def _planted(manifest: Path) -> frozenset[str]:
    if not manifest.is_file():
        return frozenset()
    try:
        return frozenset(map(str, json.loads(manifest.read_bytes()).get("noisy_train_ids", ())))
    except (OSError, ValueError, AttributeError, TypeError):
        raise LabError(
            f'{manifest} cannot be read. It should hold {{"noisy_train_ids": ["…"]}}.'
        ) from None
