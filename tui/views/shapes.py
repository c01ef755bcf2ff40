"""The few shapes that every view is made of."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.panel import Panel
from rich.segment import SegmentLines
from rich.text import Text


@dataclass(frozen=True)
class Fitted:
    """A view that depends on the width and height that it is given."""

    draw: Callable[[int, int], RenderableType]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        view = self.draw(options.max_width, options.height or console.height)
        yield from console.render(view, options)  # a plain `yield view` would drop the height


@dataclass(frozen=True)
class Stacked:
    """One view above another, which gets the rows that are left."""

    top: RenderableType
    bottom: RenderableType
    top_height: int | None = None  # None: as many as it needs

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        height = options.height or console.height
        top_height = None if self.top_height is None else max(1, self.top_height)
        rows = console.render_lines(self.top, options.update(height=top_height))[:height]
        if len(rows) < height:
            rows += console.render_lines(self.bottom, options.update(height=height - len(rows)))
        yield SegmentLines(rows, new_lines=True)


@dataclass(frozen=True)
class Beside:
    """Two views, with half of the width each."""

    left: RenderableType
    right: RenderableType

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        half = options.max_width // 2
        left = console.render_lines(self.left, options.update(width=half))
        right = console.render_lines(self.right, options.update(width=options.max_width - half))
        yield SegmentLines(map(list.__add__, left, right), new_lines=True)


def panel(
    title: str | Text,
    body: RenderableType,
    note: str | Text = "",
    padding: int = 1,
    note_left: bool = False,
) -> Panel:
    # Titles are markup to a Panel unless they are Text, and their base style hides their spans.
    return Panel(
        body,
        box.ROUNDED,
        title=Text.assemble(Text.assemble(title, style="default bold")),
        title_align="left",
        subtitle=Text.assemble(Text.assemble(note, style="muted")) or None,
        subtitle_align="left" if note_left else "right",
        border_style="faint",
        padding=(0, padding),
    )


def lines(*rows: str | Text) -> Text:
    """Rows that are cut short where they do not fit, never wrapped."""
    joined = Text("\n", no_wrap=True, overflow="ellipsis")
    return joined.join(Text(row) if isinstance(row, str) else row for row in rows)


def apart(left: str | Text, right: str | Text, width: int) -> Text:
    """One row, with these at its two ends. The left one gives way."""
    left, right = Text.assemble(left), Text.assemble(right)
    left.truncate(max(1, width - right.cell_len - 1), overflow="ellipsis", pad=True)
    return Text.assemble(left, " ", right, no_wrap=True)


def cell(content: str | Text, width: int, right: bool = False) -> Text:
    """Exactly `width` wide."""
    text = Text.assemble(content)
    text.truncate(max(1, width), overflow="ellipsis")
    text.align("right" if right else "left", max(1, width))
    return text


def bar(share: float, width: int, style: str) -> Text:
    filled = round(share * width) if 0 <= share <= 1 else 0
    return Text.assemble(("━" * filled, style), ("·" * (width - filled), "faint"))


def columns(heights: Sequence[float], rows: int = 1) -> list[str]:
    """A bar chart of heights from 0 to 1, top row first. Any height above 0 shows."""
    eighths = [math.ceil(height * 8 * rows) if 0 <= height <= 1 else 0 for height in heights]
    return [
        "".join(" ▁▂▃▄▅▆▇█"[max(0, min(8, n - 8 * row))] for n in eighths)
        for row in reversed(range(rows))
    ]


def key_hints(hints: Iterable[tuple[str, str]]) -> Text:
    return Text("  ").join(Text.assemble((key, "key"), " ", does) for key, does in hints)


def with_keys(sentence: str, style: str = "", keys: str = "key") -> Text:
    """Our own sentence, with each `key` in backticks shown as a key. Not for users' text."""
    parts = sentence.split("`")
    return Text.assemble(*((part, keys if n % 2 else style) for n, part in enumerate(parts)))


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[str | Text]],
    align: str,
    width: int | None = None,
    chosen: int | None = None,
    gap: int = 2,
) -> Text:
    """`align` has a letter for each column: l or r, or * for the one that takes up the slack.

    rich.table takes 20 ms over a screenful of rows, which is more than a frame.
    """
    everything = [[Text(name, "muted") for name in header], *rows] if header else list(rows)
    widths = [max(cell_len(str(row[n])) for row in everything) for n in range(len(align))]
    if width is not None and "*" in align:
        slack = width - sum(widths) - gap * (len(widths) - 1)
        widths[align.index("*")] = max(4, widths[align.index("*")] + slack)
    to_the_right = [letter == "r" for letter in align]
    drawn = [Text(" " * gap).join(map(cell, row, widths, to_the_right)) for row in everything]
    if chosen is not None and rows:
        drawn[chosen + bool(header)] = Text(drawn[chosen + bool(header)].plain, "chosen")
    return lines(*drawn)
