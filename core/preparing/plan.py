"""Getting a run ready: the one way from tickets and settings to a first epoch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ticketlab.core.inputs.corpus import Corpus, count_tickets
from ticketlab.core.preparing.choosing import choose
from ticketlab.core.settings import Settings, Step
from ticketlab.core.storage.origin import Sizes
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.system.limits import check_memory
from ticketlab.core.tickets import Copy, Dataset
from ticketlab.core.training.student_code import StudentCode

# A restart, or the next run of a comparison, counts nothing again.
_count_once = lru_cache(maxsize=2)(count_tickets)


@dataclass(frozen=True, eq=False)
class Plan:
    """A run that is known to be possible. Making one loads no torch, so a refusal is quick."""

    dataset: Dataset
    labelled: Dataset  # with the run's share of the training tickets, and its noise
    corpus: Corpus
    settings: Settings
    resumed: StoredRun | None = None
    code: StudentCode | None = None  # in place of the built-in router

    @property
    def sizes(self) -> Sizes:
        return Sizes.of(self.dataset, self.corpus, self.settings)


def make_plan(
    dataset: Dataset,
    settings: Settings,
    copies: Sequence[Copy] = (),
    resumed: StoredRun | None = None,
    progress: Callable[[str], object] = lambda _: None,
    code: StudentCode | None = None,
) -> Plan:
    """`copies`, or those of a resumed run, take the place of those that the settings make."""
    if resumed:
        # A run of a student's code can be shown without that code. `Run` refuses to train it.
        resumed.check_resumable(dataset, code or resumed.code)
        copies = resumed.copies()
    if settings.without_suspects:
        progress("seeking suspects")
    chosen = choose(dataset, settings, copies)
    progress("counting words")
    corpus = _count_once(
        chosen.tickets,
        chosen.planted,
        chosen.copies,
        dataset.valid,
        dataset.teams,
        dataset.token_limit,
        **settings.of_step(Step.COUNTING),
    )
    check_memory(corpus, settings)
    return Plan(dataset, chosen.labelled, corpus, settings, resumed, code)
