"""Whether a swap would change the right team, judged by the training tickets' labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ticketlab.core.augment.rules import Swap, phrase_pattern
from ticketlab.core.inputs.tokens import is_word, tokenize
from ticketlab.core.tickets import Ticket

FEWEST_TICKETS = 5  # with a word, to say anything about it
RISKY_DISTANCE = 1 / 3  # between two products it is under a quarter
_RARE, _DEALS = 0.01, 999  # at most this share of harmless swaps is called risky


@dataclass(frozen=True)
class Evidence:
    swap: Swap
    old: Counter[str]  # the teams of the training tickets that hold the old words
    new: Counter[str]
    distance: float  # the share of one word's tickets that would need another team to match
    risky: bool

    @property
    def enough(self) -> bool:
        return min(self.old.total(), self.new.total()) >= FEWEST_TICKETS


def weigh(swap: Swap, train: Sequence[Ticket]) -> Evidence:
    """Risky if the two words' teams are far apart, and further than chance would put them."""
    old, new = (
        Counter(ticket.team for ticket in train if pattern.search(ticket.text))
        for pattern in map(phrase_pattern, (swap.old, swap.new))
    )
    if min(old.total(), new.total()) < FEWEST_TICKETS:
        return Evidence(swap, old, new, distance=0, risky=False)
    counts = _side_by_side(old, new)
    distance = float(_distance(counts[0], counts[1]))
    risky = distance >= RISKY_DISTANCE and _chance_of(distance, counts) <= _RARE
    return Evidence(swap, old, new, distance, risky)


def _chance_of(distance: float, counts: NDArray[np.int64]) -> float:
    """How often the same tickets, dealt to the two words at random, end up this far apart.

    Dealing matters. Drawn afresh, a team with one ticket could go to both words, which it cannot
    in truth. With many teams, chance would then seem to part the words less than it does.
    """
    both, first = counts.sum(0), counts[0].sum()
    dealt = np.random.default_rng(0).multivariate_hypergeometric(both, first, _DEALS)
    as_far = _distance(dealt, both - dealt) >= distance - 1e-9
    return (1 + int(as_far.sum())) / (1 + _DEALS)


def _side_by_side(one: Counter[str], other: Counter[str]) -> NDArray[np.int64]:
    return np.array([[teams[team] for team in one + other] for teams in (one, other)])


def _distance(one: NDArray[np.int64], other: NDArray[np.int64]) -> NDArray[np.float64]:
    """Total variation, between counts of teams in the last dimension."""
    shares = one / one.sum(-1, keepdims=True) - other / other.sum(-1, keepdims=True)
    return np.asarray(np.abs(shares).sum(-1) / 2)


def example_swaps(train: Sequence[Ticket]) -> list[Swap]:
    """Two swaps to think about, from any tickets: of two telling words, and of two neutral ones."""
    teams_with: dict[str, Counter[str]] = defaultdict(Counter)
    sample = train[:: 1 + len(train) // 20_000]
    for ticket in sample:
        for token in set(tokenize(ticket.text)):
            if is_word(token) and (len(token) > 3 or not token.isascii()):
                teams_with[token][ticket.team] += 1
    words = sorted(word for word, teams in teams_with.items() if teams.total() >= FEWEST_TICKETS)
    if {"kettle", "hammock", "parcel", "refund"} <= set(words):
        return [Swap("kettle", "hammock"), Swap("parcel", "refund")]
    if len(words) < 4:
        return []

    def top(word: str) -> tuple[str, float]:
        [(team, times)] = teams_with[word].most_common(1)
        return team, times / (teams_with[word].total() + 10)  # a rare word proves less

    telling = sorted(words, key=lambda word: -top(word)[1])
    rival = next((word for word in telling if top(word)[0] != top(telling[0])[0]), telling[1])
    frequent = sorted(set(words) - {telling[0], rival}, key=lambda w: (-teams_with[w].total(), w))
    alike = min(
        combinations(frequent[:20], 2),
        key=lambda pair: float(_distance(*_side_by_side(*map(teams_with.__getitem__, pair)))),
    )
    return [Swap(*alike), Swap(telling[0], rival)]
