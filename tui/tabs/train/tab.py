"""The Train tab: curves, patience and the dropout panel."""

from rich.console import RenderableType
from rich.padding import Padding
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from ticketlab.core.training.history import Ending
from ticketlab.tui.tabs.base import Tab
from ticketlab.tui.tabs.frame import problem
from ticketlab.tui.tabs.train.answers import answers_panel
from ticketlab.tui.views.chrome import Hints
from ticketlab.tui.views.curves import KINDS, chart_panel, chart_title
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.readouts import epochs_panel, patience_panel, readouts_panel
from ticketlab.tui.views.sentences import ending_lines, meaning
from ticketlab.tui.views.shapes import lines, panel, with_keys
from ticketlab.tui.widgets.canvas import Canvas

_EMPTY = {
    "Loss": "A network will learn to send each support ticket to the right team.\n\n"
    "After each epoch, this chart shows its loss on the tickets that it trains on, and on "
    "tickets that it has never seen. Watch the two part.",
    "Gap": "How much worse the router does on new tickets than on its training tickets.",
    "Accuracy": "The share of tickets sent to the right team. It hides the overfitting.",
    "Confidence": "How sure the router is of its right answers, and of its wrong ones.",
}


class TrainTab(Tab):
    BINDINGS = [Binding("v", "next_chart"), Binding("l", "log_scale")]
    _kind = 0
    _log = False

    def compose(self) -> ComposeResult:
        with Horizontal():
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
        first = [("space", "step"), ("p", "play"), ("←→", "review")]
        if playback.playing:
            first = [("p", "pause"), ("+-", "pace"), ("←→", "review")]
        elif not playback.can_go_on:
            stopped = playback.history.ending is Ending.PATIENCE and playback.history.epochs_left
            first = [("c", "carry on") if stopped else ("r", "restart"), ("←→", "review")]
        rest = [("m", "train/eval"), ("v", "chart"), ("s", "settings"), ("b", "best"), ("l", "log")]
        return list(dict.fromkeys([*first, *rest, ("r", "restart"), ("o", "open"), ("d", "data")]))

    def showing(self) -> set[str]:
        return {KINDS[self._kind % len(KINDS)], "Answers"}

    def draw(self) -> None:
        lab, shown = self.lab, self.lab.playback.shown
        self.show("chart", lambda: self._chart(self._kind))
        self.show("second-chart", lambda: self._chart(self._kind + 1))
        self.show("patience", lambda: patience_panel(shown))
        self.show("readouts", lambda: readouts_panel(shown, lab.valid_tickets))
        self.show("epochs", lambda: epochs_panel(shown))
        if shown.ending in (Ending.PATIENCE, Ending.DIVERGED):
            self.show("notice", self._banner)
        else:
            self.say(meaning(shown, lab.teams))
        self.show("answers", lambda: answers_panel(lab.asked))

    def action_next_chart(self) -> None:
        self._kind += 1

    def action_log_scale(self) -> None:
        self._log = not self._log

    def _banner(self) -> RenderableType:
        playback = self.lab.playback
        headline, then = ending_lines(playback.shown)
        if playback.reviewing:
            then += " You carried on from here."
        elif playback.shown.can_go_on(carry_on=True):
            then += " Press c to carry on, and watch the loss."
        else:
            then += " Press s for the settings."
        style = "banner" if playback.shown.ending is Ending.PATIENCE else "alarm"
        return Padding(lines(headline, plain(problem(self.lab) or then)), (0, 1), style=style)

    def _chart(self, number: int) -> RenderableType:
        kind, playback = KINDS[number % len(KINDS)], self.lab.playback
        if not playback.epoch:
            return panel(chart_title(kind), Padding(with_keys(_EMPTY[kind], "muted"), (2, 2)))
        return chart_panel(kind, playback.history, playback.epoch, self._log)
