"""The Augment tab: make copies of training tickets, judge them, and train with those that pass."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from ticketlab.core.augment.approval import Approval, first_approvals, read_swaps
from ticketlab.core.augment.rules import Rule, parse_swaps
from ticketlab.core.errors import LabError
from ticketlab.core.routing import Routed
from ticketlab.core.system.locations import typed_path
from ticketlab.core.tickets import Dataset
from ticketlab.core.variants import Variant
from ticketlab.tui.dialogs.prompt import Prompt
from ticketlab.tui.state.background import Remembered
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.tabs.augment.copies import answers_to, evidence_panel, queue_view, rules_table
from ticketlab.tui.tabs.base import Tab
from ticketlab.tui.views.formatting import count
from ticketlab.tui.views.help import Help
from ticketlab.tui.views.shapes import Fitted, panel, with_keys
from ticketlab.tui.views.swaps import evidence_sentence
from ticketlab.tui.widgets.canvas import Canvas
from ticketlab.tui.widgets.cursor import Cursor
from ticketlab.tui.widgets.keys import cursor_keys

_HELP = Help(
    "Augment",
    "More training tickets help against overfitting, and a rule makes new ones out of old ones. "
    "That is safe only if a copy still belongs to the team on its label.\n\n"
    "Each row shows a ticket beside its copy, and below them what the kept router answers. A "
    "copy is used (✓), left out (✗), or waits for you (?).",
    [
        ("[ ]  ↑ ↓", "Choose a rule; choose a copy"),
        ("y n  Y N", "Use this copy, or not; the same for the whole rule"),
        ("w  f", "Write a swap; load a file of swaps"),
        ("x", "Train with the copies in use, and compare with the plain run"),
    ],
    ["copy", "swap", "train"],
)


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
        self._approvals: list[Approval] = []
        self._rule, self._copy, self._copies_on_page = Cursor(), Cursor(), 0
        self._answers = Remembered[dict[str, Routed]](lab.compute)

    def compose(self) -> ComposeResult:
        with Horizontal(id="upper"):
            yield Canvas("rules")
            yield Canvas("evidence")
        yield Canvas("queue")
        yield Canvas("notice")

    @property
    def _approval(self) -> Approval | None:
        return self._approvals[self._rule.within(len(self._approvals))] if self._approvals else None

    def showing(self) -> set[str]:
        return {"Swap"} if self._approval and self._approval.evidence else set()

    def explain(self) -> Help:
        return _HELP

    def ready(self) -> bool:
        self._answers_on_page()
        return not self._answers.working

    def _answers_on_page(self) -> dict[str, Routed] | None:
        """The kept router's, by text. Some may be missing while it is being asked."""
        approval, router = self._approval, self.lab.state.kept
        if not (approval and router):
            return None
        page, _ = self._copy.page(len(approval.pairs), self._copies_on_page)
        texts = [each.text for pair in approval.pairs[page.start : page.stop] for each in pair]
        return self._answers.get(answers_to, router, texts) or self._answers.latest or {}

    def draw(self) -> None:
        dataset = self.lab.plan.dataset if self.lab.plan else None
        if dataset and not (self._dataset and self._dataset.fingerprint == dataset.fingerprint):
            self._dataset, self._approvals = dataset, []
            self._add(
                partial(first_approvals, dataset, self.lab.settings.seed, self.lab.variant.copies)
            )
        approval = self._approval
        if approval is None:
            self.show("rules", lambda: panel("Rules", Text("Making copies…", "muted")))
            self.say("")
            return

        def rules(width: int, height: int) -> Text:
            page, chosen = self._rule.page(len(self._approvals), height - 1)
            return rules_table(self._approvals[page.start : page.stop], chosen, width)

        teams = self._dataset.teams if self._dataset else ()

        def queue(width: int, height: int) -> RenderableType:
            self._copies_on_page = height // 2
            page, chosen = self._copy.page(len(approval.pairs), self._copies_on_page)
            return queue_view(approval, page, chosen, self._answers_on_page(), teams, width)

        place = f"{self._rule.within(len(self._approvals)) + 1} of {len(self._approvals)}"
        used = count(sum(each.accepted_count for each in self._approvals), "copy", "copies")
        keys = with_keys("`y` `n` use this copy or not  `Y` `N` the whole rule")
        said = evidence_sentence(approval.evidence) if approval.evidence else ""
        self.show("rules", lambda: panel(f"Rule {place}", Fitted(rules), f"{used} in use"))
        self.show("evidence", lambda: evidence_panel(approval, teams))
        self.show(
            "queue", lambda: panel("Original │ copy, and the router's answers", Fitted(queue), keys)
        )
        self.say(Text(said or "Only training tickets are copied."))

    def _add(self, make: Callable[[], list[Approval]], choose: bool = False) -> None:
        dataset = self._dataset

        def made(approvals: list[Approval]) -> None:
            if dataset is self._dataset:
                known = [approval.rule for approval in self._approvals]
                self._approvals += [
                    approval for approval in approvals if approval.rule not in known
                ]
                if choose and approvals:
                    self._rule.to(
                        [approval.rule for approval in self._approvals].index(approvals[0].rule)
                    )
                    self._copy.to(0)

        self.lab.compute(make, made)

    def action_move(self, rows: int, pages: int = 0) -> None:
        self._copy.move(rows, pages)

    def action_rule(self, by: int) -> None:
        if self._approvals:
            self._rule.to((self._rule.within(len(self._approvals)) + by) % len(self._approvals))
            self._copy.to(0)

    def action_decide(self, accept: bool) -> None:
        if (approval := self._approval) and approval.pairs:
            approval.decide(self._copy.within(len(approval.pairs)), accept)
            self._copy.move(1)

    def action_decide_all(self, accept: bool) -> None:
        if approval := self._approval:
            approval.decide_all(accept)

    def action_write_swaps(self) -> None:
        self._ask("A swap", "One way: kettle > lamp. Or a list: kettle, lamp, tent.", parse_swaps)

    def action_load_swaps(self) -> None:
        advice = "A text file with one swap or list on each line."
        self._ask("A file of swaps", advice, lambda name: read_swaps(typed_path(name.strip())))

    def _ask(self, heading: str, advice: str, read: Callable[[str], Sequence[Rule]]) -> None:
        def accept(text: str) -> None:
            rules = read(text) if text.strip() else []
            train, seed = self._dataset.train if self._dataset else (), self.lab.settings.seed
            self._add(lambda: [Approval.of(rule, train, seed) for rule in rules], choose=True)

        self.app.push_screen(Prompt(self.lab, heading, advice, accept))

    def action_train(self) -> None:
        copies = tuple(copy for approval in self._approvals for copy in approval.accepted())
        if not copies:
            raise LabError("No copy is in use. Accept some with y, or a whole rule with Y.")
        settings = self.lab.settings.changed({"augment": "none", "without_suspects": 0})
        self.lab.try_against_plain(Variant(settings, copies, self.lab.request.code))
