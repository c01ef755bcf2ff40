"""What `?` shows: the open view first, and then what holds everywhere."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ticketlab.tui.views.glossary import GLOSSARY
from ticketlab.tui.views.shapes import with_keys

_KEYS_EVERYWHERE = [
    ("space", "Train one more epoch"),
    ("p  + -", "Play or pause; faster, slower"),
    ("← → home end b", "Review an earlier epoch, the first, the last, the best"),
    ("c", "Carry on past the stop"),
    ("m  a  t", "Train or eval mode; ask again; type your own ticket"),
    ("s  r  o", "Settings and presets; restart; open a saved run"),
    ("d", "What is in the tickets"),
    ("1 2 3 …", "The tabs"),
    ("q", "Quit. Every epoch that you have seen is saved"),
]


@dataclass(frozen=True)
class Help:
    """One view's own explanation."""

    title: str
    about: str  # what it shows, and what to look for; `keys` in backticks
    keys: Sequence[tuple[str, str]] = ()
    terms: Sequence[str] = ()  # of the glossary


def help_view(help: Help) -> RenderableType:
    own = {term: GLOSSARY[term] for term in help.terms}
    others = sorted(GLOSSARY.keys() - own.keys(), key=str.lower)
    return Group(
        with_keys(help.about),
        *_section("Keys here", help.keys, "key"),
        *_section("Words here", own.items(), "title"),
        *_section("Keys on every tab", _KEYS_EVERYWHERE, "key"),
        *_section("The lab's other words", [(term, GLOSSARY[term]) for term in others], "title"),
    )


def _section(heading: str, entries: Iterable[tuple[str, str]], style: str) -> list[RenderableType]:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(width=14)
    for name, meaning in entries:
        grid.add_row(Text(name, style), with_keys(meaning))
    return ["", Text(heading, "muted"), grid] if grid.rows else []
