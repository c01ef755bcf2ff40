"""What every tab has in common."""

from collections.abc import Callable
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.widget import Widget

from ticketlab.tui.state.lab import Lab
from ticketlab.tui.tabs.frame import notice
from ticketlab.tui.views.chrome import Hints
from ticketlab.tui.views.help import Help
from ticketlab.tui.widgets.canvas import Canvas


class Tab(Widget, can_focus=True):
    """Its keys change the lab or the tab's own state. The app then calls `draw`."""

    HINTS: ClassVar[Hints] = ()
    SHOWS_TASK: ClassVar[bool] = True  # whether the guide's task stands below it

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.lab = lab

    def hints(self) -> Hints:
        """For the bottom line, the most useful first."""
        return self.HINTS

    def explain(self) -> Help:
        """What `?` says about the view that is open."""
        return Help(type(self).__name__.removesuffix("Tab"), "", self.hints())

    def showing(self) -> set[str]:
        """The names of the views on the screen, by which the guide knows what was looked at."""
        return set()

    def ready(self) -> bool:
        """Start the quick background jobs that `draw` needs, and say whether all are done.

        The frame waits a moment for them, so that one change costs one frame.
        """
        return True

    def draw(self) -> None:
        raise NotImplementedError

    def show(self, canvas: str, view: Callable[[], RenderableType]) -> None:
        """The view is made only if the canvas is on the screen at this size."""
        if self.has_room_for(canvas):
            self.query_one(f"#{canvas}", Canvas).show(view())

    def has_room_for(self, canvas: str) -> bool:
        return all(node.display for node in self.query_one(f"#{canvas}").ancestors_with_self)

    def say(self, sentence: str | Text) -> None:
        """Show it on the canvas called notice. A `str` is our own text, with `keys`."""
        self.show("notice", lambda: notice(self.lab, sentence))
