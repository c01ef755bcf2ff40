"""The ticket that the user puts to the kept router, and the mode to ask it in."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ticketlab.core.tickets import Ticket
from ticketlab.tui.state.background import Compute

if TYPE_CHECKING:
    from ticketlab.core.passes import Questioner, Spread
    from ticketlab.core.routing import TrainedRouter
    from ticketlab.core.training.protocol import Pass

PASSES = 5


@dataclass(frozen=True)
class Reading:
    text: str
    passes: "list[Pass]"
    spread: "Spread"
    teams: tuple[str, ...]
    epoch: int
    dropout: float
    knows_a_word: bool


class AskedTicket:
    def __init__(self, compute: "Compute | None" = None) -> None:
        self.train_mode = False
        self.chosen: str | None = None  # by the user, in place of the one suggested
        self.router: TrainedRouter | None = None
        self._suggested = ""
        self._dropout: float | None = None  # tried in place of the run's own
        self._questioner: Questioner | None = None
        self._reading: Reading | None = None
        self._spread: Spread | None = None

    def follow(self, router: "TrainedRouter | None", suggested: "Ticket | str | None") -> None:
        suggested = suggested.text if isinstance(suggested, Ticket) else suggested or ""
        if router is None:
            self._dropout = None
        if router is not self.router:
            self.router, self._suggested = router, suggested
            self._start_afresh()

    def switch_mode(self) -> None:
        self.train_mode = not self.train_mode
        self.ask_again()

    def choose(self, text: str) -> None:
        """An empty text goes back to the ticket that the router is least sure of."""
        self.chosen = text.strip() or None
        self._reading = self._spread = None

    def change_dropout(self, by: float) -> None:
        if questioner := self.questioner():
            self._dropout = round(min(max(questioner.dropout + by, 0), 0.9), 2)
            self._start_afresh()

    def ask_again(self) -> None:
        self._reading = None

    def questioner(self) -> "Questioner | None":
        if self.router and not self._questioner:
            from ticketlab.core.passes import Questioner  # noqa: PLC0415

            self._questioner = Questioner(self.router, self._dropout)
        return self._questioner

    def reading(self) -> Reading | None:
        """The same passes until something changes, however often the screen is drawn."""
        if self._reading is None and (questioner := self.questioner()):
            text, router = self.chosen or self._suggested, questioner.router
            self._spread = self._spread or questioner.spread(text)
            self._reading = Reading(
                text,
                questioner.ask(text, PASSES, self.train_mode),
                self._spread,
                router.teams,
                router.epoch,
                questioner.dropout,
                knows_a_word=not router.route(text)[0].unsure,
            )
        return self._reading

    def _start_afresh(self) -> None:
        self._questioner = self._reading = self._spread = None
