"""What the lab's state puts around every tab: the header, the notice and the guide's task."""

from rich.console import RenderableType
from rich.text import Text

from ticketlab.tui.state.lab import Lab
from ticketlab.tui.state.playback import PACES
from ticketlab.tui.views.chrome import Header, notice_lines
from ticketlab.tui.views.sentences import ENDING_WORDS
from ticketlab.tui.views.shapes import with_keys


def header(lab: Lab) -> Header:
    request = lab.request
    return Header(
        request.source.name, lab.settings, len(request.copies), lab.playback.epoch, _status(lab)
    )


def notice(lab: Lab, sentence: str | Text) -> RenderableType:
    """The tab's sentence, unless there is an error or a hint. A `str` may have `keys`."""
    own = with_keys(sentence) if isinstance(sentence, str) else sentence
    return notice_lines(own, lab.hint, problem(lab))


def problem(lab: Lab) -> str:
    return lab.error or lab.state.save_problem or ""


def task(lab: Lab) -> Text | None:
    return lab.guidance.reminder() if lab.guidance else None


def _status(lab: Lab) -> str:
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
