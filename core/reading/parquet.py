"""Parquet, as data hubs publish it."""

import json
import math
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING

from ticketlab.core.reading.rows import Row, Sheet, as_text, library_errors
from ticketlab.core.reading.size import SizeLimit

if TYPE_CHECKING:
    from arro3.core import Array

_ROWS_AT_ONCE = 128  # a small file can repeat one huge text, so the limit is checked often
_BYTES_OF_A_CELL = 8  # so that endless empty rows reach the limit too


def parquet_sheet(file: IO[bytes], name: str, limit: SizeLimit) -> Sheet:
    from arro3.io import read_parquet  # noqa: PLC0415 - 33 MB that other formats do without

    with library_errors(f"{name} cannot be read as Parquet"):
        batches = read_parquet(file, batch_size=_ROWS_AT_ONCE)
        names, classes = batches.schema.names, _class_names(batches.schema.metadata)

    def rows() -> Iterator[Row]:
        number = 0
        with library_errors(f"{name} cannot be read as Parquet"):
            for batch in batches:
                columns = []
                for column, array in zip(names, batch.columns, strict=True):
                    cells = _cells(array, classes.get(column))
                    limit.add(name, sum(map(len, cells)) + _BYTES_OF_A_CELL * len(cells))
                    columns.append(cells)
                for row in zip(*columns, strict=True):
                    number += 1
                    yield Row(number, number, list(row))

    return Sheet(rows(), names=names)


def _cells(array: "Array", classes: dict[int, str] | None) -> list[str]:
    try:
        values = list(array.to_pylist())
    except Exception:  # a date past the year 9999, say, which must not cost the tickets
        values = [None] * len(array)
    if classes:
        values = [_named(value, classes) for value in values]
    return [_text(value) for value in values]


def _text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")  # some writers store text as plain bytes
    return "" if isinstance(value, float) and math.isnan(value) else as_text(value)


def _named(value: object, classes: dict[int, str]) -> object:
    if isinstance(value, list):
        return [_named(each, classes) for each in value]
    return classes.get(value, value) if isinstance(value, int) else value


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, dict[int, str]]:
    """Hugging Face stores a label as a number, with the names aside and -1 for no label."""
    try:
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        kinds = {c: f.get("feature", f) for c, f in features.items() if isinstance(f, dict)}
        return {
            column: {-1: "", **dict(enumerate(kind["names"]))}
            for column, kind in kinds.items()
            if "names" in kind
        }
    except (ValueError, LookupError, TypeError, AttributeError):
        return {}
