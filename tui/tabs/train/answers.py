"""The Train tab's dropout panel: one ticket, asked five times."""

from rich.panel import Panel
from rich.text import Text

from ticketlab.core.settings import Settings
from ticketlab.tui.state.asked_ticket import Reading
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.tabs.frame import no_answer
from ticketlab.tui.views.formatting import number
from ticketlab.tui.views.modes import MARKS, mode_name, ticket_line
from ticketlab.tui.views.names import short_names
from ticketlab.tui.views.shapes import Fitted, bar, cell, lines, panel, with_keys

_TITLE = "Same ticket, five times · "


def answers_panel(lab: Lab) -> Panel:
    asked, reading = lab.asked, lab.asked.latest
    title = Text.assemble(_TITLE, mode_name(asked.train_mode))
    if reading is None:
        return panel(title, no_answer(lab))
    title += f" · weights of epoch {reading.question.router.epoch}"
    if not reading.is_own_dropout:
        title += f" · p {reading.dropout:g}"
    verdict = with_keys(
        "Asking the router…" if asked.working else _verdict(reading, lab.settings), "plain"
    )
    return panel(title, Fitted(lambda width, _: _answers(reading, width)), verdict, note_left=True)


def _answers(reading: Reading, width: int) -> Text:
    each = (width + 1) // len(reading.passes)
    names, room = short_names(reading.teams, each - 7), min(20, each - 6)
    answers, bars = [], []
    for one in reading.passes:
        mark, style = MARKS[reading.is_right(one.team)]
        answers.append(f"{names[reading.teams[one.team]]} {number(one.probability, 3)}")
        differs = reading.train_mode and one.team != reading.spread.steady.team
        sure = bar(one.probability, room, style)
        bars.append(Text.assemble((mark, style), " ", sure, (" ≠" * differs, "train")))
    rows = (Text(" ").join(cell(part, each - 1) for part in row) for row in (answers, bars))
    question = reading.question
    return lines(ticket_line(question.text, question.right_team, reading.teams, width), *rows)


def _verdict(reading: Reading, settings: Settings) -> str:
    """Judged from the answers, since a student's own code may have dropout on in either mode."""
    if not reading.knows_a_word:
        return "The router knows none of these words, so its answer means little."
    if not reading.train_mode and reading.varies:
        return "Different answers from your predict: it needs network.eval()."
    dropout = "dropout" if reading.dropout else "word dropout"
    if not reading.varies:
        if not (reading.dropout or settings.word_dropout):
            return "Nothing varies: with dropout 0, train mode switches no neuron off."
        if reading.train_mode:
            return "Dropout is on, but it changed nothing this time. `a` asks again."
        return f"The same answer every time: {dropout} is off. `m` turns it on."
    if len({(one.team, round(one.probability, 3)) for one in reading.passes}) == 1:
        return "Dropout is on, but the router is so sure that three decimals hide it."
    if any(one.team != reading.spread.steady.team for one in reading.passes):
        return f"Different answers: {dropout} is on. ≠ means: not eval mode's team."
    return f"Different answers: {dropout} is on. `a` asks again."
