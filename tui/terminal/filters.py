"""Last touches to every line, for terminals that can show less."""

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from ticketlab.tui.terminal.ascii import to_ascii
from ticketlab.tui.views.theme import in_16_colours


class Ascii(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(segment.text), segment.style) for segment in segments]


class SixteenColours(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and in_16_colours(style)) for text, style, _ in segments]
