"""The usual names of columns. Each role has ranks, and a name of an earlier rank wins."""

import re
from itertools import product

from ticketlab.core.tickets import normalise

Ranks = tuple[frozenset[str], ...]

_ABOUT = ("ticket", "issue", "case", "incident", "request", "complaint", "support")
_FROM = ("customer", "consumer", "user", "email", "consumer complaint")  # but "user group" is none


def _ranks(own: str, plain: str, vaguer: str, prefixes: tuple[str, ...]) -> Ranks:
    owns, plains, vaguers = (frozenset(names.split(", ")) - {""} for names in (own, plain, vaguer))
    prefixed = {" ".join(pair) for pair in product(prefixes, owns | plains | vaguers)}
    return owns, plains, (vaguers | prefixed) - plains


BODIES = _ranks(
    "text",
    "description, body, message",
    "details, detail, content, comment, comments, document, narrative, sentence, utterance",
    _ABOUT + _FROM,
)
SUBJECTS = _ranks("", "subject, summary, title, short description", "", (*_ABOUT, "email"))
LABELS = _ranks(
    "team",
    "label, category, group, queue, intent, issue type, assignment group",
    "topic, topic group, class, department, type, labels",
    _ABOUT,
)
IDS = (frozenset({"id", "ticket id"}),)
PLAIN = 2  # the ranks before this one leave no doubt, and were all that format 1 knew


def plain_name(name: str) -> str:
    """`Assignment_Group ` and `assignment group` are one name."""
    return " ".join(re.split(r"[\s_-]+", normalise(name))).strip(" \ufeff")


def known_name(name: str) -> str:
    """Also `TicketType` and `ticket type` are one."""
    return plain_name(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)) if len(name) < 200 else ""


def has_name(cell: str, *roles: Ranks) -> bool:
    return any(rank_of(cell, role) is not None for role in roles)


def rank_of(cell: str, role: Ranks) -> int | None:
    if len(cell) >= 200:
        return None
    plain, split = plain_name(cell), known_name(cell)
    for rank, names in enumerate(role):
        if plain in names or (rank == PLAIN and any(split in each for each in role)):
            return rank
    return None
