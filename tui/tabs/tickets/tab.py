"""The Tickets tab: the tickets behind the loss at the epoch under review, and the wrong labels."""

from collections.abc import Sequence
from dataclasses import replace

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from ticketlab.core.analysis.inspection import Filter, Inspector, Pushes
from ticketlab.core.errors import LabError
from ticketlab.core.kinds import Value
from ticketlab.core.preparing.plan import Plan
from ticketlab.core.tickets import Ticket, gist
from ticketlab.core.training.measuring import Answers
from ticketlab.core.variants import Variant
from ticketlab.tui.dialogs.pages import TicketPage
from ticketlab.tui.dialogs.prompt import Prompt
from ticketlab.tui.state.background import Remembered
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.tabs.base import Tab
from ticketlab.tui.tabs.frame import why_no_router
from ticketlab.tui.tabs.tickets import wrong_labels
from ticketlab.tui.tabs.tickets.by_loss import loss_panel, tickets_table
from ticketlab.tui.tabs.tickets.mistakes import mistakes_view
from ticketlab.tui.tabs.tickets.unsure import unsure_view
from ticketlab.tui.tabs.tickets.views import VIEWS
from ticketlab.tui.views.chrome import Hints
from ticketlab.tui.views.formatting import plain, quoted
from ticketlab.tui.views.help import Help
from ticketlab.tui.views.names import short_names
from ticketlab.tui.views.shapes import Fitted, Stacked, lines, panel, with_keys
from ticketlab.tui.views.threshold import threshold_sentence
from ticketlab.tui.widgets.canvas import Canvas
from ticketlab.tui.widgets.cursor import Cursor
from ticketlab.tui.widgets.keys import cursor_keys

