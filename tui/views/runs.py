"""Stored runs: the list, and the report to hand in."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import StringIO

from rich.console import RenderableType
from rich.text import Text

from ticketlab.core.analysis.coverage import Coverage
from ticketlab.core.errors import LabError
from ticketlab.core.settings import SETTINGS, Settings
from ticketlab.core.state import State
from ticketlab.core.storage.layout import Unreadable
from ticketlab.core.storage.store import Store
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.training.history import History
from ticketlab.core.training.student_code import StudentCode
from ticketlab.core.variants import Variant
from ticketlab.tui.views.coverage import coverage_sentence
from ticketlab.tui.views.curves import chart_panel
from ticketlab.tui.views.formatting import (
    NOTHING,
    number,
    percent,
    plain,
    setting_words,
    shown_settings,
    size,
)
from ticketlab.tui.views.sentences import ENDING_WORDS, ending_sentence
from ticketlab.tui.views.shapes import table
from ticketlab.tui.views.theme import make_console


def state_word(history: History) -> str:
    return ENDING_WORDS.get(history.ending, "unfinished")


def settings_words(settings: Settings, code: StudentCode | None, usual: bool = True) -> list[str]:
    """Those that differ from their defaults and, if `usual`, those that the lesson varies."""
    changed = {setting.name: value for setting, value in settings.differences(Settings()).items()}
    shown = shown_settings(settings) if usual else changed
    unused = code.unused_settings if code else ()
    words = [setting_words(name, value) for name, value in shown.items() if name not in unused]
    return [plain(code.name, 24), *words] if code else words


def experiment_sentence(settings: Settings, code: StudentCode | None = None) -> str:
    """What was taken from the training tickets on purpose. Empty if nothing was."""
    hides_words = not (code and "word_dropout" in code.unused_settings)
    parts = [
        words.format(f"{100 * share:g}%")
        for words, share, is_on in (
            ("only {} of the training tickets", settings.train_share, settings.train_share < 1),
            ("{} of the labels drawn at random", settings.label_noise, True),
            ("{} of the words hidden at each step", settings.word_dropout, hides_words),
        )
        if share and is_on
    ]
    return f"Trained with {', and '.join(parts)}." if parts else ""


def not_saved_sentence(state: State, store: Store) -> str:
    """Why a run's last epochs are not saved, and what is on the disk in their place."""
    on_disk = "Nothing of this run is on the disk."
    with suppress(LabError):
        if state.run_id:
            history = store.find(state.run_id).history
            kept = f"the router of epoch {history.kept.epoch}" if history.kept else "no router"
            on_disk = f"On the disk, run {state.run_id} ends at epoch {len(history)}, with {kept}."
        else:
            on_disk += f" `last` is another run, {store.find().id}."
    return plain(f"{state.save_problem} {on_disk}")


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
    kept = run.history.kept
    about = [plain(run.origin.source.name, 24), *settings_words(run.settings, run.code, False)]
    about += [plain(f"{name} {value}", 40) for name, value in run.unknown_settings.items()]
    return [
        plain(run.id, 24),
        f"{run.used:%Y-%m-%d %H:%M}",
        f"{state_word(run.history)} {len(run.history)}/{run.settings.epochs}",
        number(kept.valid_loss) if kept else NOTHING,
        size(run.bytes_on_disk),
        " · ".join(about),
    ]


def repeat_command(run: StoredRun) -> str:
    source, settings = run.origin.source, run.settings
    if run.history.carried_on:  # the same epochs come of never stopping
        settings = settings.changed({"patience": 0})
    words = ["ticketlab", "train", *source.flags(), *settings.flags()]
    for name, unknown in run.unknown_settings.items():
        words += [f"--{name.replace('_', '-')}", str(unknown)]
    if Variant(run.settings, run.copies()).copies:  # approved copies exist only in the run
        words = ["ticketlab", "train", "--resume", run.id]
    if run.code:
        words += ["--code", run.code.path]
    return plain(shlex.join(words))


def markdown_text(text: str) -> str:
    """A user's text, so that Markdown shows it as it is."""
    return "".join(f"\\{c}" if c in "\\`*_[]<>|#&!~" else c for c in plain(text))


def as_plain_text(view: RenderableType, width: int, height: int | None = None) -> str:
    console = make_console(file=StringIO(), color_system=None, legacy_windows=False)
    rows = console.render_lines(view, console.options.update(width=width, height=height))
    return "\n".join("".join(segment.text for segment in row).rstrip() for row in rows)


def _every_setting(run: StoredRun) -> Iterator[tuple[str, str]]:
    if run.code:
        yield "code", run.code.name
    left_out = {*run.unknown_settings, *(run.code.unused_settings if run.code else ())}
    for name, setting in SETTINGS.items():
        if name not in left_out:
            yield setting.flag, setting.show(getattr(run.settings, name))
    yield from ((name, str(value)) for name, value in run.unknown_settings.items())


def report(run: StoredRun) -> str:
    history, sizes = run.history, run.origin.sizes
    figures = [
        f"| {name} | {r.epoch} | {number(r.train_loss)} | {number(r.valid_loss)} | "
        f"{number(r.gap, sign='+')} | {percent(r.valid_acc)} | {r.wrong} | "
        f"{number(r.sure_when_wrong, 2)} | {number(r.worst_loss, 2)} |"
        for name, r in (("best", history.best), ("kept", history.restored), ("last", history.last))
        if r
    ]
    opening = (
        ending_sentence(history),
        experiment_sentence(run.settings, run.code),
        coverage_sentence(Coverage.of_validation(sizes)),
    )
    versions = ", ".join(f"{name} {version}" for name, version in run.origin.versions.items())
    return "\n".join(
        [
            f"# ticketlab run {markdown_text(run.id)}\n",
            f"{' '.join(filter(None, opening))}\n",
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
            *(f"| {markdown_text(n)} | {markdown_text(v)} |" for n, v in _every_setting(run)),
            "\n## To repeat it\n",
            f"    {repeat_command(run)}\n",
            f"Made with {markdown_text(versions)}.\n",
        ]
    )
