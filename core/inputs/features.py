"""The three kinds of input: words, pairs of neighbours, and pieces of words.

A vocabulary holds all kinds by name. No token has a space in it, so a space tells them apart:
`refund` is a word, `my refund` a pair, and ` <ref` a piece, with `<` and `>` for a word's ends.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np

from ticketlab.core.inputs.counts import Indices, gather, rows_of
from ticketlab.core.inputs.tokenized import Tokenized, numbered, numbering
from ticketlab.core.inputs.tokens import is_word

UNKNOWN = 1  # the column of all words that are not in the vocabulary
_PIECE_LENGTHS = 3, 4
_LONGEST_WORD = 40  # letters. Anything longer is a code or a key, and gets no pieces.
_MOST_CHARACTERS_FOR_PIECES = 20_000_000  # each makes about one input, and the baseline copies it

# From a block of texts (offsets, token numbers) to its inputs: each one's text, and its column.
Finder = Callable[[Indices, Indices], tuple[Indices, Indices]]


def pieces_of(token: str) -> list[str]:
    if not is_word(token) or len(token) > _LONGEST_WORD:
        return []
    marked = f"<{token}>"
    return [f" {marked[at : at + n]}" for n in _PIECE_LENGTHS for at in range(len(marked) - n + 1)]


def richest_inputs(texts: Iterable[str]) -> str:
    """All kinds, unless there is so much text that its pieces would fill the memory."""
    fits = sum(map(len, texts)) <= _MOST_CHARACTERS_FOR_PIECES
    return "words,pairs,pieces" if fits else "words,pairs"


def is_piece(name: str) -> bool:
    return name.startswith(" ")


def seen_twice(kind: str, texts: Tokenized, most: int) -> tuple[list[tuple[int, str]], int]:
    """(times, name) of at least the `most` most frequent inputs seen twice, and how many are."""
    times = np.bincount(texts.numbers, minlength=len(texts.tokens))
    tokens, width = texts.tokens, len(texts.tokens)
    name: Callable[[int], str] = tokens.__getitem__
    if kind == "pieces":
        pieces = numbering()
        offsets, numbers = numbered(map(pieces_of, tokens), pieces)
        times = np.bincount(numbers, times.repeat(np.diff(offsets))).astype(np.int64)
        name = list(pieces).__getitem__
    elif kind == "pairs":
        every = np.concatenate(list(_pair_keys(texts, frequent=times >= 2)))
        keys, times = np.unique(every, return_counts=True)

        def name(place: int) -> str:
            return " ".join(tokens[token] for token in divmod(int(keys[place]), width))

    twice = int((times >= 2).sum())
    fewest = 2 if twice <= most else np.partition(times, -most)[-most]
    return [(int(times[n]), name(n)) for n in np.flatnonzero(times >= fewest).tolist()], twice


def _pair_keys(texts: Tokenized, frequent: np.typing.NDArray[np.bool_]) -> Iterator[Indices]:
    for offsets, numbers in texts.blocks():
        _, first, second = _neighbours(offsets, numbers)
        yield (first * len(texts.tokens) + second)[frequent[first] & frequent[second]]


def _neighbours(offsets: Indices, numbers: Indices) -> tuple[Indices, Indices, Indices]:
    """For each two tokens that follow each other in one text: the text, the first, the second."""
    texts = rows_of(offsets)
    together = texts[:-1] == texts[1:]
    return texts[1:][together], numbers[:-1][together], numbers[1:][together]


class Words:
    def __init__(self, columns: Mapping[str, int]) -> None:
        self._columns = columns

    def finder(self, tokens: Sequence[str]) -> Finder:
        column_of = np.array([self._columns.get(token, UNKNOWN) for token in tokens], np.int64)
        return lambda offsets, numbers: (rows_of(offsets), column_of[numbers])


class Pairs:
    """A pair is looked up as one number, made of its two tokens' numbers."""

    def __init__(self, columns: Mapping[str, int]) -> None:
        pairs = {name: column for name, column in columns.items() if name.find(" ") > 0}
        self._number_of = numbering()
        _, halves = numbered((name.split(" ", 1) for name in pairs), self._number_of)
        self._width = len(self._number_of) + 1  # the last number stands for any other token
        keys = np.append(halves[::2] * self._width + halves[1::2], self._width**2)
        order = keys.argsort()
        self._keys, self._columns = keys[order], np.array([*pairs.values(), 0], np.int64)[order]

    def finder(self, tokens: Sequence[str]) -> Finder:
        ours = np.array([self._number_of.get(t, self._width - 1) for t in tokens], np.int64)

        def find(offsets: Indices, numbers: Indices) -> tuple[Indices, Indices]:
            texts, first, second = _neighbours(offsets, ours[numbers])
            keys = first * self._width + second
            places = self._keys.searchsorted(keys)
            known = self._keys[places] == keys
            return texts[known], self._columns[places[known]]

        return find


class Pieces(Words):
    def finder(self, tokens: Sequence[str]) -> Finder:
        known = ([p for p in pieces_of(token) if p in self._columns] for token in tokens)
        starts, columns = numbered(known, self._columns)

        def find(offsets: Indices, numbers: Indices) -> tuple[Indices, Indices]:
            piece_offsets, entries = gather(starts, numbers)
            return rows_of(piece_offsets[offsets]), columns[entries]

        return find


KINDS: dict[str, type[Words | Pairs]] = {"words": Words, "pairs": Pairs, "pieces": Pieces}
