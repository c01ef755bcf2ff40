"""Setting tickets aside for validation and test."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence

from ticketlab.core.tickets import Ticket, gist

FEWEST_TO_SPLIT = 10  # a team with fewer tickets stays in training


def set_aside_tenths(tickets: Sequence[Ticket], tenths: int) -> list[tuple[Ticket, ...]]:
    """The tickets left for training, then each tenth, all in their first order.

    Every team gives its share, and duplicate texts go together. A hash of the text decides,
    so no seed and no order of the rows changes who goes where.
    """
    duplicates: dict[bytes, list[int]] = defaultdict(list)
    for row, ticket in enumerate(tickets):
        duplicates[hashlib.blake2b(gist(ticket.text).encode(), digest_size=12).digest()].append(row)

    sizes = Counter(ticket.team for ticket in tickets)
    share = {team: round(size / 10) * (size >= FEWEST_TO_SPLIT) for team, size in sizes.items()}
    rooms = [share.copy() for _ in range(tenths)]
    part_of = [0] * len(tickets)
    for _, rows in sorted(duplicates.items()):
        teams = [tickets[row].team for row in rows]
        for part, room in enumerate(rooms, 1):
            if all(room[team] >= teams.count(team) for team in set(teams)):
                for row, team in zip(rows, teams, strict=True):
                    part_of[row] = part
                    room[team] -= 1
                break
    return [
        tuple(ticket for ticket, its in zip(tickets, part_of, strict=True) if its == part)
        for part in range(tenths + 1)
    ]
