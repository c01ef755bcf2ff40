"""From what a label cell holds to a team."""

import ast
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from ticketlab.core.errors import LabError
from ticketlab.core.tickets import Ticket, gist

MOST_TEAMS = 1000
LESSON_TEAMS = ("delivery", "returns", "payment", "warranty", "account")

# A list as JSON, Python or numpy writes it, which is also how it gets into a CSV file.
_ITEM = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|-?\d++(?:\.\d++)?|None|null)"""
_LIST = re.compile(rf"\[\s*+(?:{_ITEM}[\s,]*+)*+\]")


@lru_cache(maxsize=4 * MOST_TEAMS)
def labels_in(cell: str) -> tuple[str, ...]:
    """None, one or several. `1.0` is `1`: a column of numbers with a gap is saved like that."""
    items = map(_unquoted, re.findall(_ITEM, cell)) if _LIST.fullmatch(cell) else [cell]
    labels = (re.sub(r"\A(-?\d+)\.0+\Z", r"\1", item.strip()) for item in items)
    return tuple(dict.fromkeys(filter(None, labels)))


def _unquoted(item: str) -> str:
    if item[0] not in "\"'":
        return "" if item in ("None", "null") else item
    try:
        with warnings.catch_warnings(action="ignore"):  # of a backslash that escapes nothing
            text: str = ast.literal_eval(item)
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON's pairs
    except (SyntaxError, ValueError):
        return item[1:-1]


def team_key(label: str) -> str:
    """Equal for two spellings of one team."""
    return gist(unicodedata.normalize("NFKC", label).casefold()).removesuffix(".")


def name_teams(train: Sequence[Ticket], file_name: str) -> dict[str, str]:
    """Each team's most frequent spelling by its key, in the teams' order."""
    spellings: dict[str, str] = {}
    for label, _ in Counter(ticket.team for ticket in train).most_common():
        spellings.setdefault(team_key(label), unicodedata.normalize("NFC", label))
    if len(spellings) == 1:
        raise LabError(
            f"Every ticket in {file_name} has the team {train[0].team[:40]!r}, and a router needs "
            "two or more. Is --label-column right?"
        )
    if len(spellings) > MOST_TEAMS:
        raise LabError(
            f"{file_name} has {len(spellings):,} different labels, and the limit is "
            f"{MOST_TEAMS:,} teams. That usually means the wrong column: set --label-column."
        )
    if spellings.keys() == set(LESSON_TEAMS):
        return {team: spellings[team] for team in LESSON_TEAMS}
    return dict(sorted(spellings.items(), key=lambda team: team[1]))


def last_label_is_cut(tickets: Sequence[Ticket]) -> bool:
    """Whether it is only the start of another label, and no other ticket has it."""
    last, others = team_key(tickets[-1].team), {ticket.team for ticket in tickets[:-1]}
    keys = set(map(team_key, others))
    return not last.isdigit() and last not in keys and any(key.startswith(last) for key in keys)
