"""A rule's copies, and which of them a person has let through."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from ticketlab.core.augment.risk import Evidence, example_swaps, weigh
from ticketlab.core.augment.rules import AUTOMATIC, Rule, Swap, copies_by, parse_swaps
from ticketlab.core.errors import LabError
from ticketlab.core.reading.places import locate
from ticketlab.core.reading.text import open_text
from ticketlab.core.tickets import Copy, Dataset, Ticket

MOST_SWAPS = 500


@dataclass
class Approval:
    rule: Rule
    pairs: list[tuple[Ticket, Copy]]
    evidence: Evidence | None  # for a swap
    _whole: bool | None = None
    _single: dict[int, bool] = field(default_factory=dict)

    @classmethod
    def of(cls, rule: Rule, train: Sequence[Ticket], seed: int) -> "Approval":
        evidence = weigh(rule, train) if isinstance(rule, Swap) else None
        return cls(rule, copies_by(rule, train, seed), evidence)

    @property
    def held(self) -> bool:
        """A swap that is risky, or that the tickets cannot vouch for, waits for a person."""
        return self.evidence is not None and (self.evidence.risky or not self.evidence.enough)

    def verdict(self, number: int) -> bool | None:
        """Whether that copy is used. None while it waits for a person."""
        by_default = None if self.held else True
        return self._single.get(number, by_default if self._whole is None else self._whole)

    def decide(self, number: int, accept: bool) -> None:
        self._single[number] = accept

    def decide_all(self, accept: bool) -> None:
        self._whole, self._single = accept, {}

    @property
    def accepted_count(self) -> int:
        undecided = len(self.pairs) - len(self._single)
        return sum(self._single.values()) + (undecided if self.verdict(-1) else 0)

    def accepted(self) -> list[Copy]:
        return [copy for number, (_, copy) in enumerate(self.pairs) if self.verdict(number)]


def read_swaps(path: Path) -> list[Swap]:
    with open_text(path) as file:
        swaps = parse_swaps(file.read(1000 * MOST_SWAPS))
    if not 0 < len(swaps) <= MOST_SWAPS:
        raise LabError(f"{path.name} must hold 1 to {MOST_SWAPS} swaps, and has {len(swaps):,}.")
    return swaps


def own_swaps(dataset: Dataset) -> list[Swap]:
    """Those in a swaps.txt beside the tickets, if there is one."""
    path = locate(dataset.source.place) / "swaps.txt"
    return read_swaps(path) if path.is_file() else []


def first_approvals(dataset: Dataset, seed: int, in_use: Sequence[Copy] = ()) -> list[Approval]:
    """The usual rules. Given a run's copies, also theirs, with exactly those copies accepted."""
    used = (
        parse_swaps(name) for name in dict.fromkeys(copy.rule for copy in in_use) if "→" in name
    )
    own, examples = own_swaps(dataset), example_swaps(dataset.train)
    rules: list[Rule] = [*AUTOMATIC.values(), *dict.fromkeys(chain(examples, own, *used))]
    approvals = [Approval.of(rule, dataset.train, seed) for rule in rules]
    for approval in approvals:
        if approval.rule in set(examples) - set(own) and not approval.held:
            approval.decide_all(False)  # there to think about: nobody asked for its copies
    if accepted := set(in_use):
        for approval in approvals:
            approval.decide_all(False)
            for number, (_, copy) in enumerate(approval.pairs):
                if copy in accepted:
                    approval.decide(number, True)
    return approvals
