"""The colours. Each has one meaning on every tab, and none carries its meaning alone."""

from functools import lru_cache
from typing import Any

from rich.console import Console
from rich.style import Style
from rich.theme import Theme

# Mid-tones of the 256-colour palette on the terminal's own background, which read on dark and
# on light.
STYLES = {
    "train": "color(32)",  # training: its tickets, its loss, and what train mode does
    "valid": "color(172)",  # the validation tickets
    "good": "color(34)",  # right, and the best
    "bad": "color(167)",  # wrong, and errors
    "key": "bold color(30)",
    "run1": "color(134)",  # the runs of a comparison
    "run2": "color(142)",
    "run3": "color(169)",
    "run4": "color(103)",
    "run5": "color(137)",
    "run6": "color(66)",
    "keyword": "color(134)",  # of Python, in a listing
    "plain": "default",
    "title": "bold",  # also all that stands out and is no error: a stop, a caution
    "muted": "color(244)",
    "faint": "color(240)",
    "chosen": "reverse",
    "banner": "reverse color(60) on color(231)",  # reversed, so that it shows without colour too
    "alarm": "bold reverse color(124) on color(231)",
}
RUN_STYLES = tuple(name for name in STYLES if name.startswith("run"))

# Of 16 colours, cyan and yellow are lost on white, and each grey on one of the backgrounds.
# What is not listed here has the terminal's own ink.
_IN_16_COLOURS = {
    Style.parse(STYLES[name]).color: Style.parse(style)
    for name, style in {
        "train": "bright_blue",
        "valid": "magenta",
        "good": "green",
        "bad": "red",
        "alarm": "red",
        "muted": "dim",
        "faint": "dim",
    }.items()
}


@lru_cache(maxsize=256)
def in_16_colours(style: Style) -> Style:
    return style.without_color + _IN_16_COLOURS.get(style.color)


def make_console(**options: Any) -> Console:
    """One that takes every string as it is: a ticket may well hold `[/b]` or `:smile:`."""
    console = Console(theme=Theme(STYLES), markup=False, emoji=False, highlight=False, **options)
    if console.color_system == "standard":
        console.push_theme(Theme({n: in_16_colours(Style.parse(s)) for n, s in STYLES.items()}))
    return console
