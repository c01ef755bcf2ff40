"""From the command line into the lab."""

from pathlib import Path

from ticketlab.core.reading.places import files_of
from ticketlab.core.system.limits import share_one_heap
from ticketlab.tui.app import LabApp
from ticketlab.tui.cli.classroom import checked_guide
from ticketlab.tui.cli.options import current_store
from ticketlab.tui.state.lab import Options, Request
from ticketlab.tui.terminal.launch import check_terminal, lacks_glyphs, launch


def open_lab(request: Request, threads: int, ascii: bool | None, guide: Path | None) -> None:
    files_of(request.source)  # a wrong path is refused before the screen clears
    if guide:
        checked_guide(guide)
    check_terminal()
    share_one_heap()
    ascii = lacks_glyphs() if ascii is None else ascii
    launch(LabApp(request, Options(current_store(), threads, ascii, guide)))
