"""Bags of words, stored sparsely: a ticket uses a few dozen of some thousand columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Floats = NDArray[np.float32]


def offsets_of(lengths: Sequence[int] | Indices) -> Indices:
    """Where each row starts when rows of these lengths lie end to end, and where the last ends."""
    offsets = np.zeros(len(lengths) + 1, dtype=np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def rows_of(offsets: Indices) -> Indices:
    """For rows that lie end to end, the row of each entry."""
    return np.arange(len(offsets) - 1).repeat(offsets[1:] - offsets[:-1])


def runs(starts: Indices, lengths: Indices) -> Indices:
    """From each start, that many numbers in a row; all end to end."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def gather(offsets: Indices, rows: Indices) -> tuple[Indices, Indices]:
    """For these of the rows that lie end to end: their new offsets, and their entries' places."""
    starts = offsets[rows]
    lengths = offsets[rows + 1] - starts
    return offsets_of(lengths), runs(starts, lengths)


@dataclass(frozen=True)
class Counts:
    """A sparse matrix in CSR form: one row for each ticket.

    Row i has `values` at `columns`, both from `offsets[i]` on. All its other entries are 0.
    """

    offsets: Indices  # (rows + 1,)
    columns: NDArray[np.integer[Any]]  # (entries,) of the narrowest type, to save memory
    values: Floats  # (entries,)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Indices:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def rows(self) -> Indices:
        """Each entry's row."""
        return rows_of(self.offsets)

    @classmethod
    def join(cls, parts: Sequence["Counts"]) -> "Counts":
        return cls(
            offsets_of(np.concatenate([part.lengths for part in parts])),
            np.concatenate([part.columns for part in parts]),
            np.concatenate([part.values for part in parts]),
        )

    def take(self, rows: Indices) -> "Counts":
        """These rows, in this order."""
        offsets, entries = gather(self.offsets, rows)
        return Counts(offsets, self.columns[entries], self.values[entries])

    def between(self, start: int, stop: int) -> "Counts":
        """Rows `start` to `stop`, without a copy."""
        offsets = self.offsets[start : stop + 1]
        entries = slice(offsets[0], offsets[-1])
        return Counts(offsets - offsets[0], self.columns[entries], self.values[entries])

    def only(self, entries: NDArray[np.bool_], times: np.float32) -> "Counts":
        """With these entries multiplied, and the others set to 0."""
        offsets = offsets_of(entries.astype(np.int64))[self.offsets]
        return Counts(offsets, self.columns[entries], self.values[entries] * times)

    def transposed(self, width: int) -> "Counts":
        """A row for each of the `width` columns, holding the rows that use it."""
        # numpy sorts 16-bit keys by radix, several times faster than 64-bit ones.
        order = self.columns.astype(np.min_scalar_type(width)).argsort(kind="stable")
        offsets = offsets_of(np.bincount(self.columns, minlength=width))
        return Counts(offsets, self.rows[order], self.values[order])
