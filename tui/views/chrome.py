"""What is on every tab: the two top lines, the notice, and the line of keys."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from ticketlab.core.training.history import Ending
from ticketlab.tui.state.playback import PACES
from ticketlab.tui.views.formatting import count, plain, settings_line
from ticketlab.tui.views.sentences import ENDING_WORDS, ending_lines
from ticketlab.tui.views.shapes import Fitted, apart, key_hints, lines, with_keys

if TYPE_CHECKING:
    from ticketlab.tui.state.lab import Lab

Hints = Sequence[tuple[str, str]]


def top_lines(lab: "Lab", tabs: Sequence[str], active: str) -> Fitted:
    epoch = Text(f"Epoch {lab.playback.epoch}/{lab.settings.epochs} ", "title")
    run = f" {plain(lab.request.source.name, 24)} · {settings_line(lab.settings)}"
    if lab.request.copies:
        run += f" · {count(len(lab.request.copies), 'copy', 'copies')}"
    status = Text(f"{plain(_status(lab))} ", "muted")

    def draw(width: int, _height: int) -> Text:
        names = Text()
        for n, name in enumerate(tabs):
            if name == active:
                names.append(f" {n + 1} {name} ", "chosen")
            else:
                names += Text.assemble((f" {n + 1} ", "key"), f"{name} " if width >= 76 else "")
        return lines(apart(names, epoch, width), apart(Text(run, "muted"), status, width))

    return Fitted(draw)


def _status(lab: "Lab") -> str:
    playback = lab.playback
    if lab.doing:
        return lab.doing
    if playback.reviewing:
        return f"reviewing, {len(playback.history)} trained"
    if playback.playing:
        pace = PACES[playback.pace]
        return f"playing, {1 / pace:g} a second" if pace else "playing, full speed"
    if playback.wanted > len(playback.history) + 1:
        return "training"
    return ENDING_WORDS.get(playback.history.ending, "paused")


def notice(
    lab: "Lab", sentence: str | Text, banner: bool = False, remind: bool = True
) -> RenderableType:
    """Two lines: the stop banner, an error, a hint, the guide's task, or the tab's sentence."""
    shown, problem = lab.playback.shown, lab.error or lab.state.save_problem
    if banner and shown.ending in (Ending.PATIENCE, Ending.DIVERGED):
        headline, then = ending_lines(shown)
        if lab.guidance and lab.guidance.ready_to_read:
            then += " Press 6: the guide's task is done."
        elif lab.playback.reviewing:
            then += " You carried on from here."
        elif shown.can_go_on(carry_on=True):
            then += " Press c to carry on, and watch the loss."
        else:
            then += " Press s for the settings."
        return Padding(lines(headline, plain(problem or then)), (0, 1), style="banner")
    own = with_keys(sentence) if isinstance(sentence, str) else sentence
    task = lab.guidance.reminder() if lab.guidance and remind else None

    def draw(width: int, height: int) -> RenderableType:
        if problem:
            return Text(plain(problem), "bad")
        first, second = (with_keys(lab.hint), task) if lab.hint else (task, own)
        if not first or not second:
            return first or second or ""
        both_fit = sum(1 + text.cell_len // (width - 8) for text in (first, second)) <= height
        return Group(first, second) if both_fit else first

    return Padding(Fitted(draw), (0, 1))


def key_line(hints: Hints, always: Hints = (("?", "help"), ("q", "quit"))) -> Fitted:
    """As many of the hints as fit."""

    def draw(width: int, _height: int) -> Text:
        fitting = (key_hints([*hints[:n], *always]) for n in range(len(hints), -1, -1))
        line = next((line for line in fitting if line.cell_len <= width), Text())
        return lines(Text(" " * (line.cell_len < width)) + line)

    return Fitted(draw)
