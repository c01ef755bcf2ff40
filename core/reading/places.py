"""From what `--data` says to the files that it means."""

from dataclasses import replace
from pathlib import Path

from ticketlab import data
from ticketlab.core.errors import LabError
from ticketlab.core.reading.folders import Splits, split_files
from ticketlab.core.reading.public import PUBLIC_SETS
from ticketlab.core.system.locations import typed_path
from ticketlab.core.tickets import BUNDLED, Dataset, Source


def locate(place: str) -> Path:
    """The file or folder. A path that exists wins over a public set of the same name."""
    if place == BUNDLED:
        return data.FOLDER
    path = typed_path(place)
    try:
        if place and path.exists():
            return path.resolve() if path.resolve().exists() else path  # a pipe resolves to nothing
    except OSError as error:
        raise LabError(f"Cannot read {place}: {error.strerror}.") from None
    public = PUBLIC_SETS.get(place.lower())
    if public is None:
        raise LabError(
            f"There is no file or folder {place!r}.\n"
            f"--data takes a path, or one of: {', '.join([BUNDLED, *PUBLIC_SETS])}."
        )
    if not public.downloaded:
        raise LabError(
            f"{public.name} is not downloaded yet. Run: ticketlab data get {public.name}"
        )
    return public.folder


def pinned(source: Source) -> Source:
    """The source, written so that it means the same from any working folder."""
    path = locate(source.place)
    names = {data.FOLDER: BUNDLED} | {public.folder: name for name, public in PUBLIC_SETS.items()}
    return replace(source, place=names.get(path, str(path)))


def files_of(source: Source) -> Splits:
    return split_files(locate(source.place), source.format_1_rules)


def stamp(source: Source) -> tuple[object, ...]:
    """Differs after a file of tickets was edited, replaced, added or removed. Reads none."""
    try:
        stats = {file: file.stat() for files in files_of(source).values() for file in files}
    except (LabError, OSError):
        return ()  # reading them says what is wrong
    return tuple((file, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for file, s in stats.items())


def files_have_changed(dataset: Dataset) -> bool:
    """Whether reading the tickets again might give others. Only their fingerprint says so."""
    return stamp(dataset.source) != dataset.stamp
