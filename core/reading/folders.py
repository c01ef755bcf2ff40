"""Which files of a folder hold the training, validation and test tickets."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from ticketlab.core.errors import LabError
from ticketlab.core.reading.suffixes import USUAL_SUFFIXES, is_documentation, may_be_a_table

_SPLIT_OF = {
    "train": "train",
    "training": "train",
    "test": "test",
    **dict.fromkeys(["valid", "validation", "val", "dev"], "valid"),
}
_SHARD = re.compile(r"(?P<name>.+?)-\d+-of-(?P<shards>\d+)(-[0-9a-f]+)?")
_PART = re.compile(r"(part|data)?[-_]?\d+([-_].*)?")

Splits = dict[str, list[Path]]  # several files are the shards of one table


def split_files(path: Path, format_1_rules: bool = False) -> Splits:
    """A folder's train, valid and test files, or {"all": [file]} where there is only one."""
    if not path.is_dir():
        return {"all": [path]}
    try:
        files = _format_1_files(path) if format_1_rules else _files(path)
    except OSError as error:
        raise LabError(f"Cannot read {error.filename}: {error.strerror}.") from None
    if not files:
        raise LabError(
            f"{path} has no train.csv.\n"
            "Give --data one file of tickets, or a folder with train.csv, valid.csv and test.csv."
        )
    return files


def _format_1_files(folder: Path) -> Splits:
    tables = _usual(_tables(folder))
    return _by_split(tables, lambda file: _SPLIT_OF.get(file.stem.lower())) or _single(tables)


def _files(folder: Path) -> Splits:
    tables = [file for file in _tables(folder) if not is_documentation(file)]
    hub = folder / "data"  # where data hubs keep them
    in_subfolders = [
        file
        for subfolder in sorted(folder.iterdir())
        if subfolder.name.lower() in _SPLIT_OF and subfolder.is_dir()
        for file in _tables(subfolder)
        if not is_documentation(file)
    ]
    return (
        _by_split(tables, _split_by_name)
        or _by_split(in_subfolders, lambda file: _SPLIT_OF[file.parent.name.lower()])
        or _single(_usual(tables))
        or _by_split(_tables(hub) if hub.is_dir() else [], _split_by_name)
        or _single([file for file in tables if file.suffix != ".json"] or tables)
        or _by_split(tables, _split_by_a_word)
    )


def _tables(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if may_be_a_table(file) and not file.is_dir())


def _stem(file: Path) -> str:
    """`train.csv.gz` gives `train`."""
    inner = Path(file.stem)
    is_packed = file.suffix.lower() in (".gz", ".zip") and may_be_a_table(inner)
    return (inner.stem if is_packed else file.stem).lower()


def _split_by_name(file: Path) -> str | None:
    shard = _SHARD.fullmatch(_stem(file))
    return _SPLIT_OF.get(shard["name"] if shard else _stem(file))


def _split_by_a_word(file: Path) -> str | None:
    """As in tickets_train.csv."""
    splits = {_SPLIT_OF[word] for word in re.split(r"[\W_]", _stem(file)) if word in _SPLIT_OF}
    return splits.pop() if len(splits) == 1 else None


def _by_split(tables: list[Path], split_of: Callable[[Path], str | None]) -> Splits:
    """Empty unless there are training tickets."""
    files: Splits = defaultdict(list)
    for file in tables:
        if split := split_of(file):
            files[split].append(file)
    return {split: _one_table(each) for split, each in files.items()} if "train" in files else {}


def _single(tables: list[Path]) -> Splits:
    return {"all": tables} if len(tables) == 1 else {}


def _usual(files: list[Path]) -> list[Path]:
    return [file for file in files if file.suffix.lower() in USUAL_SUFFIXES]


def _one_table(files: list[Path]) -> list[Path]:
    files = _usual(files) or files
    files = [file for file in files if not _SHARD.fullmatch(_stem(file))] or files
    if shard := _SHARD.fullmatch(_stem(files[0])):
        if len(files) != int(shard["shards"]):
            raise LabError(
                f"{files[0].name} is one of {int(shard['shards'])} files, but {files[0].parent} "
                f"has {len(files)} of them."
            )
    elif len(files) > 1 and not all(_is_a_part(file) for file in files):
        raise LabError(f"{files[1].parent} has both {files[0].name} and {files[1].name}. Keep one.")
    return files


def _is_a_part(file: Path) -> bool:
    """As in train/0000.parquet. Numbered .txt files hold one ticket each, and are no tables."""
    return bool(_PART.fullmatch(_stem(file))) and file.suffix.lower() != ".txt"
