"""The whole validation set, scored several times in each mode."""

from dataclasses import dataclass

from rich.panel import Panel
from rich.text import Text

from ticketlab.core.inputs.corpus import Examples
from ticketlab.core.passes import Questioner, Scores
from ticketlab.core.routing import TrainedRouter
from ticketlab.tui.views.formatting import count, number, percent
from ticketlab.tui.views.modes import mode_name
from ticketlab.tui.views.shapes import Fitted, panel, table

_TRIES = 5


@dataclass(frozen=True)
class BothModes:
    tickets: int
    train: Scores
    eval: Scores

    @classmethod
    def of(
        cls, router: TrainedRouter, dropout: float | None, valid: Examples, seed: int
    ) -> "BothModes":
        questioner = Questioner(router, dropout, seed)
        return cls(len(valid), *(questioner.scores(valid, _TRIES, mode) for mode in (True, False)))


def scores_panel(both: BothModes) -> Panel:
    def draw(width: int, _height: int) -> Text:
        tries = min(_TRIES, max(2, (width - 28) // 8))
        rows: list[list[str | Text]] = []
        for train_mode, scores in (True, both.train), (False, both.eval):
            accuracies = map(percent, [*scores.accuracies[:tries], scores.mean_accuracy])
            losses = map(number, [*scores.losses[:tries], scores.mean_loss])
            rows += [[mode_name(train_mode), "accuracy", *accuracies], ["", "loss", *losses]]
        header = ["", "", *(f"try {n + 1}" for n in range(tries)), "mean"]
        return table(header, rows, "ll" + "r" * (tries + 1))

    title = f"{count(both.tickets, 'validation ticket')}, scored {_TRIES} times in each mode"
    return panel(title, Fitted(draw))


def scores_sentence(both: BothModes) -> str:
    train, steady = both.train, both.eval
    if steady.move:
        return "Even eval mode's scores move: your predict needs network.eval()."
    if not train.move:
        return "Nothing is dropped, so the two modes give the same scores every time."
    low, high = percent(min(train.accuracies)), percent(max(train.accuracies))
    moves = "scores move by chance"
    if low != high:
        moves = f"accuracy moves by chance, from {low} to {high}"
    loss = "worse" if train.mean_loss > steady.mean_loss else "lower by luck"
    return (
        f"In train mode the {moves}, and the loss is {loss}: {number(train.mean_loss)} against "
        f"{number(steady.mean_loss)}. A lucky try is no reason to keep dropout on."
    )
