"""The `ticketlab` command, and the one place where errors become messages."""

import atexit
import codecs
import gc
import io
import os
import signal
import sys

import click

from ticketlab.core.errors import LabError, as_lab_error
from ticketlab.tui.cli.lab import lab
from ticketlab.tui.cli.output import say
from ticketlab.tui.terminal.ascii import to_ascii


def main() -> None:
    if sys.stdin is None or sys.stdout is None:
        sys.exit("ticketlab needs its stdin and stdout open. Redirect them to /dev/null instead.")
    _never_fail_on_a_glyph()
    if os.environ.get("NO_COLOR") == "":  # by no-color.org that is not set, but Textual obeys it
        del os.environ["NO_COLOR"]
    os.environ.setdefault("TEXTUAL_FPS", "240")  # a change waits for the next tick; idle has none
    gc.set_threshold(50_000, 20, 100)  # with torch loaded, a full collection takes four frames
    status = None
    # Taking torch apart at exit costs half a second. Exit handlers added later run before this.
    atexit.register(lambda: status == 0 and os._exit(0))
    try:
        returned = lab.main(prog_name="ticketlab", standalone_mode=False)
        sys.stdout.flush()
        status = returned or 0
        sys.exit(status)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.UsageError as error:
        where = error.ctx.command_path if error.ctx else "ticketlab"
        say(f"{error.format_message()}\nSee: {where} --help")
    except (LabError, MemoryError) as error:
        say(as_lab_error(error))
    except click.Abort:
        sys.exit(128 + signal.SIGINT)
    except OSError as error:  # a full disk under stdout, say
        say(f"{error.filename or 'Cannot go on'}: {error.strerror or error}.")
        os._exit(2)  # a normal exit would try the same write again
    sys.exit(2)


def _never_fail_on_a_glyph() -> None:
    def stand_in(error: UnicodeError) -> tuple[bytes, int]:
        assert isinstance(error, UnicodeEncodeError)
        text = to_ascii(error.object[error.start : error.end])
        return text.encode("ascii", "replace"), error.end

    codecs.register_error("ticketlab", stand_in)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="ticketlab")
