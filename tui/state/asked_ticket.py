"""The ticket that the user puts to the kept router, and the mode to ask it in."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ticketlab.core.errors import LabError
from ticketlab.core.tickets import Ticket
from ticketlab.tui.state.background import Compute, Remembered

if TYPE_CHECKING:
    from ticketlab.core.passes import Spread
    from ticketlab.core.routing import TrainedRouter
    from ticketlab.core.training.protocol import Pass

PASSES = 5


@dataclass(frozen=True)
class Question:
    router: "TrainedRouter"
    text: str
    right_team: str | None  # None for a ticket that the user typed
    dropout: float | None  # tried in place of the run's own


@dataclass(frozen=True)
class Reading:
    """The router's answers to a question."""

    question: Question
    train_mode: bool
    passes: "list[Pass]"
    spread: "Spread"
    dropout: float
    is_own_dropout: bool
    knows_a_word: bool

    @property
    def teams(self) -> tuple[str, ...]:
        return self.question.router.teams

    @property
    def varies(self) -> bool:
        return len({one.probabilities.tobytes() for one in self.passes}) > 1

    def is_right(self, team: int) -> bool | None:
        right_team = self.question.right_team
        return None if right_team is None else self.teams[team] == right_team


class AskedTicket:
    """The router is asked in the background, so that no network runs on the screen's thread."""

    def __init__(self, compute: Compute) -> None:
        self.train_mode = False
        self.chosen: str | None = None  # by the user, in place of the one suggested
        self.router: TrainedRouter | None = None
        self.dropout: float | None = None  # tried in place of the run's own
        self._compute = compute
        self._chosen_team: str | None = None
        self._suggested: Ticket | None = None
        self.askings = 0  # each has random numbers of its own
        self._reading = Remembered[Reading](compute)

    @property
    def latest(self) -> Reading | None:
        """What to show: the reading, or until it is there, the one before."""
        return self.reading() or self._reading.latest

    @property
    def working(self) -> bool:
        return self.reading() is None and self._reading.working

    @property
    def error(self) -> LabError | None:
        return self._reading.error

    def reading(self) -> Reading | None:
        """The same passes until something changes, however often the screen is drawn."""
        if not self.router or not self._suggested:
            return None
        text, team = self._suggested.text, self._suggested.team
        question = Question(self.router, text, team, self.dropout)
        if self.chosen:
            question = replace(question, text=self.chosen, right_team=self._chosen_team)
        return self._reading.get(self._read, question, self.train_mode, self.askings)

    def follow(self, router: "TrainedRouter | None", suggested: Ticket | None) -> None:
        if router is None and self.router:
            self.dropout, self._reading = None, Remembered(self._compute)
        self.router, self._suggested = router, suggested

    def switch_mode(self) -> None:
        self.train_mode = not self.train_mode
        self.ask_again()

    def choose(self, text: str, right_team: str | None = None) -> None:
        """An empty text goes back to the suggested ticket."""
        self.chosen, self._chosen_team = text.strip() or None, right_team
        self.ask_again()

    def change_dropout(self, by: float) -> None:
        if reading := self._reading.latest:
            before = reading.dropout if self.dropout is None else self.dropout
            self.dropout = round(min(max(before + by, 0), 0.9), 2)

    def ask_again(self) -> None:
        self.askings += 1

    def _read(self, question: Question, train_mode: bool, seed: int) -> Reading:
        from ticketlab.core.passes import Questioner  # noqa: PLC0415 - loads numpy

        router, text, earlier = question.router, question.text, self._reading.latest
        questioner = Questioner(router, question.dropout, seed)
        return Reading(
            question,
            train_mode,
            questioner.ask(text, PASSES, train_mode),
            earlier.spread if earlier and earlier.question == question else questioner.spread(text),
            questioner.dropout,
            is_own_dropout=questioner.dropout == router.model.dropout,
            knows_a_word=router.vocabulary.knows_a_word(router.vocabulary.count([text]))[0],
        )
