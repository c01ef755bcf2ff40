"""Saving the chart on the screen as a picture."""

from pathlib import Path

from ticketlab.core.system.locations import typed_path
from ticketlab.tui.dialogs.prompt import Prompt
from ticketlab.tui.exports import free_name
from ticketlab.tui.pictures import Picture, check_picture_path, save_picture
from ticketlab.tui.state.lab import Lab
from ticketlab.tui.views.formatting import plain


class PicturePrompt(Prompt):
    HINTS = [("enter", "save")]

    def __init__(self, lab: Lab, picture: Picture, stem: str) -> None:
        advice = "End the name in .png, .svg or .pdf."
        name = f"{free_name(Path(), stem, '.png')}.png"
        super().__init__(lab, "Save the chart as an image", advice, self._save, name)
        self._picture = picture

    def _save(self, typed: str) -> None:
        lab, path = self.lab, typed_path(typed.strip())
        check_picture_path(path)

        def saved(_: object) -> None:
            lab.hint = f"Saved {plain(str(path.absolute()))}".replace("`", "'")

        lab.hint = "Drawing the image…"
        lab.compute(lambda: save_picture(self._picture, path), saved)
