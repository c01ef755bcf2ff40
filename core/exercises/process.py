"""The process in which a student's code runs. Whatever that code does, the lab is not harmed."""

import codecs
import fcntl
import math
import os
import re
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from io import FileIO
from multiprocessing.connection import Pipe, wait
from typing import Any

from ticketlab.core.exercises.catalogue import MOST_PRINTED
from ticketlab.core.exercises.errors import CodeError
from ticketlab.core.system.limits import memory_limit
from ticketlab.core.training.student_code import StudentCode

SILENT_SECONDS = 20.0  # without an answer or a new batch, the code is taken to be stuck
_TICK_SECONDS = 0.1
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",  # until a run asks for more
    "OPENBLAS_NUM_THREADS": "1",  # numpy would reserve memory for each core
    "GOMP_SPINCOUNT": "1000",  # threads that wait long by spinning crawl on a crowded machine
    "PYTHONHASHSEED": "0",  # so that the order of a set cannot make two runs differ
    "PYTHONIOENCODING": "utf-8:replace",
}


def _nothing(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Listener:
    """What the caller wants to hear while a student's code works."""

    printed: Callable[[str], object] = _nothing
    waiting: Callable[[], object] = _nothing  # ten times a second. If it raises, the code is ended.


class CodeProcess:
    """Holds one object from `child/`, and calls its methods. Only one thread may call at a time."""

    def __init__(self, job: str, listener: Listener, folder: str | None = None) -> None:
        """`job` is its `module:Class`. Torch starts to load now, but no file runs until `open`."""
        self._listener, self._printed = listener, ""
        self._code = StudentCode("", "")
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._cleanup = ExitStack()
        self.close = weakref.finalize(self, self._cleanup.close)

        self._connection, their_connection = Pipe()
        self._cleanup.enter_context(self._connection)
        self._output, their_output = self._pipe()
        self._last_words, their_last_words = self._pipe()  # Python writes where it was, on a crash
        their_lifeline, _ = self._pipe()
        with their_connection, their_output, their_last_words, their_lifeline:
            given = [each.fileno() for each in (their_connection, their_last_words, their_lifeline)]
            # -P: a random.py or torch.py that lies in the student's folder is not imported.
            command = [sys.executable, "-P", "-u", "-m", f"{__package__}.child"]
            self._process = subprocess.Popen(
                [*command, job, str(given[0]), str(given[1]), str(memory_limit())],
                stdin=subprocess.DEVNULL,
                stdout=their_output,
                stderr=their_output,
                pass_fds=given,
                cwd=folder,
                env=os.environ | _ENVIRONMENT,
                start_new_session=True,  # away from the terminal, in a group of its own
            )
            self._cleanup.callback(_end_group, self._process)
            # However the lab ends, this pipe closes. The kernel then sends SIGIO to the whole
            # group, which ends it, even in the middle of an endless loop.
            fcntl.fcntl(their_lifeline, fcntl.F_SETOWN, -self._process.pid)
            fcntl.fcntl(their_lifeline, fcntl.F_SETFL, os.O_ASYNC)

    @property
    def alive(self) -> bool:
        return self.close.alive

    def open(self, code: StudentCode, *arguments: object, seconds: float | None = None) -> None:
        """Run the file, and make the object."""
        self._code = code
        try:
            self.call("ready", seconds=math.inf)  # the time that torch takes is not the student's
            self.call("open", code, *arguments, seconds=seconds)
        except CodeError:
            self.close()
            raise

    def call(
        self,
        method: str,
        *arguments: object,
        progress: Callable[[float], object] = _nothing,
        seconds: float | None = None,
    ) -> Any:
        try:
            try:
                self._connection.send((method, arguments))
                kind, value = self._reply(progress, seconds or SILENT_SECONDS)
            except (EOFError, ConnectionError):
                raise self._why_it_ended() from None
            finally:
                self._pass_on_output()
        except BaseException:
            self.close()
            raise
        if kind == "error":
            raise value
        return value

    def _reply(self, progress: Callable[[float], object], seconds: float) -> tuple[str, Any]:
        heard_at = ticked_at = time.monotonic()
        while True:
            if self._connection in wait([self._connection, *self._open_output()], _TICK_SECONDS):
                kind, value = self._connection.recv()
                if kind != "progress":
                    return kind, value
                heard_at = time.monotonic()
                progress(value)
            elif self._process.poll() is not None:
                raise EOFError
            elif time.monotonic() - heard_at > seconds:
                self._process.send_signal(signal.SIGABRT)
                stuck = f"Still busy here after {seconds:g} seconds. Is it an endless loop?"
                raise CodeError.at(self._code, self._last_line(), stuck)
            self._read_output()
            if time.monotonic() - ticked_at >= _TICK_SECONDS:
                ticked_at = time.monotonic()
                self._pass_on_output()
                self._listener.waiting()

    def _why_it_ended(self) -> CodeError:
        line, status = self._last_line(), self._process.returncode or 0
        if status < 0:
            return CodeError.at(self._code, line, f"Python crashed: {signal.strsignal(-status)}.")
        return CodeError.at(self._code, line, f"The code ended its process, with status {status}.")

    def _last_line(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        name = re.escape(self._code.name.encode("ascii", "backslashreplace"))
        found = re.search(rb'File "%s", line (\d+)' % name, self._last_words.read(2**16) or b"")
        return int(found[1]) if found else None

    def _open_output(self) -> list[int]:
        return [] if self._output.closed else [self._output.fileno()]

    def _read_output(self) -> None:
        if not self._output.closed:
            if (content := self._output.read(2**16)) == b"":
                self._output.close()
            self._printed = (self._printed + self._decoder.decode(content or b""))[-MOST_PRINTED:]

    def _pass_on_output(self) -> None:
        self._read_output()
        if printed := self._printed:
            self._printed = ""
            self._listener.printed(printed)

    def _pipe(self) -> tuple[FileIO, FileIO]:
        reading, writing = os.pipe()
        os.set_blocking(reading, False)
        keep = self._cleanup.enter_context
        return keep(FileIO(reading, "r")), keep(FileIO(writing, "w"))


def _end_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
