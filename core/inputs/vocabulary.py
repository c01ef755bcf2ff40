"""The inputs that the router knows, and the numbers that they make of a text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ticketlab.core.inputs.counts import Counts, Floats, Indices, offsets_of
from ticketlab.core.inputs.features import KINDS, Pairs, Words, is_piece, pieces_of, seen_twice
from ticketlab.core.inputs.tokenized import Tokenized
from ticketlab.core.inputs.tokens import is_word, tokenize

FIRST_TOKEN = 2  # column 0 is unused, as in the lesson, and column 1 is for unknown words
WEIGHTED_LENGTH = 3  # about that of a short ticket's plain counts, so one learning rate suits both


@dataclass(frozen=True)
class Vocabulary:
    tokens: tuple[str, ...]  # the names of columns 2, 3, ...
    inputs: tuple[str, ...] = ("words",)
    idf: tuple[float, ...] = ()  # each column's weight, or none for plain counts
    cut: int = 0  # inputs seen twice or more for which there was no room

    @classmethod
    def learn(
        cls, training: Tokenized, max_vocabulary: int, inputs: str, weighting: str
    ) -> "Vocabulary":
        """The inputs seen twice or more; of too many, the most frequent."""
        kinds = tuple(inputs.split(","))
        found = [seen_twice(kind, training, max_vocabulary) for kind in kinds]
        ranked = sorted((-times, name) for frequent, _ in found for times, name in frequent)
        kept = tuple(sorted(name for _, name in ranked[:max_vocabulary]))
        plain = cls(kept, kinds, cut=sum(seen for _, seen in found) - len(kept))
        if weighting == "counts":
            return plain
        tickets_with = np.zeros(len(plain))
        for block in plain._count_in_blocks(training, None):
            tickets_with += np.bincount(block.columns, minlength=len(plain))
        idf = 1 + np.log((1 + len(training)) / (1 + tickets_with))
        return replace(plain, idf=tuple(idf.round(4).tolist()))

    def to_json(self) -> dict[str, Any]:
        return {"tokens": self.tokens, "inputs": self.inputs, "idf": self.idf}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Vocabulary":
        """Raises ValueError, TypeError or KeyError for what `to_json` cannot have written."""
        tokens, inputs = tuple(stored["tokens"]), tuple(stored.get("inputs", cls.inputs))
        idf = tuple(map(float, stored.get("idf", ())))
        if not (
            all(isinstance(token, str) and token.strip() for token in tokens)
            and inputs
            and set(inputs) <= KINDS.keys()
            and len(idf) in (0, FIRST_TOKEN + len(tokens))
            and all(0 < weight < 100 for weight in idf)
        ):
            raise ValueError("not a vocabulary")
        return cls(tokens, inputs, idf)

    def __len__(self) -> int:
        return FIRST_TOKEN + len(self.tokens)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {token: column for column, token in enumerate(self.tokens, FIRST_TOKEN)}

    def token_at(self, column: int) -> str:
        return self.tokens[column - FIRST_TOKEN] if column >= FIRST_TOKEN else "(unknown)"

    def count(self, texts: Sequence[str] | Tokenized, token_limit: int | None = None) -> Counts:
        """The router's input: log(1 + count) for each text and column, perhaps weighted."""
        tokenized = texts if isinstance(texts, Tokenized) else Tokenized(texts)
        return Counts.join(list(self._count_in_blocks(tokenized, token_limit)))

    def knows_a_word(self, counts: Counts) -> list[bool]:
        """For each text, whether it holds a known word: digits and punctuation are not words."""
        words_before = offsets_of(self._word_columns[counts.columns])
        return [words > 0 for words in np.diff(words_before[counts.offsets]).tolist()]

    def by_word(self, text: str, counts: Counts, amounts: Floats) -> list[tuple[str, float]]:
        """An amount for each of one text's inputs, as words and pairs, the largest first.

        Pieces mean little to a reader, so each one's amount goes to the words that hold it.
        """
        holders: dict[str, list[str]] = {}
        for token in tokenize(text):
            for piece in pieces_of(token):
                holders.setdefault(piece, []).append(token)
        totals: dict[str, float] = defaultdict(float)
        for column, amount in zip(counts.columns.tolist(), amounts.tolist(), strict=True):
            name = self.token_at(column)
            words = holders[name] if is_piece(name) else [name]
            for word in words:
                totals[word] += amount / len(words)
        return sorted(totals.items(), key=lambda total: -total[1])

    @cached_property
    def _word_columns(self) -> Indices:
        """Even nonsense has some known pieces, so they count only where there are no words."""

        def counts_as_a_word(name: str) -> bool:
            if "words" in self.inputs:
                return " " not in name and is_word(name)
            return any(map(str.isalpha, name))

        return np.array([0] * FIRST_TOKEN + [*map(counts_as_a_word, self.tokens)], np.int64)

    @cached_property
    def _kinds(self) -> list[Words | Pairs]:
        return [KINDS[kind](self.columns) for kind in self.inputs]

    @cached_property
    def _weights(self) -> Floats:
        return np.array(self.idf, np.float32)

    def _count_in_blocks(self, texts: Tokenized, token_limit: int | None) -> Iterator[Counts]:
        finders = [kind.finder(texts.tokens) for kind in self._kinds]
        for offsets, numbers in texts.blocks(token_limit):
            found = (find(offsets, numbers) for find in finders)
            counts = self._tally(len(offsets) - 1, [t * len(self) + c for t, c in found])
            yield self._weighted(counts) if self.idf else counts

    def _tally(self, texts: int, cells: list[Indices]) -> Counts:
        """Each (text, column) cell has one number, so one sort both orders and counts them."""
        first_cells = np.arange(texts + 1) * len(self)
        narrow = np.min_scalar_type(first_cells[-1] + len(self))  # 32 bits sort twice as fast as 64
        filled, times = np.unique(np.concatenate(cells).astype(narrow), return_counts=True)
        logs = np.log1p(np.arange(times.max(initial=0) + 1)).astype(np.float32)
        columns = (filled % len(self)).astype(np.min_scalar_type(len(self)))
        return Counts(filled.searchsorted(first_cells), columns, logs[times])

    def _weighted(self, counts: Counts) -> Counts:
        """Rare inputs weigh more, and a long ticket weighs no more than a short one."""
        values, texts = counts.values * self._weights[counts.columns], counts.rows
        lengths = np.sqrt(np.bincount(texts, values**2))
        return replace(
            counts, values=(values * WEIGHTED_LENGTH / lengths[texts]).astype(np.float32)
        )
