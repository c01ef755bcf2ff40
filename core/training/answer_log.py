"""Every epoch's answers, in memory that does not grow with the epochs."""

import mmap
import os
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import IO, overload

import numpy as np

from ticketlab.core.training.measuring import Answers

BYTES_IN_MEMORY = 16_000_000  # enough for 2,400 epochs of 600 tickets


class AnswerLog:
    """Keeps the latest epochs in memory, and moves older ones to a file that has no name.

    One thread may add while others read.
    """

    def __init__(self) -> None:
        self._epochs: list[Answers | None] = []  # None: in the file
        self._in_file = 0
        self._layout = np.dtype([])  # of one epoch: its arrays, end to end

    def plus(self, answers: Answers) -> "LoggedAnswers":
        """Add an epoch, and give all the epochs so far."""
        columns = vars(answers).items()
        self._layout = np.dtype([(name, c.dtype, c.shape) for name, c in columns], align=True)
        self._epochs.append(answers)
        if len(self._epochs) - self._in_file > max(1, BYTES_IN_MEMORY // self._layout.itemsize):
            with suppress(OSError):  # on a full disk, they stay in memory
                self._move_oldest_to_file()
        return LoggedAnswers(self, range(len(self._epochs)))

    def read(self, index: int) -> Answers:
        if answers := self._epochs[index]:
            return answers
        # A map reads only what is looked at: one ticket's loss over many epochs is a few pages.
        content = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)
        stored = np.frombuffer(content, self._layout, 1, index * self._layout.itemsize)
        return Answers(*(stored[name][0] for name in self._layout.names or ()))

    def _move_oldest_to_file(self) -> None:
        oldest = np.array([tuple(vars(self.read(self._in_file)).values())], self._layout)
        if (
            os.pwrite(self._file.fileno(), oldest.data, self._in_file * oldest.nbytes)
            == oldest.nbytes
        ):
            self._epochs[self._in_file] = None
            self._in_file += 1

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the log
        weakref.finalize(self, file.close)
        return file


@dataclass(frozen=True)
class LoggedAnswers(Sequence[Answers]):
    """Some of a log's epochs. Making one, or a slice of one, copies nothing."""

    _log: AnswerLog
    _indices: range

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> Answers: ...

    @overload
    def __getitem__(self, index: slice) -> "LoggedAnswers": ...

    def __getitem__(self, index: int | slice) -> "Answers | LoggedAnswers":
        if isinstance(index, slice):
            return LoggedAnswers(self._log, self._indices[index])
        return self._log.read(self._indices[index])
