"""Many texts as token numbers, so that the slow work on strings is done only once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

import numpy as np

from ticketlab.core.inputs.batching import in_batches
from ticketlab.core.inputs.counts import Indices, gather, offsets_of, runs
from ticketlab.core.inputs.tokens import chunks, tokens_of

_TEXTS_AT_ONCE = 1024


class Tokenized:
    """Texts with each token replaced by its place in `tokens`."""

    def __init__(self, texts: Iterable[str]) -> None:
        numbers = numbering()
        parts, lengths = [np.zeros(0, np.intc)], [np.zeros(0, np.int64)]
        for batch in in_batches(texts, len):
            # Most chunks come many times, so the slow pattern sees only the different ones.
            seen = numbering()
            chunk_starts, text_chunks = numbered(map(chunks, batch), seen)
            token_starts, chunk_tokens = numbered(map(tokens_of, seen), numbers)
            offsets, entries = gather(token_starts, text_chunks)
            parts.append(chunk_tokens[entries].astype(np.intc))
            lengths.append(np.diff(offsets[chunk_starts]))
        self.tokens = list(numbers)
        self.numbers = np.concatenate(parts)  # every text's tokens, end to end
        self.offsets = offsets_of(np.concatenate(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def blocks(self, token_limit: int | None = None) -> Iterator[tuple[Indices, Indices]]:
        """Some texts at a time: their offsets, and their first tokens' numbers end to end."""
        for start in range(0, len(self) or 1, _TEXTS_AT_ONCE):
            offsets = self.offsets[start : start + _TEXTS_AT_ONCE + 1]
            if token_limit is None:
                numbers = self.numbers[offsets[0] : offsets[-1]]
                yield offsets - offsets[0], numbers.astype(np.int64)
            else:
                lengths = np.diff(offsets).clip(max=token_limit)
                numbers = self.numbers[runs(offsets[:-1], lengths)]
                yield offsets_of(lengths), numbers.astype(np.int64)


def numbering() -> dict[str, int]:
    """Gives each new key the next number."""
    return defaultdict(count().__next__)


def numbered(rows: Iterable[list[str]], numbers: Mapping[str, int]) -> tuple[Indices, Indices]:
    """The rows' offsets, and their words' numbers end to end."""
    flat: list[int] = []
    offsets = [0]
    for row in rows:
        flat += map(numbers.__getitem__, row)
        offsets.append(len(flat))
    return np.array(offsets, dtype=np.int64), np.fromiter(flat, np.int64, len(flat))
