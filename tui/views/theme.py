"""Colours by meaning."""

from typing import Any

from rich.console import Console
from rich.theme import Theme

# Mid-tones of the 256-colour palette on the terminal's own background: they read on dark and
# light, and each falls back to a readable one of the 16.
STYLES = {
    "train": "color(32)",
    "valid": "color(172)",
    "good": "color(34)",
    "bad": "color(167)",
    "other": "color(134)",
    "another": "color(37)",
    "muted": "color(244)",
    "faint": "color(240)",
    "key": "bold color(32)",
    "title": "bold",
    "chosen": "reverse",
    "banner": "bold reverse color(124) on color(231)",
}
SERIES_STYLES = ("valid", "train", "good", "other", "bad", "another")


def make_console(**options: Any) -> Console:
    """One that takes every string as it is: a ticket may well hold `[/b]` or `:smile:`."""
    return Console(theme=Theme(STYLES), markup=False, emoji=False, highlight=False, **options)
