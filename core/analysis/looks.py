"""Counting looks at a test set, also when some of its tickets have changed in between.

Each look is an empty file, named by the set's fingerprint, so two labs at once need no lock.
Beside them, one file for each set lists hashes of its texts.
"""

import hashlib
import json
import secrets
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ticketlab.core.storage.files import as_json, write_atomically
from ticketlab.core.storage.store import Store
from ticketlab.core.tickets import Ticket, fingerprint, gist

FORMAT = 1
SAME_SET_SHARE = 0.1  # unrelated sets share a few stock texts, and that is no look


@dataclass(frozen=True)
class Look:
    number: int  # 1 for the first
    seen: int  # tickets that an earlier look had too
    unplaced: int = 0  # looks by 0.1 at other sets, which may have had some of these tickets


def count_look(store: Store, tickets: Sequence[Ticket]) -> Look | None:
    """Record one more look. None if that cannot be written."""
    name, hashes = fingerprint(tickets), [_hash(ticket.text) for ticket in tickets]
    try:
        folder = store.side_folder("looks")
        if not _hashes_in(folder / f"{name}.json"):
            content = as_json({"format": FORMAT, "texts": sorted(set(hashes))})
            write_atomically(folder / f"{name}.json", content)
        (folder / f"{name}-{secrets.token_hex(4)}").touch(mode=0o600)
        earlier = Counter(file.name.partition("-")[0] for file in folder.glob("[!.]*-*"))
    except OSError:
        return None
    earlier[name] -= 1

    number, seen, unplaced = 1, set(), 0
    for other, looks in (+earlier).items():
        theirs = _hashes_in(folder / f"{other}.json")
        shared = {row for row, text in enumerate(hashes) if text in theirs}
        seen |= shared
        if len(shared) >= SAME_SET_SHARE * len(tickets):
            number += looks
        elif not theirs:
            unplaced += looks
    return Look(number, len(seen), unplaced)


def _hash(text: str) -> str:
    """Of the text alone: correcting a ticket's label does not make it unseen."""
    return hashlib.blake2b(gist(text).encode(errors="replace"), digest_size=8).hexdigest()


def _hashes_in(file: Path) -> set[str]:
    """Empty for a set that only 0.1 has looked at, which listed no texts."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return set(json.loads(file.read_bytes())["texts"])
    return set()
