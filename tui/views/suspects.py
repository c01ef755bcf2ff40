"""Training tickets whose label is probably wrong."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from ticketlab.tui.views.formatting import number, plain
from ticketlab.tui.views.names import short_names
from ticketlab.tui.views.shapes import table

if TYPE_CHECKING:
    from ticketlab.core.suspects import Suspect


def suspects_table(
    suspects: Sequence["Suspect"],
    width: int,
    first: int = 0,
    chosen: int | None = None,
    teams: Sequence[str] = (),
) -> Text:
    most = width // 7
    shown = (team for suspect in suspects for team in (suspect.ticket.team, suspect.suggested))
    names = short_names(teams or shown, most)
    rows: list[list[str | Text]] = [
        [
            str(rank),
            plain(suspect.ticket.id, most),
            number(suspect.score, 2, "+"),
            Text(names[suspect.ticket.team], "bad"),
            Text(names[suspect.suggested], "good"),
            plain(suspect.ticket.text, width),
        ]
        for rank, suspect in enumerate(suspects, first + 1)
    ]
    return table(["#", "id", "score", "label", "suggested", "text"], rows, "rlrll*", width, chosen)
