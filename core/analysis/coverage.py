"""Whether a set of tickets is large and varied enough for its figures to mean much."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ticketlab.core.storage.origin import Sizes
from ticketlab.core.tickets import Ticket

FEWEST_TO_JUDGE_BY = 50  # with fewer, a single ticket moves the accuracy by over two points


@dataclass(frozen=True)
class Coverage:
    tickets: int
    teams_missing: int = 0  # teams that have no ticket in the set

    @classmethod
    def of(cls, tickets: Collection[Ticket], teams: Sequence[str]) -> "Coverage":
        return cls(len(tickets), len(set(teams) - {ticket.team for ticket in tickets}))

    @classmethod
    def of_validation(cls, sizes: Sizes) -> "Coverage":
        return cls(sizes.valid, sizes.teams_not_in_valid)

    @property
    def too_few(self) -> bool:
        return self.tickets < FEWEST_TO_JUDGE_BY
