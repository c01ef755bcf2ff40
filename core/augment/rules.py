"""New training tickets from old ones. Each rule makes at most one copy of a ticket."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import regex

from ticketlab.core.errors import LabError
from ticketlab.core.settings import Settings
from ticketlab.core.tickets import Copy, Ticket


class Rule(Protocol):
    @property
    def name(self) -> str: ...

    def change(self, text: str, chance: random.Random) -> str: ...


class Numbers:
    """Other order numbers. Prices, years and small counts can matter, so they stay."""

    name = "numbers"
    _ORDER_NUMBER = regex.compile(r"(?<![\d\p{Sc}]|\d[.,])[0-9]{5,}(?![.,]?\d)")

    def change(self, text: str, chance: random.Random) -> str:
        others: dict[str, str] = {}  # a number that a ticket repeats stays one number

        def other(found: regex.Match[str]) -> str:
            digits = chance.choice("123456789") + "".join(
                chance.choices("0123456789", k=len(found[0]) - 1)
            )
            return others.setdefault(found[0], digits)

        return self._ORDER_NUMBER.sub(other, text)


class Typos:
    """One slip in one word: two letters change places, or one is lost or doubled."""

    name = "typos"
    _WORD = regex.compile(r"\p{L}{5,}")  # a slip in "not" or "no" could turn the meaning round

    def change(self, text: str, chance: random.Random) -> str:
        words = list(self._WORD.finditer(text))
        if not words:
            return text
        word = chance.choice(words)
        at = chance.randrange(word.start() + 1, word.end() - 1)
        this, following = text[at], text[at + 1]
        slip = chance.choice([following + this, following, this + this + following])
        return text[:at] + slip + text[at + 2 :]


@dataclass(frozen=True)
class Swap:
    """One word or phrase in place of another."""

    old: str
    new: str

    @property
    def name(self) -> str:
        return f"{self.old} → {self.new}"

    def change(self, text: str, chance: random.Random) -> str:
        def in_its_case(found: regex.Match[str]) -> str:
            if found[0].isupper() and len(found[0]) > 1:
                return self.new.upper()
            return self.new[0].upper() + self.new[1:] if found[0][0].isupper() else self.new

        return phrase_pattern(self.old).sub(in_its_case, text)


AUTOMATIC: dict[str, Rule] = {rule.name: rule for rule in (Numbers(), Typos())}


def phrase_pattern(phrase: str) -> regex.Pattern[str]:
    words = r"\s+".join(regex.escape(word) for word in phrase.split())
    return regex.compile(rf"(?<!\w){words}(?!\w)", regex.IGNORECASE)


def parse_swaps(text: str) -> list[Swap]:
    """`parcel > refund` swaps one way. In a list, `kettle, tent, lamp`, each becomes the next.

    Lines and semicolons part the entries, and `#` starts a comment.
    """
    swaps: list[Swap] = []
    for entry in regex.split(r"[;\r\n]", regex.sub(r"#.*", "", text)):
        sides = [
            [" ".join(phrase.split()) for phrase in regex.split(r"[,\t]", side) if phrase.strip()]
            for side in regex.split(r"-?>|→", entry.lower())
        ]
        match sides:
            case [[]]:
                pass
            case [[first, *others]] if others:
                swaps += map(Swap, [first, *others], [*others, first])
            case [olds, news] if olds and news:
                swaps += [Swap(old, new) for old in olds for new in news]
            case _:
                raise LabError(
                    f"{entry.strip()!r} is not a swap. Write “kettle > lamp”, or a list of "
                    "things of one kind: “kettle, lamp, tent”."
                )
    return [swap for swap in dict.fromkeys(swaps) if swap.old != swap.new]


def copies_by(rule: Rule, train: Iterable[Ticket], seed: int) -> list[tuple[Ticket, Copy]]:
    """Each training ticket that the rule changes, with its copy."""
    chance = random.Random(f"{seed} {rule.name}")
    changed = ((ticket, rule.change(ticket.text, chance)) for ticket in train)
    return [
        (ticket, Copy(ticket.id, text, ticket.team, rule.name))
        for ticket, text in changed
        if text != ticket.text
    ]


def automatic_copies(train: Sequence[Ticket], settings: Settings) -> list[Copy]:
    rules = [rule for name, rule in AUTOMATIC.items() if name in settings.augment.split(",")]
    return [copy for rule in rules for _, copy in copies_by(rule, train, settings.seed)]
