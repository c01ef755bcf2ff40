"""The Tickets tab: the tickets behind the loss at the epoch under review, and the wrong labels."""

from collections.abc import Sequence
from dataclasses import replace

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from ticketlab.core.analysis.inspection import Filter, Inspector
from ticketlab.core.errors import LabError
from ticketlab.core.preparing.plan import Plan
from ticketlab.core.suspects import Suspect, find_suspects, usual_number
from ticketlab.core.tickets import Dataset, Ticket, gist
from ticketlab.core.training.measuring import Answers
from ticketlab.core.variants import Variant
from ticketlab.tui.dialogs.pages import TicketPage
from ticketlab.tui.dialogs.prompt import Prompt
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.tabs.base import Tab
from ticketlab.tui.tabs.tickets import inspection
from ticketlab.tui.views.chrome import Hints
from ticketlab.tui.views.formatting import plain, quoted
from ticketlab.tui.views.shapes import Beside, Fitted, Stacked, lines, panel, with_keys
from ticketlab.tui.views.suspects import suspects_table
from ticketlab.tui.widgets.canvas import Canvas
from ticketlab.tui.widgets.cursor import Cursor
from ticketlab.tui.widgets.keys import cursor_keys

_REVIEW = ("←→", "epoch")
VIEWS: dict[str, tuple[str, Hints]] = {
    "By loss": (
        "The loss has no ceiling, so a few sure mistakes can make up much of the mean.",
        [
            ("↑↓", "ticket"),
            ("w", "wrong"),
            ("f", "team"),
            ("/", "text"),
            ("enter", "dropout"),
            _REVIEW,
        ],
    ),
    "Best and now": (
        "After the best epoch, watch how sure the wrong answers are, not only how many.",
        [_REVIEW, ("space", "step"), ("c", "carry on")],
    ),
    "Unsure": (
        "A person can catch a mistake only if the router is unsure of it.",
        [("[ ]", "threshold"), _REVIEW, ("space", "step"), ("c", "carry on")],
    ),
    "Memorising": (
        "These training labels are wrong on purpose. Only memorising can repeat them.",
        [_REVIEW, ("space", "step"), ("c", "carry on")],
    ),
    "Suspects": (
        "Each was judged by a model that had not seen it. Your file never changes.",
        [("↑↓", "ticket"), ("[ ]", "how many"), ("x", "train without them")],
    ),
}


