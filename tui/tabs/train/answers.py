"""The Train tab's dropout panel: one ticket, asked five times."""

from typing import TYPE_CHECKING

from rich.panel import Panel
from rich.text import Text

from ticketlab.tui.views.formatting import count, number, plain, quoted
from ticketlab.tui.views.modes import NO_ROUTER, mode_name
from ticketlab.tui.views.shapes import Fitted, bar, cell, lines, panel, with_keys

if TYPE_CHECKING:
    from ticketlab.tui.state.asked_ticket import AskedTicket, Reading


def answers_panel(asked: "AskedTicket") -> Panel:
    title = Text.assemble("Same ticket, five times · ", mode_name(asked.train_mode))
    reading = asked.reading()
    if reading is None:
        return panel(title, with_keys(NO_ROUTER, "muted"))

    def draw(width: int, height: int) -> Text:
        each = (width + 1) // len(reading.passes)
        answers, bars = Text(), Text()
        for one in reading.passes:
            style = "" if one.team == reading.spread.steady.team else "bad"
            team = plain(reading.teams[one.team], max(2, each - 7))
            answers += (
                cell(Text(f"{team} {number(one.probability, 3)}", f"{style}"), each - 1) + " "
            )
            bars += bar(one.probability, min(20, each - 2), style or "good")
            bars += " " * (each - min(20, each - 2))
        answers.rstrip()
        bars.rstrip()
        roomy = [bars] if height > 3 else []
        ticket = Text(quoted(reading.text, width - 2), "italic")
        return lines(ticket, answers, *roomy, with_keys(_verdict(reading, asked.train_mode)))

    title += f" · weights of epoch {reading.epoch}"
    if asked.router and reading.dropout != asked.router.model.dropout:
        title += f" · p {reading.dropout:g}"
    return panel(title, Fitted(draw), with_keys("`a` ask again  `t` your own ticket"))


def _verdict(reading: "Reading", train_mode: bool) -> str:
    if not reading.knows_a_word:
        return "The router knows none of these words, so its answer means little."
    if not reading.dropout:
        return "Nothing varies: with dropout 0, train mode switches no neuron off."
    if not train_mode:
        return "The same answer every time: dropout is off. `m` turns it on."
    teams = count(len({one.team for one in reading.passes}), "team")
    if len({(one.team, round(one.probability, 3)) for one in reading.passes}) == 1:
        return "Dropout is on, but the router is so sure that three decimals hide it."
    return f"Different answers: dropout is on. {len(reading.passes)} passes, {teams}."
