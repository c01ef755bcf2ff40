"""Taking texts a batch at a time, so that memory stays flat however many or long they are."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_CHARACTERS_AT_ONCE = 2**22  # the larger a batch, the more of its words are repeats
_ITEM_OVERHEAD = 100  # what even an empty text costs, in characters


def in_batches(items: Iterable[Item], length: Callable[[Item], int]) -> Iterator[list[Item]]:
    batch, room = [], _CHARACTERS_AT_ONCE
    for item in items:
        batch.append(item)
        room -= length(item) + _ITEM_OVERHEAD
        if room <= 0:
            yield batch
            batch, room = [], _CHARACTERS_AT_ONCE
    if batch:
        yield batch
