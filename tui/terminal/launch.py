"""Running the lab on a real terminal, and leaving it at once however it ends."""

import asyncio
import os
import select
import signal
import sys
import threading
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

from ticketlab.core.errors import LabError
from ticketlab.tui.app import LabApp
from ticketlab.tui.terminal.input import accept_any_byte
from ticketlab.tui.views.formatting import plain, plain_lines
from ticketlab.tui.views.runs import not_saved_sentence

_TIDY_SECONDS = 0.15  # for the worker to remove the epoch that it trained ahead


def check_terminal() -> None:
    streams = sys.stdin, sys.stdout, sys.stderr
    if not all(s and s.isatty() for s in streams) or os.environ.get("TERM") == "dumb":
        raise LabError(
            "The lab needs a terminal (over SSH: ssh -t). Without one, use: ticketlab train"
        )


def lacks_glyphs() -> bool:
    """Whether the terminal or the locale is one that cannot show braille."""
    term = os.environ.get("TERM", "")
    environment = _first_environment()
    locale = next(filter(None, map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
    _, _, charset = locale.lower().partition(".")
    return (
        term.startswith(("linux", "vt", "putty"))
        or locale in ("C", "POSIX")
        or not (charset or "utf").startswith("utf")
        or not sys.stderr.encoding.lower().startswith("utf")
    )


def _first_environment() -> Mapping[str, str]:
    """As the shell gave it. In the C locale, Python overwrites LC_CTYPE before any of this runs."""
    try:
        entries = os.fsdecode(Path("/proc/self/environ").read_bytes()).split("\0")
    except OSError:  # not Linux
        return os.environ
    return {name: value for name, _, value in (entry.partition("=") for entry in entries)}


def wait_for_hang_up(terminal: int) -> bool:
    """False if that cannot be watched: macOS answers POLLNVAL for a terminal that is alive."""
    watch = select.poll()
    watch.register(terminal, select.POLLHUP)
    return any(events & select.POLLHUP for _, events in watch.poll())


def launch(app: LabApp) -> NoReturn:
    def leave(status: int) -> NoReturn:
        # A normal exit would wait for threads that may be deep inside torch. Nothing is lost by
        # not waiting: an epoch is on the disk before it is shown.
        app.lab.close()
        app.lab.worker.tidy.wait(_TIDY_SECONDS)
        os._exit(status)

    def watch_the_terminal() -> None:
        """It can vanish without a signal, and Textual would then spin for ever."""
        if wait_for_hang_up(sys.stdin.fileno()):
            leave(128 + signal.SIGHUP)

    loop = asyncio.new_event_loop()
    # Not on the loop: once the terminal is gone, a failed write can block that for good.
    signal.signal(signal.SIGHUP, lambda number, _: leave(128 + number))
    for number in signal.SIGTERM, signal.SIGINT:
        loop.add_signal_handler(number, app.exit, None, 128 + number)
    threading.Thread(target=watch_the_terminal, daemon=True).start()
    accept_any_byte()

    try:
        # With the mouse left to the terminal, text can be selected and copied as anywhere else.
        error = app.run(loop=loop, mouse=False)
    except Exception:
        traceback.print_exc()
        leave(1)
    if error:
        print(plain_lines(error), file=sys.stderr, flush=True)
        leave(2)
    state = app.lab.state
    if state.save_problem:
        print(not_saved_sentence(state, app.lab.store), file=sys.stderr, flush=True)
    elif state.run_id:
        print(f"Saved as run {plain(state.run_id)}. To reopen it: ticketlab resume", flush=True)
    crashed = app.return_code is None  # Textual sets none when its input thread fails
    leave(app.return_code or int(crashed or bool(state.save_problem)))
