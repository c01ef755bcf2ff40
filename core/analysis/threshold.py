"""Choosing the probability below which a ticket goes to a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, count

from ticketlab.core.errors import LabError
from ticketlab.core.routing import TrainedRouter
from ticketlab.core.tickets import Ticket


@dataclass(frozen=True)
class ThresholdEffect:
    """Where labelled tickets end up under a threshold."""

    threshold: float
    to_person: int
    routed: int
    right: int  # of the routed ones

    @property
    def share_to_person(self) -> float:
        return self.to_person / (self.to_person + self.routed)

    @property
    def accuracy(self) -> float:
        """Of the routed ones. NaN if there are none."""
        return self.right / self.routed if self.routed else float("nan")


def effect_of_threshold(router: TrainedRouter, tickets: Sequence[Ticket]) -> ThresholdEffect:
    """Of the router's own one."""
    sure = _sure_answers(router, tickets, router.threshold)
    right = sum(is_right for _, is_right in sure)
    return ThresholdEffect(router.threshold, len(tickets) - len(sure), len(sure), right)


def choose_threshold(
    router: TrainedRouter, tickets: Sequence[Ticket], accuracy: float
) -> ThresholdEffect:
    """The one that sends the fewest to a person, while that share of the others is right."""
    answers = sorted(_sure_answers(router, tickets, 0), reverse=True)  # the surest first
    right = [0, *accumulate(is_right for _, is_right in answers)]  # among the first n
    probabilities = [probability for probability, _ in answers] + [0.0]
    # No threshold can part answers of the same probability.
    cuts = [n for n in range(1, len(answers) + 1) if probabilities[n - 1] > probabilities[n]]
    routed = max((n for n in cuts if right[n] / n >= accuracy), default=0)
    if not routed:
        most = max((right[n] / n for n in cuts), default=0)
        raise LabError(
            f"No threshold makes {accuracy:.1%} of the routed validation tickets right. "
            f"The most that one reaches is {most:.1%}."
        )
    threshold = 0.0
    if routed < len(answers):
        threshold = _short_number_between(probabilities[routed], probabilities[routed - 1])
    return ThresholdEffect(threshold, len(tickets) - routed, routed, right[routed])


def _sure_answers(
    router: TrainedRouter, tickets: Sequence[Ticket], threshold: float
) -> list[tuple[float, bool]]:
    """Each one's probability, and whether it is right."""
    answers = router.stream((ticket.text for ticket in tickets), threshold)
    return [
        (answer.probability, answer.team == ticket.team)
        for answer, ticket in zip(answers, tickets, strict=True)
        if not answer.unsure
    ]


def _short_number_between(low: float, high: float) -> float:
    rounded = (round((low + high) / 2, decimals) for decimals in count(2))
    return next(number for number in rounded if low < number <= high)
