"""Who is using a run. A lock ends with its process, even after `kill -9`.

The lab that writes to a run locks `.lock`. Labs that only show it share a lock on the vocabulary,
which is never rewritten, so showing a run adds no file to it. Deleting needs both.
"""

import fcntl
import os
from pathlib import Path
from typing import Self

from ticketlab.core.storage.layout import LOCK_FILE, VOCABULARY_FILE


class InUse(OSError):
    """Another ticketlab has the lock."""


class Lock:
    def __init__(self, path: Path, open_flags: int, kind: int) -> None:
        self._path = path
        self._file = os.fdopen(os.open(path, open_flags, 0o600), "rb")
        self.works = True  # False where the file system has no locks, as on some NFS mounts
        try:
            fcntl.flock(self._file, kind | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise InUse from None
        except OSError:
            self.works = False

    @classmethod
    def to_write(cls, run: Path) -> Self:
        return cls(run / LOCK_FILE, os.O_RDWR | os.O_CREAT, fcntl.LOCK_EX)

    @classmethod
    def to_show(cls, run: Path) -> Self:
        return cls(run / VOCABULARY_FILE, os.O_RDONLY, fcntl.LOCK_SH)

    @classmethod
    def against_showing(cls, run: Path) -> Self:
        return cls(run / VOCABULARY_FILE, os.O_RDWR, fcntl.LOCK_EX)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def is_in(self, run: Path) -> bool:
        """False once the folder was removed, even if another has its name by now."""
        try:
            return os.path.samestat(os.fstat(self._file.fileno()), (run / self._path.name).stat())
        except OSError:
            return False
