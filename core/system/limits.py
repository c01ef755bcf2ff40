"""Limits on threads and memory."""

import ctypes
import os
from typing import TYPE_CHECKING

from ticketlab.core.errors import LabError
from ticketlab.core.settings import Settings

if TYPE_CHECKING:
    from ticketlab.core.inputs.corpus import Corpus

MEMORY_VARIABLE = "TICKETLAB_MEMORY_GB"
DEFAULT_MEMORY_GB = 2
DEFAULT_THREADS = min(2, os.cpu_count() or 1)
_M_ARENA_MAX = -8  # from glibc's malloc.h


def share_one_heap() -> None:
    """For the lab, before it starts threads.

    glibc gives each thread a heap, whose freed memory no other can use: 50 MB for each student.
    With one heap, runs side by side are a tenth slower, so the subcommands do without it.
    """
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def give_back_free_memory() -> None:
    """Call it after a large job. glibc would keep what the job freed, and others need it."""
    if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        malloc_trim(0)


def memory_needed(corpus: "Corpus", settings: Settings) -> float:
    """In gigabytes."""
    # The weights, AdamW's two averages, the kept copy, the next one, and two to write its file.
    copies = (7 + settings.averaging) * corpus.parameters(settings.hidden)
    tickets = min(max(settings.batch_size, 1024), len(corpus.train))
    activations = 8 * tickets * (settings.hidden + len(corpus.teams))
    return 4 * (copies + activations) / 1e9


def check_memory(corpus: "Corpus", settings: Settings) -> None:
    """Refuse a router that would take more than a fair share of the machine."""
    needed, limit = memory_needed(corpus, settings), memory_limit()
    if needed > limit:
        raise LabError(
            f"A router with {settings.hidden:,} hidden neurons and {len(corpus.vocabulary):,} "
            f"columns needs about {needed:,.1f} GB, and the limit is {limit:g} GB.\n"
            f"Lower --hidden or --max-vocabulary, or set {MEMORY_VARIABLE} to lift the limit."
        )


def memory_limit() -> float:
    """In gigabytes."""
    given = os.environ.get(MEMORY_VARIABLE) or DEFAULT_MEMORY_GB
    try:
        return float(given)
    except ValueError:
        raise LabError(f"{MEMORY_VARIABLE} must be a number of gigabytes, not {given!r}.") from None
