"""Python with its syntax marked, and a window on a student's file."""

from collections.abc import Sequence
from functools import lru_cache

from rich.panel import Panel
from rich.style import Style
from rich.syntax import ANSISyntaxTheme, Syntax
from rich.text import Text

from ticketlab.core.training.student_code import StudentCode
from ticketlab.tui.views.exercises import printed_lines
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.shapes import lines, panel
from ticketlab.tui.views.theme import STYLES

_SYNTAX = ANSISyntaxTheme(
    {
        ("Keyword",): Style.parse(STYLES["keyword"]),
        ("Operator", "Word"): Style.parse(STYLES["keyword"]),
        ("Name", "Function"): Style(bold=True),
        ("Name", "Class"): Style(bold=True),
        ("Comment",): Style.parse(STYLES["muted"]),
        ("Literal", "String"): Style.parse(STYLES["muted"]),
    }
)


@lru_cache(maxsize=4)
def highlighted(source: str) -> list[Text]:
    text = Syntax("", "python", theme=_SYNTAX).highlight("\n".join(printed_lines(source)))
    text.highlight_regex(r"# TODO.*", "default bold")
    return list(text.split("\n"))


def first_line_shown(code: StudentCode, part: Sequence[int], focus: int, height: int) -> int:
    """So that the focus is on the screen, and as much of the part as fits."""
    start, end = (part[0], part[-1]) if part and part[0] <= focus <= part[-1] else (focus, focus)
    spare = height - (end - start + 1)
    first = start - spare // 2 if spare >= 0 else max(start, min(focus - 2, end - height + 1))
    return max(1, min(first, len(highlighted(code.source)) - height + 1))


def file_panel(
    code: StudentCode, part: Sequence[int], focus: int, first: int, height: int, note: Text
) -> Panel:
    """The lines of the part stand out. The editor opens at the focus."""
    rows, digits = [], len(str(first + height))
    for number, line in enumerate(highlighted(code.source)[first - 1 :][:height], first):
        own = not part or number in part or number == focus
        margin = Text.assemble(
            ("▸" if number == focus else " ", "key"),
            (f"{number:>{digits}}", "muted" if own else "faint"),
            ("│" if own else " ", "muted"),
        )
        rows.append(margin + (line if own else Text(line.plain, "faint")))
    return panel(plain(code.name, 40), lines(*rows), note, padding=0)
