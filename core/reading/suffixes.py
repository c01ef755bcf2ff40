"""The endings of the files that can hold tickets."""

from pathlib import PurePath

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
ZIPPED_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".ods")
# Where a folder has both kinds, the usual one is meant: .json and .zip hold much besides tickets.
USUAL_SUFFIXES = (".csv", ".tsv", ".txt", ".jsonl", ".ndjson", ".xlsx", ".xlsm")
_OTHER_SUFFIXES = (".json", ".xls", ".ods", ".parquet", ".gz", ".zip")


def may_be_a_table(path: PurePath) -> bool:
    return path.suffix.lower() in USUAL_SUFFIXES + _OTHER_SUFFIXES and not is_hidden(path)


def is_hidden(path: PurePath) -> bool:
    """Also Excel's lock files, and the swaps that may lie beside the tickets."""
    return path.name.startswith((".", "~$", "swaps."))


def is_documentation(path: PurePath) -> bool:
    return path.name.lower().startswith(("readme", "license", "licence"))
