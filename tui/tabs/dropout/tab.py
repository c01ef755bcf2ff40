"""The Dropout tab: which neurons sat out this pass, and what that does to the answer."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.padding import Padding
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from ticketlab.core.passes import Questioner, by_doubt
from ticketlab.core.routing import TrainedRouter
from ticketlab.core.training.measuring import Answers
from ticketlab.tui.state.asked_ticket import Reading
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.tabs.base import Tab
from ticketlab.tui.tabs.dropout import neurons
from ticketlab.tui.views.modes import NO_ROUTER
from ticketlab.tui.views.shapes import panel, with_keys
from ticketlab.tui.widgets.canvas import Canvas
from ticketlab.tui.widgets.cursor import Cursor
from ticketlab.tui.widgets.keys import cursor_keys

_TIMES = 5
_THE_FIX = "The fix: call model.eval() in the code that loads the model."


class DropoutTab(Tab):
    BINDINGS = [
        *cursor_keys(),
        Binding("left_square_bracket", "dropout(-0.1)"),
        Binding("right_square_bracket", "dropout(0.1)"),
        Binding("e", "measure"),
    ]
    HINTS = [
        ("m", "mode"),
        ("a", "new pass"),
        ("↑↓", "ticket"),
        ("t", "type one"),
        ("[ ]", "p"),
        ("e", "score all"),
        ("space", "step"),
    ]

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._cursor = Cursor()
        self._order: tuple[TrainedRouter, list[int]] | None = None
        self._scores: tuple[Questioner, dict[bool, Sequence[Answers]]] | None = None
        self._measurings = 0

    def compose(self) -> ComposeResult:
        yield Canvas("neurons")
        with Horizontal(id="details"):
            yield Canvas("scaling")
            yield Canvas("teams")
            yield Canvas("spread")
        yield Canvas("scores")
        yield Canvas("notice")

    def showing(self) -> set[str]:
        return {"Answers"}

    def draw(self) -> None:
        reading, train_mode = self.lab.asked.reading(), self.lab.asked.train_mode
        self.say(_sentence(reading, train_mode))
        if reading is None:
            self.show("neurons", lambda: panel("Hidden layer", with_keys(NO_ROUTER, "muted")))
            for canvas in "scaling", "teams", "spread", "scores":
                self.show(canvas, str)
            return
        self.show("neurons", lambda: neurons.grid_panel(reading, train_mode))
        self.show("scaling", lambda: neurons.scaling_panel(reading, train_mode))
        self.show("teams", lambda: neurons.teams_panel(reading))
        self.show("spread", lambda: neurons.spread_panel(reading))
        self.show("scores", self._scores_view)

    def _scores_view(self) -> RenderableType:
        if self._scores and self._scores[0] is self.lab.asked.questioner():
            return neurons.scores_view(self._scores[1])
        invitation = "`e` scores all the validation tickets several times in each mode."
        return Padding(with_keys(invitation, "muted"), (0, 1))

    def action_move(self, rows: int, pages: int = 0) -> None:
        """Through the validation tickets, from the most doubtful to the surest."""
        router, plan = self.lab.asked.router, self.lab.plan
        if router and plan:
            if not self._order or self._order[0] is not router:
                self._order = router, by_doubt(router, plan.corpus.valid)
            self._cursor.move(rows, pages)
            row = self._order[1][self._cursor.within(len(plan.dataset.valid))]
            self.lab.asked.choose(plan.dataset.valid[row].text)

    def action_dropout(self, by: float) -> None:
        self.lab.asked.change_dropout(by)

    def action_measure(self) -> None:
        shown, plan = self.lab.asked.questioner(), self.lab.plan
        if shown and plan:
            self._measurings += 1
            own = Questioner(shown.router, shown.dropout, self._measurings)  # for the other thread
            self.lab.compute(
                lambda: {
                    mode: own.scores(plan.corpus.valid, _TIMES, mode) for mode in (True, False)
                },
                lambda scores: setattr(self, "_scores", (shown, scores)),
            )


def _sentence(reading: Reading | None, train_mode: bool) -> str:
    if reading is None:
        return ""
    if not reading.dropout:
        return f"With p 0 no neuron is dropped in either mode. `]` raises it.\n{_THE_FIX}"
    if train_mode:
        return f"Each pass drops other neurons, so one ticket gets many answers.\n{_THE_FIX}"
    return f"No neuron is dropped, so each pass is the same. `m` shows the bug.\n{_THE_FIX}"
