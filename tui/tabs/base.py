"""What every tab has in common."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from rich.console import RenderableType
from textual.widget import Widget

from ticketlab.tui.state.lab import Lab
from ticketlab.tui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from ticketlab.tui.views.chrome import Hints


class Tab(Widget, can_focus=True):
    """Its keys change the lab or the tab's own state. The app then calls `draw`."""

    HINTS: ClassVar["Hints"] = ()

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.lab = lab

    def hints(self) -> "Hints":
        """For the bottom line, the most useful first."""
        return self.HINTS

    def showing(self) -> set[str]:
        """The names of the views on the screen, by which the guide knows what was looked at."""
        return set()

    def draw(self) -> None:
        raise NotImplementedError

    def show(self, canvas: str, view: Callable[[], RenderableType]) -> None:
        """The view is made only if the canvas is on the screen at this size."""
        found = self.query_one(f"#{canvas}", Canvas)
        if found.display:
            found.show(view())
