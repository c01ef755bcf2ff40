"""Team names, shortened so that they still differ."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from os.path import commonprefix

from rich.cells import cell_len, set_cell_size

from ticketlab.tui.views.formatting import plain

_WHOLE_WORDS = re.compile(r".*[\W_]", re.DOTALL)


def short_names(names: Iterable[str], width: int) -> Mapping[str, str]:
    """For each name, a safe text of at most `width` cells that no other name has.

    Give all the teams, not only those on the screen, so that a team keeps its short name.
    """
    return _short_names(tuple(dict.fromkeys(names)), max(1, width))


@lru_cache(maxsize=32)
def _short_names(names: tuple[str, ...], width: int) -> Mapping[str, str]:
    whole = [plain(name) for name in names]
    shortened = _shorten(set(whole), width, keep_the_start=False)
    return dict(zip(names, _numbered([shortened[name] for name in whole], width), strict=True))


def _shorten(names: set[str], width: int, keep_the_start: bool = True) -> dict[str, str]:
    """Leave out the words that all start with. Do so again for those that still look alike."""
    if all(cell_len(name) <= width for name in names):
        return {name: name for name in names}
    shared = _shared_start(names, width)
    start = set_cell_size(shared, width // 4 * keep_the_start).rstrip() + "…" if shared else ""
    short = {name: _cut(start + name.removeprefix(shared), width) for name in names}
    alike = defaultdict(set)
    for name in names:
        alike[short[name]].add(name)
    for group in alike.values():
        if 1 < len(group) < len(names):
            short |= _shorten(group, width)
    return short


def _shared_start(names: set[str], width: int) -> str:
    if len(names) < 2:
        return ""
    letters = commonprefix([name[:-1] for name in names])  # noqa: RUF071 - these are no paths
    words = found[0] if (found := _WHOLE_WORDS.match(letters)) else ""
    return words if cell_len(letters[len(words) :]) < width // 2 else letters


def _cut(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, width - 1).rstrip() + "…"


def _numbered(names: list[str], width: int) -> list[str]:
    """The last resort, where there is no room for what differs."""
    times = Counter(names)
    taken, numbered = set(names), []
    for number, name in enumerate(names, 1):
        if times[name] > 1:
            while name in taken:
                mark = f"#{number}"
                name = set_cell_size(name, max(0, width - len(mark))).rstrip() + mark
                number += len(names)
            taken.add(name)
        numbered.append(name)
    return numbered
