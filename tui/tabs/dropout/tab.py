"""The Dropout tab: which neurons sat out this pass, and what that does to the answer."""

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from ticketlab.core.passes import by_doubt
from ticketlab.tui.state.asked_ticket import Reading
from ticketlab.tui.state.background import Remembered
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.tabs.base import Tab
from ticketlab.tui.tabs.dropout import neurons
from ticketlab.tui.tabs.dropout.scores import BothModes, scores_panel, scores_sentence
from ticketlab.tui.tabs.frame import no_answer
from ticketlab.tui.views.chrome import Hints
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.help import Help
from ticketlab.tui.views.shapes import panel, with_keys
from ticketlab.tui.widgets.canvas import Canvas
from ticketlab.tui.widgets.cursor import Cursor
from ticketlab.tui.widgets.keys import cursor_keys

_THE_FIX = "The fix: call model.eval() in the code that loads the model."
_HELP = Help(
    "Dropout",
    "The grid is the hidden layer in one real pass of the ticket: · is a neuron that stays "
    "silent for it, ■ one that is active, and × one that dropout switched off.\n\n"
    "Below it are the strongest neurons before and after dropout, and each team's probability "
    "(✓ right, ✗ wrong). The histogram has 200 passes in train mode: how likely each finds the "
    "team of eval mode, whose one answer is at ↑. A flip is a pass that picks another team.",
    [
        ("m  a", "Train or eval mode; a new pass"),
        ("↑ ↓  t", "Another validation ticket, from the most doubtful; type your own"),
        ("[ ]", "Try another p on the same weights"),
        ("e  esc", "Score all validation tickets in both modes; put the scores away"),
    ],
    ["dropout", "train mode", "eval mode", "hidden", "pass", "word dropout", "loss", "accuracy"],
)


class DropoutTab(Tab):
    BINDINGS = [
        *cursor_keys(),
        Binding("left_square_bracket", "dropout(-0.1)"),
        Binding("right_square_bracket", "dropout(0.1)"),
        Binding("e", "score"),
        Binding("escape", "put_scores_away"),
    ]

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._cursor, self._moved = Cursor(), False
        self._by_doubt = Remembered[list[int]](lab.compute)
        self._scores = Remembered[BothModes](lab.compute)
        self._scorings = 0
        self._scored: tuple[object, ...] = ()  # what the lab was asking when `e` was pressed

    def compose(self) -> ComposeResult:
        yield Canvas("neurons")
        with Horizontal(id="details"):
            yield Canvas("scaling")
            yield Canvas("teams")
            yield Canvas("spread")
        yield Canvas("scores")
        yield Canvas("notice")

    def hints(self) -> Hints:
        usual = [("m", "mode"), ("a", "new pass"), ("↑↓", "ticket"), ("[ ]", "p")]
        if self._shows_scores:
            return [("e", "score again"), ("esc", "back"), *usual]
        return [*usual, ("e", "score all"), ("t", "type a ticket"), ("space", "step")]

    def explain(self) -> Help:
        return _HELP

    def showing(self) -> set[str]:
        return {"Answers"}

    def ready(self) -> bool:
        self._follow_the_cursor()
        return not (self._by_doubt.working or self.lab.asked.working)

    def draw(self) -> None:
        self._follow_the_cursor()
        reading, both = self.lab.asked.latest, self._both_modes()
        self.set_class(self._shows_scores, "-scored")
        self.set_class(reading is None, "-unasked")
        if reading is None:
            self.show("neurons", lambda: panel("Hidden layer", no_answer(self.lab)))
            self.say("")
            return
        self.show("neurons", lambda: neurons.grid_panel(reading))
        self.show("scaling", lambda: neurons.scaling_panel(reading))
        self.show("teams", lambda: neurons.teams_panel(reading))
        self.show("spread", lambda: neurons.spread_panel(reading))
        self.show("scores", lambda: scores_panel(both) if both else self._no_scores())
        self.say(scores_sentence(both) if both else _sentence(reading))

    @property
    def _asking(self) -> tuple[object, ...]:
        asked = self.lab.asked
        return asked.router, asked.askings

    @property
    def _shows_scores(self) -> bool:
        """Until the next question, so that its answer is not hidden behind them."""
        return self._scored == self._asking

    def _both_modes(self) -> BothModes | None:
        asked, plan = self.lab.asked, self.lab.plan
        if not (self._shows_scores and asked.router and plan):
            return None
        inputs = asked.router, asked.dropout, plan.corpus.valid, self._scorings
        return self._scores.get(BothModes.of, *inputs)

    def _no_scores(self) -> RenderableType:
        said = with_keys("`e` scores them five times in each mode.", "muted")
        if self._shows_scores:
            error = self._scores.error
            said = Text(plain(str(error)), "bad") if error else Text("Scoring…", "muted")
        return panel("All the validation tickets", said)

    def _follow_the_cursor(self) -> None:
        router, plan = self.lab.asked.router, self.lab.plan
        if self._moved and router and plan:
            rows = self._by_doubt.get(by_doubt, router, plan.corpus.valid)
            if rows:
                ticket = plan.dataset.valid[rows[self._cursor.within(len(rows))]]
                self.lab.asked.choose(ticket.text, ticket.team)
                self._moved = False

    def action_move(self, rows: int, pages: int = 0) -> None:
        """Through the validation tickets, from the most doubtful to the surest."""
        if self.lab.asked.router:
            self._cursor.move(rows, pages)
            self._moved = True

    def action_dropout(self, by: float) -> None:
        self.lab.asked.change_dropout(by)

    def action_score(self) -> None:
        if self.lab.asked.router:
            self._scored, self._scorings = self._asking, self._scorings + 1

    def action_put_scores_away(self) -> None:
        self._scored = ()


def _sentence(reading: Reading) -> str:
    if not reading.train_mode and reading.varies:
        return f"Your predict leaves dropout on, so one ticket gets many answers.\n{_THE_FIX}"
    if not reading.dropout and reading.varies:
        return f"No neuron is dropped, but word dropout hides other words each pass.\n{_THE_FIX}"
    if not reading.dropout:
        has_a_layer = len(reading.passes[0].before) > 0
        return "With p 0 no neuron is dropped in either mode." + " `]` raises it." * has_a_layer
    if reading.train_mode:
        return f"Each pass drops other neurons, so one ticket gets many answers.\n{_THE_FIX}"
    return (
        "No neuron is dropped in eval mode, so each pass is the same.\n"
        "`m` shows the bug: a router that was left in train mode."
    )
