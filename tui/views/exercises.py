"""What the checks found in a student's code."""

from rich.console import Group
from rich.table import Table
from rich.text import Text

from ticketlab.core.exercises.catalogue import Report, Result
from ticketlab.core.settings import Settings
from ticketlab.core.training.student_code import StudentCode
from ticketlab.tui.views.formatting import count, plain


def state_word(result: Result) -> Text:
    if result.blocked:
        return Text("waits", "muted")
    if result.passed is None:
        return Text("left out", "muted")
    return Text("passes", "good") if result.passed else Text("fails", "bad")


def tally(report: Report) -> str:
    passed = f"{len(report.passed)} of {count(len(report.results), 'check')} passed"
    return f"{passed}, {len(report.failures)} failed" if report.failures else passed


def report_view(report: Report) -> Group:
    rows = Table.grid(padding=(0, 2))
    rows.add_column(no_wrap=True)
    rows.add_column(no_wrap=True)
    for result in report.results:
        why = Text(plain(result.why), "" if result.passed is False else "muted")
        rows.add_row(Text(result.check), state_word(result), why)
    return Group(rows, Text(f"\n{plain(report.code.name)}: {tally(report)}."))


def unused_settings_sentence(code: StudentCode, settings: Settings) -> str:
    """For settings that were changed in vain. Empty if there are none."""
    changed = settings.differences(Settings())
    flags = ", ".join(f"--{each.flag}" for each in changed if each.name in code.unused_settings)
    return flags and f"Not used: {flags}. With your own code, {plain(code.name)} decides that."


def printed_lines(text: str) -> list[str]:
    """Code or its output, with its spacing, but nothing that a terminal would obey."""
    rows = (row.rpartition("\r")[2] for row in text.replace("\r\n", "\n").rstrip().split("\n"))
    return [" ".join(map(plain, row.expandtabs(4).split(" "))) for row in rows]
