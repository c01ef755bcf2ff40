"""The ticket that the user puts to the kept router, and the mode to ask it in."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ticketlab.core.passes import Pass, Questioner
    from ticketlab.core.routing import TrainedRouter

PASSES = 5


@dataclass(frozen=True)
class Reading:
    text: str
    passes: "list[Pass]"
    steady: "Pass"  # eval mode's answer
    teams: tuple[str, ...]
    epoch: int
    dropout: float
    knows_a_word: bool


class Probe:
    def __init__(self) -> None:
        self.train_mode = False
        self.chosen: str | None = None  # by the user, in place of the one suggested
        self._suggested = ""
        self._questioner: Questioner | None = None
        self._reading: Reading | None = None

    def follow(self, router: "TrainedRouter | None", suggested: str) -> None:
        if router is not (self._questioner and self._questioner.router):
            self._suggested = suggested
            self._questioner = _questioner(router) if router else None
            self.ask_again()

    def switch_mode(self) -> None:
        self.train_mode = not self.train_mode
        self.ask_again()

    def choose(self, text: str) -> None:
        """An empty text goes back to the ticket that the router is least sure of."""
        self.chosen = text.strip() or None
        self.ask_again()

    def ask_again(self) -> None:
        self._reading = None

    def reading(self) -> Reading | None:
        """The same passes until something changes, however often the screen is drawn."""
        if self._reading is None and (questioner := self._questioner):
            text, router = self.chosen or self._suggested, questioner.router
            self._reading = Reading(
                text,
                questioner.ask(text, PASSES, self.train_mode),
                questioner.ask(text, 1, train_mode=False)[0],
                router.teams,
                router.epoch,
                questioner.dropout,
                knows_a_word=not router.route(text)[0].unsure,
            )
        return self._reading


def _questioner(router: "TrainedRouter") -> "Questioner":
    from ticketlab.core.passes import Questioner

    return Questioner(router)
