"""`make screenshot`: the README's picture, from a real run on the bundled tickets."""

import asyncio
import io
import os
import re
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.segment import Segment, SegmentLines
from rich.terminal_theme import SVG_EXPORT_THEME

from support.pilot import open_lab
from ticketlab.core.settings import Settings

WIDTH, HEIGHT = 100, 28


def in_pieces(row):
    """Each word and braille cell gets its own place, so that the reader's font cannot shift it."""
    for text, style, _ in row:
        for piece in re.findall(r" +|[!-~]+|─+|.", text):
            yield Segment(piece, style)


async def main(path):
    async with open_lab(settings=Settings(), size=(WIDTH, HEIGHT)) as student:
        await student.train_to_the_stop()
        await student.press("m")
        await student.settle()
        rows = [list(in_pieces(strip)) for strip in student.app.screen._compositor.render_strips()]
    console = Console(width=WIDTH, record=True, file=io.StringIO())
    console.print(SegmentLines(rows, new_lines=True))
    picture = console.export_svg(title="ticketlab", theme=SVG_EXPORT_THEME, unique_id="lab")
    Path(path).write_text(re.sub(r"@font-face \{.*?\}\s*", "", picture, flags=re.DOTALL))


with tempfile.TemporaryDirectory() as saved:
    os.environ["TICKETLAB_SAVED"] = saved
    asyncio.run(main(sys.argv[1]))
