"""Stored runs: the list, and the report to hand in."""

import shlex
from collections.abc import Sequence
from io import StringIO

from rich.console import RenderableType
from rich.text import Text

from ticketlab.core.settings import SETTINGS, Settings
from ticketlab.core.storage.stored import StoredRun, Unreadable
from ticketlab.core.training.history import History
from ticketlab.core.variants import Variant
from ticketlab.tui.views.curves import chart_panel
from ticketlab.tui.views.formatting import NOTHING, number, percent, plain, setting_words, size
from ticketlab.tui.views.sentences import ENDING_WORDS, ending_sentence
from ticketlab.tui.views.shapes import table
from ticketlab.tui.views.theme import make_console


def state_word(history: History) -> str:
    return ENDING_WORDS.get(history.ending, "unfinished")


def runs_table(
    runs: Sequence[StoredRun | Unreadable], width: int | None = None, chosen: int | None = None
) -> Text:
    header = ["run", "used", "state", "best", "size", "tickets and settings"]
    rows = [_row(run) for run in runs]
    if width and width < 90:  # the list is in order of use, so the time is what can go
        return table(
            [header[0], *header[2:]], [[r[0], *r[2:]] for r in rows], "llrr*", width, chosen
        )
    return table(header, rows, "lllrr*", width, chosen)


def _row(run: StoredRun | Unreadable) -> list[str | Text]:
    if isinstance(run, Unreadable):
        state, _, cause = run.state.partition(": ")
        word = Text("damaged" if state == "damaged" else "newer version", "bad")
        return [plain(run.folder.name, 24), "", word, "", "", cause]
    best = run.history.best
    changed = run.settings.differences(Settings())
    about = [plain(run.origin.source.name, 24)]
    about += [setting_words(setting.name, value) for setting, value in changed.items()]
    return [
        plain(run.id, 24),
        f"{run.used:%Y-%m-%d %H:%M}",
        f"{state_word(run.history)} {len(run.history)}/{run.settings.epochs}",
        number(best.valid_loss) if best else NOTHING,
        size(run.bytes_on_disk),
        " · ".join(about),
    ]


def repeat_command(run: StoredRun) -> str:
    source, settings = run.origin.source, run.settings
    if run.history.carried_on:  # the same epochs come of never stopping
        settings = settings.changed({"patience": 0})
    words = ["ticketlab", "train", *source.flags()]
    for setting, value in settings.differences(Settings()).items():
        words += [f"--{setting.flag}", setting.show(value)]
    if Variant(run.settings, run.copies()).copies:  # approved copies exist only in the run
        words = ["ticketlab", "train", "--resume", run.id]
    return plain(shlex.join(words))


def markdown_text(text: str) -> str:
    """A user's text, so that Markdown shows it as it is."""
    return "".join(f"\\{c}" if c in "\\`*_[]<>|#&!~" else c for c in plain(text))


def as_plain_text(view: RenderableType, width: int, height: int | None = None) -> str:
    console = make_console(file=StringIO(), color_system=None, legacy_windows=False)
    rows = console.render_lines(view, console.options.update(width=width, height=height))
    return "\n".join("".join(segment.text for segment in row).rstrip() for row in rows)


def report(run: StoredRun) -> str:
    history, sizes = run.history, run.origin.sizes
    figures = [
        f"| {name} | {r.epoch} | {number(r.train_loss)} | {number(r.valid_loss)} | "
        f"{number(r.gap, sign='+')} | {percent(r.valid_acc)} | {r.wrong} | "
        f"{number(r.sure_when_wrong, 2)} | {number(r.worst_loss, 2)} |"
        for name, r in (("best", history.best), ("last", history.last))
        if r
    ]
    versions = ", ".join(f"{name} {version}" for name, version in run.origin.versions.items())
    return "\n".join(
        [
            f"# ticketlab run {markdown_text(run.id)}\n",
            f"{ending_sentence(history)}\n",
            f"Tickets: {markdown_text(run.origin.source.name)}, with {sizes.train:,} for training "
            f"and {sizes.valid:,} for validation, in {sizes.teams} teams. The router has "
            f"{sizes.vocabulary:,} input columns and {sizes.parameters:,} parameters.\n",
            f"```text\n{as_plain_text(chart_panel('Loss', history, len(history)), 78, 20)}\n```\n",
            "| | Epoch | Train loss | Valid loss | Gap | Accuracy | Wrong | Sure when wrong "
            "| Worst ticket |",
            "|---" + "|--:" * 8 + "|",
            *figures,
            "\n## Settings\n",
            "| Setting | Value |\n|---|---|",
            *(f"| {s.flag} | {s.show(getattr(run.settings, n))} |" for n, s in SETTINGS.items()),
            "\n## To repeat it\n",
            f"    {repeat_command(run)}\n",
            f"Made with {markdown_text(versions)}.\n",
        ]
    )
