"""Train mode and eval mode, and the answers in them, as two tabs show them."""

from rich.text import Text

from ticketlab.tui.views.formatting import plain, quoted
from ticketlab.tui.views.names import short_names
from ticketlab.tui.views.shapes import apart

# For a right answer, a wrong one, and one to a ticket whose team nobody knows.
MARKS = {True: ("✓", "good"), False: ("✗", "bad"), None: (" ", "plain")}


def mode_name(train_mode: bool) -> Text:
    return Text("TRAIN mode", "train") if train_mode else Text("EVAL mode")


def ticket_line(text: str, right_team: str | None, teams: tuple[str, ...], width: int) -> Text:
    team = Text()
    if right_team is not None:
        name = short_names(teams, width // 4).get(right_team) or plain(right_team, width // 4)
        team = Text.assemble((" right team: ", "muted"), (name, "good"))
    return apart(Text(quoted(text, max(2, width - team.cell_len - 3)), "italic"), team, width)
