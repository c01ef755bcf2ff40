"""The Augment tab: make copies of training tickets, judge them, and train with those that pass."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from ticketlab.core.augment import Rule, parse_swaps
from ticketlab.core.errors import LabError
from ticketlab.core.locations import typed_path
from ticketlab.core.review import Review, first_reviews, read_swaps
from ticketlab.core.tickets import Dataset
from ticketlab.core.variants import Variant
from ticketlab.tui.canvas import Canvas
from ticketlab.tui.cursor import Cursor
from ticketlab.tui.dialogs.prompt import Prompt
from ticketlab.tui.keys import cursor_keys
from ticketlab.tui.lab import Lab
from ticketlab.tui.tabs.base import Tab
from ticketlab.tui.views.chrome import notice
from ticketlab.tui.views.look import Fitted, panel, with_keys
from ticketlab.tui.views.review import evidence_panel, evidence_sentence, queue_view, rules_table
from ticketlab.tui.views.words import count


class AugmentTab(Tab):
    BINDINGS = [
        *cursor_keys(),
        Binding("left_square_bracket,shift+tab", "rule(-1)"),
        Binding("right_square_bracket,tab", "rule(1)"),
        Binding("y", "decide(True)"),
        Binding("n", "decide(False)"),
        Binding("Y", "decide_all(True)"),
        Binding("N", "decide_all(False)"),
        Binding("w", "write_swaps"),
        Binding("f", "load_swaps"),
        Binding("x", "train"),
    ]
    HINTS = [
        ("[ ]", "rule"),
        ("↑↓", "copy"),
        ("w", "write a swap"),
        ("f", "load swaps"),
        ("x", "train"),
    ]

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._dataset: Dataset | None = None
        self._reviews: list[Review] = []
        self._rule, self._copy = Cursor(), Cursor()

    def compose(self) -> ComposeResult:
        with Horizontal(id="upper"):
            yield Canvas("rules")
            yield Canvas("evidence")
        yield Canvas("queue")
        yield Canvas("notice")

    @property
    def _review(self) -> Review | None:
        return self._reviews[self._rule.within(len(self._reviews))] if self._reviews else None

    def showing(self) -> set[str]:
        return {"Swap"} if self._review and self._review.evidence else set()

    def draw(self) -> None:
        dataset = self.lab.plan.dataset if self.lab.plan else None
        if dataset and not (self._dataset and self._dataset.fingerprint == dataset.fingerprint):
            self._dataset, self._reviews = dataset, []
            self._add(
                partial(first_reviews, dataset, self.lab.settings.seed, self.lab.variant.copies)
            )
        review = self._review
        if review is None:
            self.show("rules", lambda: panel("Rules", Text("Making copies…", "muted")))
            self.show("notice", lambda: notice(self.lab, ""))
            return

        def rules(width: int, height: int) -> Text:
            page, chosen = self._rule.page(len(self._reviews), height - 1)
            return rules_table(self._reviews[page.start : page.stop], chosen, width)

        queue = Fitted(
            lambda width, height: queue_view(
                review, *self._copy.page(len(review.pairs), height // 2), self.lab.state.kept, width
            )
        )
        place = f"{self._rule.within(len(self._reviews)) + 1} of {len(self._reviews)}"
        used = count(sum(each.accepted_count for each in self._reviews), "copy", "copies")
        keys = with_keys("`y` `n` use this copy or not  `Y` `N` the whole rule")
        said = evidence_sentence(review.evidence) if review.evidence else ""
        self.show("rules", lambda: panel(f"Rule {place}", Fitted(rules), f"{used} in use"))
        self.show("evidence", lambda: evidence_panel(review))
        self.show("queue", lambda: panel("Original │ copy, and the router's answers", queue, keys))
        self.show(
            "notice", lambda: notice(self.lab, Text(said or "Only training tickets are copied."))
        )

    def _add(self, make: Callable[[], list[Review]], choose: bool = False) -> None:
        dataset = self._dataset

        def made(reviews: list[Review]) -> None:
            if dataset is self._dataset:
                known = [review.rule for review in self._reviews]
                self._reviews += [review for review in reviews if review.rule not in known]
                if choose and reviews:
                    self._rule.to([review.rule for review in self._reviews].index(reviews[0].rule))
                    self._copy.to(0)

        self.lab.compute(make, made)

    def action_move(self, rows: int, pages: int = 0) -> None:
        self._copy.move(rows, pages)

    def action_rule(self, by: int) -> None:
        if self._reviews:
            self._rule.to((self._rule.within(len(self._reviews)) + by) % len(self._reviews))
            self._copy.to(0)

    def action_decide(self, accept: bool) -> None:
        if (review := self._review) and review.pairs:
            review.decide(self._copy.within(len(review.pairs)), accept)
            self._copy.move(1)

    def action_decide_all(self, accept: bool) -> None:
        if review := self._review:
            review.decide_all(accept)

    def action_write_swaps(self) -> None:
        self._ask("A swap", "One way: kettle > lamp. Or a list: kettle, lamp, tent.", parse_swaps)

    def action_load_swaps(self) -> None:
        advice = "A text file with one swap or list on each line."
        self._ask("A file of swaps", advice, lambda name: read_swaps(typed_path(name.strip())))

    def _ask(self, heading: str, advice: str, read: Callable[[str], Sequence[Rule]]) -> None:
        def accept(text: str) -> None:
            rules = read(text) if text.strip() else []
            train, seed = self._dataset.train if self._dataset else (), self.lab.settings.seed
            self._add(lambda: [Review.of(rule, train, seed) for rule in rules], choose=True)

        self.app.push_screen(Prompt(self.lab, heading, advice, accept))

    def action_train(self) -> None:
        copies = tuple(copy for review in self._reviews for copy in review.accepted())
        if not copies:
            raise LabError("No copy is in use. Accept some with y, or a whole rule with Y.")
        settings = self.lab.settings.changed({"augment": "none", "without_suspects": 0})
        self.lab.try_against_plain(Variant(settings, copies))
