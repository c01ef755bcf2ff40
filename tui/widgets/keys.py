"""Keys that several tabs and dialogs share."""

from textual.binding import Binding, BindingType


def cursor_keys() -> list[BindingType]:
    """For a widget with `action_move(rows, pages)`."""
    return [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", "move(0, -1)"),
        Binding("pagedown", "move(0, 1)"),
    ]