class TicketsTab(Tab):
    BINDINGS = [
        *cursor_keys(),
        Binding("v", "next_view(1)"),
        Binding("V", "next_view(-1)"),
        Binding("w", "wrong_only"),
        Binding("f", "filter_team"),
        Binding("slash", "filter_text"),
        Binding("enter", "ask"),
        Binding("i", "in_full"),
        Binding("left_square_bracket", "adjust(-1)"),
        Binding("right_square_bracket", "adjust(1)"),
        Binding("x", "train_without"),
    ]

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._view = next(iter(VIEWS))
        self._cursors = {view: Cursor() for view in VIEWS}
        self._filter, self._unsure_below = Filter(), 0.8
        self._inspected: tuple[Plan, Inspector] | None = None
        self._suspects_of: Dataset | None = None
        self._suspects: list[Suspect] | LabError | None = None
        self._leave_out = 0

    def compose(self) -> ComposeResult:
        yield Canvas("views")
        yield Canvas("body")
        yield Canvas("notice")

    def hints(self) -> Hints:
        return [("v", "view"), *VIEWS[self._view][1]]

    def showing(self) -> set[str]:
        return {self._view}

    def draw(self) -> None:
        names = (Text(f" {v} ", "bold underline" if v == self._view else "muted") for v in VIEWS)
        self.show("views", lambda: lines(Text.assemble((" v ", "key"), *names)))
        self.show("body", self._body)
        self.say(VIEWS[self._view][0])

    def _body(self) -> RenderableType:
        plan, shown, epochs = self.lab.plan, self.lab.playback.shown, self._epochs()
        if plan and self._view == "Suspects":
            return self._suspects_view(plan.labelled)
        if not (plan and epochs and shown.best and shown.last):
            why = "Replaying the run…" if shown.best else "`space` trains an epoch to look at."
            return panel(self._view, with_keys(why, "muted"))
        inspector, best, now = self._inspector(plan), shown.best, shown.last
        both = {
            f"best: epoch {best.epoch}": epochs[best.epoch - 1],
            f"now: epoch {now.epoch}": epochs[-1],
        }
        if self._view == "By loss":
            return Fitted(lambda _width, height: self._by_loss(inspector, epochs, height))
        if self._view == "Best and now":
            sides = (inspection.mistakes_panel(inspector, a, name) for name, a in both.items())
            return Stacked(panel("Mistakes", inspection.best_and_now(best, now)), Beside(*sides))
        if self._view == "Unsure":
            return inspection.triage_panel(inspector, both, self._unsure_below)
        if not len(plan.corpus.planted):
            why = "These tickets list no planted wrong labels. Suspects (`v`) works on any tickets."
            return panel(self._view, with_keys(why, "muted"))
        return inspection.memorising_panel(shown, len(plan.corpus.planted))

    def _epochs(self) -> Sequence[Answers]:
        """The answers up to the epoch under review; none while a reopened run is replayed."""
        answers, epoch = self.lab.state.answers, self.lab.playback.epoch
        return answers[:epoch] if len(answers) >= epoch else ()

    def _inspector(self, plan: Plan) -> Inspector:
        if not self._inspected or self._inspected[0] is not plan:
            self._inspected = plan, Inspector(plan.dataset, plan.corpus)
        return self._inspected[1]

    def _by_loss(self, inspector: Inspector, epochs: Sequence[Answers], height: int) -> Stacked:
        only, rows = self._filter, inspector.by_loss(epochs[-1], self._filter)
        list_height = height - max(8, min(10, height // 2), height // 4)
        page, chosen = self._cursors["By loss"].page(len(rows), list_height - 3)
        on_page = rows[page.start : page.stop].tolist()
        filters = ["wrong only"] * only.wrong_only + [plain(only.team or "", 20)]
        filters.append(quoted(only.text, 20) if only.text else "")
        title = " · ".join(filter(None, [f"{len(rows):,} of {len(inspector.tickets):,}", *filters]))
        listing = Fitted(
            lambda width, _: inspection.tickets_table(inspector, epochs[-1], on_page, chosen, width)
        )
        detail = panel("Ticket", Text("No ticket passes the filters.", "muted"))
        if on_page:
            detail = inspection.loss_panel(inspector, epochs, on_page[chosen], self.lab.state.kept)
        return Stacked(panel(f"Validation tickets: {title}", listing), detail, list_height)

    def _suspects_view(self, dataset: Dataset) -> RenderableType:
        if self._suspects_of is not dataset:
            self._suspects_of, self._suspects = dataset, None
            self.lab.compute(lambda: _find(dataset), self._found, self._not_found)
        suspects = self._suspects
        if not isinstance(suspects, list):
            return panel(
                "Suspects", Text(str(suspects or "Judging each training ticket…"), "muted")
            )

        def draw(width: int, height: int) -> Stacked:
            page, chosen = self._cursors["Suspects"].page(self._leave_out or 1, height - 10)
            on_page = suspects[page.start : page.stop]
            listing = suspects_table(on_page, width - 4, page.start, chosen)
            title = f"The {self._leave_out:,} likeliest wrong labels of {len(dataset.train):,}"
            detail = inspection.ticket_panel(on_page[chosen].ticket, lambda _width: [])
            return Stacked(panel(title, listing), detail, height - 7)

        return Fitted(draw)

    def _found(self, found: tuple[Dataset, list[Suspect], int]) -> None:
        if found[0] is self._suspects_of:
            _, self._suspects, self._leave_out = found

    def _not_found(self, error: LabError) -> None:
        self._suspects = error

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("wrong_only", "filter_team", "filter_text", "ask"):
            return self._view == "By loss"
        return action != "train_without" or self._view == "Suspects"

    def action_move(self, rows: int, pages: int = 0) -> None:
        self._cursors[self._view].move(rows, pages)

    def action_next_view(self, by: int) -> None:
        self._view = list(VIEWS)[(list(VIEWS).index(self._view) + by) % len(VIEWS)]

    def action_wrong_only(self) -> None:
        self._use(replace(self._filter, wrong_only=not self._filter.wrong_only))

    def action_filter_text(self) -> None:
        def use(text: str) -> None:
            self._use(replace(self._filter, text=text.strip()))

        advice = "Leave it empty to see all."
        self.app.push_screen(
            Prompt(self.lab, "Tickets that contain", advice, use, self._filter.text)
        )

    def action_filter_team(self) -> None:
        teams = self.lab.plan.dataset.teams if self.lab.plan else ()

        def use(typed: str) -> None:
            named = [team for team in teams if gist(team) == gist(typed)]
            named = named or [team for team in teams if gist(typed) in gist(team)]
            if typed.strip() and len(named) != 1:
                raise LabError(f"Which do you mean? {', '.join(named or teams)}")
            self._use(replace(self._filter, team=named[0] if typed.strip() else None))

        advice = plain(f"Part of a name, or nothing for all: {', '.join(teams)}", 140)
        self.app.push_screen(Prompt(self.lab, "Tickets of the team", advice, use))

    def _use(self, only: Filter) -> None:
        self._filter = only
        self._cursors["By loss"].to(0)

    def _chosen(self) -> Ticket | None:
        cursor, plan, epochs = self._cursors[self._view], self.lab.plan, self._epochs()
        if self._view == "Suspects" and isinstance(self._suspects, list):
            return self._suspects[cursor.within(self._leave_out)].ticket
        if self._view == "By loss" and plan and epochs:
            inspector = self._inspector(plan)
            if len(rows := inspector.by_loss(epochs[-1], self._filter)):
                return inspector.tickets[int(rows[cursor.within(len(rows))])]
        return None

    def action_ask(self) -> None:
        if ticket := self._chosen():
            self.lab.asked.choose(ticket.text)
            self.lab.host.go_to_tab("Dropout")

    def action_in_full(self) -> None:
        if ticket := self._chosen():
            self.app.push_screen(TicketPage(self.lab, ticket))

    def action_adjust(self, by: int) -> None:
        if self._view == "Unsure":
            step = 0.01 if self._unsure_below + by * 0.001 > 0.95 else 0.05
            self._unsure_below = round(min(max(self._unsure_below + by * step, 0), 1), 2)
        elif self._view == "Suspects" and isinstance(self._suspects, list):
            most = max(1, len(self._suspects) // 2)
            self._leave_out = min(max(self._leave_out + 10 * by, 1), most)

    def action_train_without(self) -> None:
        if isinstance(self._suspects, list) and self._leave_out:
            settings = self.lab.settings.changed({"without_suspects": self._leave_out})
            self.lab.try_against_plain(Variant(settings.changed({"augment": "none"})))


def _find(dataset: Dataset) -> tuple[Dataset, list[Suspect], int]:
    suspects = find_suspects(dataset)
    return dataset, suspects, max(1, usual_number(suspects))
