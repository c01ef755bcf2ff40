"""The one way in for tickets: `load_dataset`."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ticketlab.core.errors import LabError
from ticketlab.core.reading.columns import NoLabels
from ticketlab.core.reading.labelled import FileTickets, Progress, Reader
from ticketlab.core.reading.labels import name_teams, team_key
from ticketlab.core.reading.places import files_of, locate, pinned, stamp
from ticketlab.core.reading.splits import FEWEST_TO_SPLIT, set_aside_tenths
from ticketlab.core.tickets import BUNDLED, Dataset, FileSummary, Source, Ticket

# The lesson's figures count only a ticket's first tokens. No other tickets are cut.
_LESSON_TOKEN_LIMIT, _LESSON_FINGERPRINT = 120, "bc5b17e7eb7b3691"


def load_dataset(
    source: Source | str | Path = BUNDLED, progress: Progress | None = None
) -> Dataset:
    """Read a file, a folder or a named set, and split it as far as it is not split already."""
    source = pinned(source if isinstance(source, Source) else Source(str(source)))
    path = locate(source.place)
    files, stamped = files_of(source), stamp(source)
    reader = Reader(source, path if path.is_dir() else path.parent, progress)

    first = reader.read(files.get("all") or files["train"])
    teams = name_teams(_tickets_of(first), first[0].name)
    train = reader.with_teams(first, teams)
    valid: tuple[Ticket, ...] = ()
    test: tuple[Ticket, ...] = ()
    notes = []
    if "valid" in files:
        read = reader.read(files["valid"])
        if not (valid := reader.with_teams(read, teams)):
            raise LabError(_no_shared_team(first, read))
    if "test" in files:
        try:
            read = reader.read(files["test"], may_lack_labels=True)
            if not (test := reader.with_teams(read, teams)):
                notes.append(_no_shared_team(first, read))
        except NoLabels:
            notes.append(f"{reader.name(files['test'][0])} has no labels, and was passed over.")

    if "all" in files:
        train, valid, test = set_aside_tenths(train, 2)
    elif "valid" not in files:
        train, valid = set_aside_tenths(train, 1)
    if not valid:
        raise _too_few(first[0].name, train)
    is_the_lessons = reader.files[first[0].name].fingerprint == _LESSON_FINGERPRINT
    return Dataset(
        reader.source,
        tuple(teams.values()),
        train,
        valid,
        test,
        token_limit=_LESSON_TOKEN_LIMIT if is_the_lessons else None,
        planted=_planted(path / "split_manifest.json"),
        files=reader.files,
        left_out=dict(reader.left_out),
        notes=tuple(notes),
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
    reader = Reader(source, file.parent, progress)
    read = reader.read([file])
    labels = dict.fromkeys(ticket.team for ticket in read[0].tickets)
    tickets = reader.with_teams(read, {team_key(name): name for name in (*labels, *teams)})
    return LabelledFile(reader.source, tickets, reader.files, dict(reader.left_out))


def _tickets_of(files: Iterable[FileTickets]) -> list[Ticket]:
    return [ticket for file in files for ticket in file.tickets]


def _no_shared_team(train: list[FileTickets], other: list[FileTickets]) -> str:
    def some_labels(files: list[FileTickets]) -> str:
        labels = Counter(ticket.team for ticket in _tickets_of(files))
        shown = ", ".join(repr(label[:30]) for label, _ in labels.most_common(4))
        return f"{files[0].name} has {shown}{', …' * (len(labels) > 4)}"

    return (
        f"No ticket in {other[0].name} has a team that {train[0].name} has: "
        f"{some_labels(other)}; {some_labels(train)}."
    )


def _too_few(name: str, tickets: Sequence[Ticket]) -> LabError:
    [(team, largest)] = Counter(ticket.team for ticket in tickets).most_common(1)
    copies = ", but too many are the same text" * (largest >= FEWEST_TO_SPLIT)
    return LabError(
        f"{name} has too few different tickets to set some aside for validation: at least one "
        f"team needs {FEWEST_TO_SPLIT}. The largest, {team[:40]!r}, has {largest:,}{copies}.\n"
        "Add tickets, or split them yourself: a folder with a train.csv and a valid.csv works."
    )


def _planted(manifest: Path) -> frozenset[str]:
    if not manifest.is_file():
        return frozenset()
    try:
        return frozenset(map(str, json.loads(manifest.read_bytes()).get("noisy_train_ids", ())))
    except (OSError, ValueError, AttributeError, TypeError):
        raise LabError(
            f'{manifest} cannot be read. It should hold {{"noisy_train_ids": ["…"]}}.'
        ) from None
