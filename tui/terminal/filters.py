"""Last touches to every line, for terminals that can show less."""

from functools import lru_cache

from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter

from ticketlab.tui.terminal.ascii import to_ascii

_GREYS = 7, 8  # of the 16 colours


class Ascii(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(segment.text), segment.style) for segment in segments]


class DimGreys(LineFilter):
    """For 16 colours, where one grey is lost on a light background and the other on a dark one."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and _dim_if_grey(style)) for text, style, _ in segments]


@lru_cache(maxsize=256)
def _dim_if_grey(style: Style) -> Style:
    if style.color and style.color.downgrade(ColorSystem.STANDARD).number in _GREYS:
        return style + Style(color="default", dim=True)
    return style
