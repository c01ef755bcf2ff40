"""The Train tab: curves, patience and the dropout panel."""

import math

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from ticketlab.core.analysis.coverage import Coverage
from ticketlab.core.errors import LabError
from ticketlab.core.training.history import Ending
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.tabs.base import Tab
from ticketlab.tui.tabs.frame import notice, problem
from ticketlab.tui.tabs.train.answers import answers_panel
from ticketlab.tui.tabs.train.help import train_help
from ticketlab.tui.tabs.train.meaning import after_the_stop, meaning
from ticketlab.tui.tabs.train.patience import patience_panel
from ticketlab.tui.tabs.train.readouts import epochs_panel, readouts_panel
from ticketlab.tui.tabs.train.welcome import welcome_panel
from ticketlab.tui.views.chrome import Hints
from ticketlab.tui.views.coverage import coverage_sentence
from ticketlab.tui.views.curves import KINDS, chart_panel
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.help import Help
from ticketlab.tui.views.runs import settings_words
from ticketlab.tui.views.sentences import ending_lines
from ticketlab.tui.views.shapes import Stacked, lines, with_keys
from ticketlab.tui.widgets.canvas import Canvas


class TrainTab(Tab):
    BINDINGS = [Binding("v", "next_chart"), Binding("l", "log_scale"), Binding("i", "picture")]
    _kind = KINDS[0]
    _log = False

    def compose(self) -> ComposeResult:
        yield Canvas("welcome")
        with Horizontal(id="figures"):
            with Vertical():
                yield Canvas("chart")
                yield Canvas("second-chart")
            with Vertical(id="side"):
                yield Canvas("patience")
                yield Canvas("readouts")
                yield Canvas("epochs")
        yield Canvas("notice")
        yield Canvas("answers")

    def hints(self) -> Hints:
        playback = self.lab.playback
        first = [("space", "step"), ("p", "play")]
        if playback.playing:
            first = [("p", "pause"), ("+-", "pace")]
        elif not playback.can_go_on:
            stopped = playback.history.ending is Ending.PATIENCE and playback.history.epochs_left
            first = [("c", "carry on") if stopped else ("r", "restart")]
        rest = [("s", "settings"), ("o", "open"), ("d", "data")]
        if playback.epoch:
            asking = [("a", "ask again"), ("t", "type a ticket")]
            first += [("←→", "review"), ("m", "mode"), *asking[: self.lab.asked.train_mode]]
            rest = [
                ("v", "chart"),
                rest[0],
                ("b", "best"),
                *asking,
                ("l", "log"),
                ("i", "image"),
                *rest,
            ]
        return list(dict.fromkeys([*first, *rest]))

    def explain(self) -> Help:
        return train_help(self._kind)

    def showing(self) -> set[str]:
        return {self._kind, "Answers"}

    def ready(self) -> bool:
        return not self.lab.asked.working

    def draw(self) -> None:
        lab, whole, epoch = self.lab, self.lab.playback.history, self.lab.playback.epoch
        shown, asked = lab.playback.shown, lab.asked
        self.set_class(not epoch, "-untrained")
        self.set_class(not (epoch or asked.train_mode or asked.chosen), "-unasked")
        self.show("welcome", lambda: welcome_panel(lab.settings.patience))
        self.show("chart", lambda: chart_panel(self._kind, whole, epoch, self._log))
        self.show("second-chart", lambda: chart_panel(self._next_kind, whole, epoch, self._log))
        self.show("patience", lambda: patience_panel(shown))
        self.show("readouts", lambda: readouts_panel(shown, _coverage(lab), self._kind))
        self.show("epochs", lambda: epochs_panel(shown))
        self.show("answers", lambda: answers_panel(lab))
        self._draw_notice()

    def _draw_notice(self) -> None:
        """At the start, at the stop and for a hint it grows, so that nothing hides the way on."""
        lab, playback, shown = self.lab, self.lab.playback, self.lab.playback.shown
        remark = Text(plain(lab.state.remarks[0]) if lab.state.remarks else "")
        at_the_stop = shown.ending in (Ending.PATIENCE, Ending.DIVERGED)
        sentence = with_keys(meaning(playback.history, playback.epoch, lab.teams))
        height, view = 2, notice(lab, remark or sentence)
        if at_the_stop or lab.hint or not playback.epoch:
            first = self._banner() if at_the_stop else Padding(sentence, (0, 1))
            caution = remark or Text(coverage_sentence(_coverage(lab)) * at_the_stop)
            note = problem(lab) or lab.hint
            view = Stacked(first, Padding(caution, (0, 1)), top_height=2)
            height += self._rows_for(caution)
            if note:
                view = Stacked(view, notice(lab, ""), top_height=height)
                height += self._rows_for(note)
        self.query_one("#notice").styles.height = height
        self.show("notice", lambda: view)

    def _rows_for(self, text: str | Text) -> int:
        return min(2, math.ceil(len(text) / max(1, self.app.size.width - 2)))

    def _banner(self) -> RenderableType:
        playback = self.lab.playback
        headline, then = ending_lines(playback.shown)
        then += " " + after_the_stop(playback.shown, playback.reviewing)
        style = "banner" if playback.shown.ending is Ending.PATIENCE else "alarm"
        said = lines(Text(headline, "bold"), with_keys(then, keys="bold"))
        return Padding(said, (0, 1), style=style)

    @property
    def _next_kind(self) -> str:
        return KINDS[(KINDS.index(self._kind) + 1) % len(KINDS)]

    def action_next_chart(self) -> None:
        self._kind = self._next_kind

    def action_log_scale(self) -> None:
        self._log = not self._log

    def action_picture(self) -> None:
        # Here, so that the first frame need not wait for them.
        from ticketlab.tui.dialogs.picture import PicturePrompt  # noqa: PLC0415
        from ticketlab.tui.pictures import run_picture  # noqa: PLC0415

        lab = self.lab
        if not lab.playback.epoch:
            raise LabError("There is no chart to save yet.")
        title = " · ".join(settings_words(lab.settings, lab.request.trained_by))
        picture = run_picture(lab.playback.shown, self._kind, self._log, title)
        self.app.push_screen(PicturePrompt(lab, picture, self._kind.lower()))


def _coverage(lab: Lab) -> Coverage:
    """A stored run knows its sizes before its tickets are read."""
    if lab.request.resumed:
        return Coverage.of_validation(lab.request.resumed.origin.sizes)
    return Coverage.of_validation(lab.plan.sizes) if lab.plan else Coverage(0)
