"""What the lab's state puts around every tab: the header, the notice and the guide's task."""

from rich.console import RenderableType
from rich.text import Text

from ticketlab.tui.state.lab import Lab
from ticketlab.tui.state.playback import PACES
from ticketlab.tui.views.chrome import Header, notice_lines
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.sentences import ENDING_WORDS
from ticketlab.tui.views.shapes import with_keys


def header(lab: Lab) -> Header:
    request, epoch, status = lab.request, lab.playback.epoch, _status(lab)
    source, copies = request.source.name, len(request.copies)
    return Header(source, lab.settings, copies, epoch, status, request.trained_by)


def notice(lab: Lab, sentence: str | Text) -> RenderableType:
    """The tab's sentence, unless there is an error or a hint. A `str` may have `keys`."""
    own = with_keys(sentence) if isinstance(sentence, str) else sentence
    return notice_lines(own, lab.hint, problem(lab))


def problem(lab: Lab) -> str:
    return lab.error or lab.state.save_problem or ""


def no_answer(lab: Lab) -> Text:
    """In place of the asked ticket's answers."""
    error = lab.asked.error
    return Text(plain(str(error)), "bad") if error else with_keys(why_no_router(lab), "muted")


def why_no_router(lab: Lab) -> str:
    """For a view that has nothing to show. Keys are in backticks."""
    history = lab.playback.history
    if not history.records:
        return "There is no router yet: `space` trains an epoch."
    if not history.best:
        return "The run diverged before it had a router to keep."
    if lab.asked.router:
        return "Asking the router…" if len(lab.state.answers) else "Replaying the run…"
    return (
        "Replaying the run…" if lab.doing else "This run's code is not loaded, so it has no router."
    )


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
