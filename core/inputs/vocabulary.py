"""The tokens that the router knows, and the input that they make of a text."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from ticketlab.core.inputs.batching import in_batches
from ticketlab.core.inputs.counts import Counts, Indices, gather, offsets_of, runs
from ticketlab.core.inputs.tokens import is_word, pieces, tokens_of

UNKNOWN = 1  # column 0 is unused, as in the lesson
FIRST_TOKEN = 2
_TEXTS_AT_ONCE = 4096


class Tokenized:
    """Texts with each token replaced by a number, so that each text is tokenized only once."""

    def __init__(self, texts: Iterable[str]) -> None:
        numbers = _numbering()
        parts, lengths = [np.zeros(0, np.intc)], [np.zeros(0, np.int64)]
        for batch in in_batches(texts, len):
            # Most pieces come many times, so the slow pattern sees only the different ones.
            seen = _numbering()
            piece_starts, text_pieces = _numbered(map(pieces, batch), seen)
            token_starts, piece_tokens = _numbered(map(tokens_of, seen), numbers)
            offsets, entries = gather(token_starts, text_pieces)
            parts.append(piece_tokens[entries].astype(np.intc))
            lengths.append(np.diff(offsets[piece_starts]))
        self.tokens = list(numbers)
        self.numbers = np.concatenate(parts)  # every text's tokens, end to end
        self.offsets = offsets_of(np.concatenate(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1


def _numbering() -> dict[str, int]:
    """Gives each new key the next number."""
    return defaultdict(count().__next__)


def _numbered(rows: Iterable[list[str]], numbers: dict[str, int]) -> tuple[Indices, Indices]:
    """The rows' offsets, and their words' numbers end to end."""
    flat: list[int] = []
    offsets = [0]
    for row in rows:
        flat += map(numbers.__getitem__, row)
        offsets.append(len(flat))
    return np.array(offsets, dtype=np.int64), np.fromiter(flat, np.int64, len(flat))


@dataclass(frozen=True)
class Vocabulary:
    tokens: tuple[str, ...]  # those of columns 2, 3, ...
    cut: int = 0  # tokens seen twice or more for which there was no room

    @classmethod
    def learn(
        cls, training: Tokenized, max_vocabulary: int, inputs: str, weighting: str
    ) -> "Vocabulary":
        """The tokens seen twice or more; of too many, the most frequent."""
        seen = zip(np.bincount(training.numbers).tolist(), training.tokens, strict=True)
        ranked = sorted((-times, token) for times, token in seen if times >= 2)
        kept = sorted(token for _, token in ranked[:max_vocabulary])
        return cls(tuple(kept), cut=len(ranked) - len(kept))

    def to_json(self) -> dict[str, Any]:
        return {"tokens": self.tokens}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Vocabulary":
        return cls(tuple(stored["tokens"]))

    def __len__(self) -> int:
        return FIRST_TOKEN + len(self.tokens)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {token: column for column, token in enumerate(self.tokens, FIRST_TOKEN)}

    def token_at(self, column: int) -> str:
        return self.tokens[column - FIRST_TOKEN] if column >= FIRST_TOKEN else "(unknown)"

    def count(self, texts: Sequence[str] | Tokenized, token_limit: int | None = None) -> Counts:
        """The router's input: log(1 + count) for each text and column."""
        tokenized = texts if isinstance(texts, Tokenized) else Tokenized(texts)
        column_of = np.array([self.columns.get(t, UNKNOWN) for t in tokenized.tokens], np.int64)
        parts = []
        for start in range(0, len(tokenized) or 1, _TEXTS_AT_ONCE):
            offsets = tokenized.offsets[start : start + _TEXTS_AT_ONCE + 1]
            columns = column_of[tokenized.numbers[offsets[0] : offsets[-1]]]
            parts.append(self._tally(offsets - offsets[0], columns, token_limit))
        return Counts.join(parts)

    def knows_a_word(self, counts: Counts) -> list[bool]:
        """For each text, whether it holds a known word: digits and punctuation are not words."""
        words_before = offsets_of(self._word_columns[counts.columns])
        return [words > 0 for words in np.diff(words_before[counts.offsets]).tolist()]

    @cached_property
    def _word_columns(self) -> Indices:
        return np.array([0] * FIRST_TOKEN + [is_word(token) for token in self.tokens], np.int64)

    def _tally(self, offsets: Indices, columns: Indices, token_limit: int | None) -> Counts:
        """Number each (text, column) cell, so that one sort both orders and counts them."""
        lengths, width = np.diff(offsets), len(self)
        if token_limit is not None and lengths.max(initial=0) > token_limit:
            lengths = lengths.clip(max=token_limit)
            columns = columns[runs(offsets[:-1], lengths)]
        first_cells = np.arange(len(offsets)) * width
        cells = first_cells[:-1].repeat(lengths) + columns
        narrow = np.min_scalar_type(first_cells[-1] + width)  # 32 bits sort twice as fast as 64
        cells, times = np.unique(cells.astype(narrow), return_counts=True)
        logs = np.log1p(np.arange(times.max(initial=0) + 1)).astype(np.float32)
        return Counts(
            cells.searchsorted(first_cells), (cells % width).astype(np.int64), logs[times]
        )