_USUAL_THRESHOLD = 0.8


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
        Binding("k", "keep_threshold"),
        Binding("x", "train_again"),
    ]

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._view = next(iter(VIEWS))
        self._cursors = {view: Cursor() for view in VIEWS}
        self._filter = Filter()
        self._threshold: float | None = None  # None until the user chooses one
        self._inspected: tuple[Plan, Inspector] | None = None
        self._pushes = Remembered[Pushes](lab.compute)
        self._suspects = Remembered[wrong_labels.Suspects](lab.compute)
        self._stored_threshold = Remembered[float](lab.compute)

    def compose(self) -> ComposeResult:
        yield Canvas("views")
        yield Canvas("body")
        yield Canvas("notice")

    def hints(self) -> Hints:
        if self._nothing_planted:
            return [("v", "view"), ("x", "train with noisy labels")]
        return [("v", "view"), *VIEWS[self._view].hints]

    def explain(self) -> Help:
        view = VIEWS[self._view]
        keys = [("v  V", "The next view; the one before"), *view.keys]
        return Help(f"Tickets, {self._view.lower()}", view.about, keys, view.terms)

    def showing(self) -> set[str]:
        return {self._view}

    def ready(self) -> bool:
        if self._view == "By loss" and (row := self._chosen_row()) is not None:
            return self._pushing_words(row) is not None or not self._pushes.working
        return True

    def draw(self) -> None:
        names = (Text(f" {v} ", "bold underline" if v == self._view else "muted") for v in VIEWS)
        self.show("views", lambda: lines(Text.assemble((" v ", "key"), *names)))
        self.show("body", self._body)
        self.say("" if self._nothing_planted else VIEWS[self._view].sentence)

    @property
    def _nothing_planted(self) -> bool:
        plan = self.lab.plan
        return self._view == "Memorising" and plan is not None and not len(plan.corpus.planted)

    def _body(self) -> RenderableType:
        plan, playback, epochs = self.lab.plan, self.lab.playback, self._epochs()
        best, now = playback.shown.best, playback.shown.last
        if self._view == "Suspects":
            if suspects := self._found_suspects():
                return wrong_labels.suspects_view(suspects, self._cursors["Suspects"])
            why = self._suspects.error or "Judging each training ticket…"
            return panel("Suspects", Text(plain(str(why)), "muted"))
        if self._nothing_planted:
            return wrong_labels.nothing_planted()
        if not (plan and epochs and best and now):
            return panel(self._view, with_keys(why_no_router(self.lab), "muted"))
        inspector = self._inspector(plan)
        sides = [
            (f"best: epoch {best.epoch}", best, epochs[best.epoch - 1]),
            (f"now: epoch {now.epoch}", now, epochs[-1]),
        ]
        match self._view:
            case "By loss":
                return Fitted(lambda _width, height: self._by_loss(inspector, epochs, height))
            case "Best and now":
                return mistakes_view(inspector, *sides)
            case "Unsure":
                answers = {heading: answers for heading, _, answers in sides}
                return unsure_view(inspector, answers, self._unsure_below)
        return wrong_labels.memorising_view(playback.history, now.epoch, len(plan.corpus.planted))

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
        team = short_names(inspector.teams, 20).get(only.team or "")
        filters = ["wrong only" * only.wrong_only, team, only.text and quoted(only.text, 20)]
        title = " · ".join(filter(None, [f"{len(rows):,} of {len(inspector.tickets):,}", *filters]))
        listing = Fitted(
            lambda width, _: tickets_table(inspector, epochs[-1], on_page, width, chosen)
        )
        detail = panel("Ticket", Text("No ticket passes the filters.", "muted"))
        if on_page:
            pushes = self._pushing_words(on_page[chosen]) or self._pushes.error
            detail = loss_panel(inspector, epochs, on_page[chosen], pushes)
        return Stacked(panel(f"Validation tickets: {title}", listing), detail, list_height)

    def _pushing_words(self, row: int) -> Pushes | None:
        plan, kept = self.lab.plan, self.lab.state.kept
        if not (plan and kept):
            return None
        return self._pushes.get(Inspector.pushing_words, self._inspector(plan), kept, row)

    def _found_suspects(self) -> wrong_labels.Suspects | None:
        if plan := self.lab.plan:
            has_noise = plan.settings.label_noise > 0
            return self._suspects.get(wrong_labels.Suspects.of, plan.labelled, has_noise)
        return None

    @property
    def _unsure_below(self) -> float:
        if self._threshold is not None:
            return self._threshold
        store, run_id = self.lab.store, self.lab.state.run_id
        stored = run_id and self._stored_threshold.get(
            lambda id: store.find(id).threshold(), run_id
        )
        return stored or _USUAL_THRESHOLD

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("wrong_only", "filter_team", "filter_text", "ask"):
            return self._view == "By loss"
        return action != "keep_threshold" or self._view == "Unsure"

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
        short = short_names(teams, 30)

        def use(typed: str) -> None:
            named = [team for team in teams if gist(team) == gist(typed)]
            named = named or [team for team in teams if gist(typed) in gist(team)]
            if typed.strip() and len(named) != 1:
                raise LabError(
                    f"Which do you mean? {', '.join(map(short.__getitem__, named or teams))}"
                )
            self._use(replace(self._filter, team=named[0] if typed.strip() else None))

        advice = plain(f"Part of a name, or nothing for all: {', '.join(short.values())}", 140)
        self.app.push_screen(Prompt(self.lab, "Tickets of the team", advice, use))

    def _use(self, only: Filter) -> None:
        self._filter = only
        self._cursors["By loss"].to(0)

    def _chosen_row(self) -> int | None:
        plan, epochs = self.lab.plan, self._epochs()
        rows = self._inspector(plan).by_loss(epochs[-1], self._filter) if plan and epochs else ()
        return int(rows[self._cursors["By loss"].within(len(rows))]) if len(rows) else None

    def _chosen(self) -> Ticket | None:
        if self._view == "Suspects" and (suspects := self._found_suspects()):
            return suspects.ranked[self._cursors["Suspects"].within(suspects.leave_out)].ticket
        if self._view == "By loss" and self.lab.plan and (row := self._chosen_row()) is not None:
            return self.lab.plan.dataset.valid[row]
        return None

    def action_ask(self) -> None:
        if ticket := self._chosen():
            self.lab.asked.choose(ticket.text, ticket.team)
            self.lab.host.go_to_tab("Dropout")

    def action_in_full(self) -> None:
        if ticket := self._chosen():
            self.app.push_screen(TicketPage(self.lab, ticket))

    def action_adjust(self, by: int) -> None:
        if self._view == "Unsure":
            step = 0.01 if self._unsure_below + by * 0.001 > 0.95 else 0.05
            self._threshold = round(min(max(self._unsure_below + by * step, 0), 1), 2)
        elif self._view == "Suspects" and (suspects := self._found_suspects()):
            suspects.adjust(by)

    def action_keep_threshold(self) -> None:
        lab, run_id, threshold = self.lab, self.lab.state.run_id, self._unsure_below
        if run_id is None:
            raise LabError("There is no saved run to keep the threshold with.")

        def kept(_: None) -> None:
            lab.hint = f"{threshold_sentence(run_id, threshold)} ticketlab route uses that."

        lab.compute(lambda: lab.store.find(run_id).keep_threshold(threshold), kept)

    def action_train_again(self) -> None:
        lab = self.lab
        if self._nothing_planted:
            lab.open_variant(lab.variant.changed(label_noise=wrong_labels.NOISE_TO_TRY))
        elif self._view == "Suspects" and (suspects := self._found_suspects()):
            changes: dict[str, Value] = {"without_suspects": suspects.leave_out, "augment": "none"}
            lab.try_against_plain(Variant(lab.settings.changed(changes), code=lab.request.code))
