"""A real process on a real pseudo-terminal, with an emulator to read its screen."""

import fcntl
import os
import re
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import pyte

from support.forked import Forked, own_the_terminal

TICKETLAB = str(Path(sys.executable).with_name("ticketlab"))
_UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[(?:[<>]\d*u|\?\d+\$p)")


class Terminal:
    """With `signals=False` it is not the process's controlling terminal, so no SIGHUP comes.

    `forked` is for tests of anything but start-up. Such a process first runs the code in `prepare`.
    """

    def __init__(
        self, *command, size=(80, 24), env=None, cwd=None, signals=True, forked=False, prepare=""
    ):
        self._master, self._slave = os.openpty()
        self._screen = pyte.Screen(*size)
        self._parser = pyte.ByteStream(self._screen)
        self.resize(*size)
        self.output = b""
        self.heard_at = self.started_at = time.perf_counter()
        self.first_modes = self.modes()
        environment = {
            name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")
        }
        environment |= {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"} | (env or {})
        words = [str(word) for word in command]
        if forked:
            files = [os.ttyname(self._slave)] * 3
            self.process = Forked(words, files, environment, cwd, signals, prepare)
            return
        self.process = subprocess.Popen(
            words,
            stdin=self._slave,
            stdout=self._slave,
            stderr=self._slave,
            env=environment,
            cwd=cwd,
            start_new_session=True,
            preexec_fn=own_the_terminal if signals else None,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    @property
    def text(self):
        return "\n".join(self._screen.display)

    def modes(self):
        return termios.tcgetattr(self._slave)

    def type(self, keys):
        """Gives the time at which they were sent."""
        sent_at = time.perf_counter()
        os.write(self._master, keys if isinstance(keys, bytes) else keys.encode())
        return sent_at

    def resize(self, columns, rows):
        self._screen.resize(rows, columns)
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def listen(self, seconds):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self._read(left)

    def expect(self, pattern, timeout=90):
        end = time.perf_counter() + timeout
        while not (found := re.search(pattern, self.text)):
            if not self._read(0.1) and (
                time.perf_counter() > end or self.process.poll() is not None
            ):
                self.listen(0.1)
                assert re.search(pattern, self.text), f"never showed {pattern!r}:\n{self.text}"
            assert time.perf_counter() < end + 1, f"never showed {pattern!r}:\n{self.text}"
        return found

    def exit_status(self, timeout=30):
        end = time.perf_counter() + timeout
        while self.process.poll() is None:
            assert time.perf_counter() < end, f"still running:\n{self.text}"
            self._read(0.005)
        self.ended_at = time.perf_counter()
        while self._read(0):
            pass
        return self.process.returncode

    def hang_up(self):
        if self._master is not None:
            os.close(self._slave)
            os.close(self._master)
            self._master = None

    def _read(self, timeout):
        if self._master is None:
            time.sleep(timeout)
            return False
        burst = b""
        while len(burst) < 100_000 and select.select([self._master], [], [], timeout)[0]:
            burst += os.read(self._master, 65536)
            self.heard_at, timeout = time.perf_counter(), 0.001
        self.output += burst
        self._parser.feed(_UNKNOWN_TO_PYTE.sub(b"", burst))
        return bool(burst)
