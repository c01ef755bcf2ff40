"""Writing so that a crash harms nothing, and other users see nothing."""

import fcntl
import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

STAGED = ".staged-"  # starts the name of whatever is written but not yet in its place


def as_json(value: object) -> bytes:
    return json.dumps(value, allow_nan=False).encode() + b"\n"


def make_private_folder(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def stage(folder: Path, content: bytes) -> Path:
    """A new private file in the folder, whole and on the disk, ready to be renamed."""
    descriptor, name = tempfile.mkstemp(prefix=STAGED, dir=folder)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file)  # NFS and quotas report a full disk only here
    except BaseException:
        Path(name).unlink(missing_ok=True)
        raise
    return Path(name)


def write_atomically(path: Path, content: bytes) -> None:
    stage(path.parent, content).replace(path)


def hold(folder: Path) -> BinaryIO | None:
    """Lock the folder until the result is closed or the process dies. None if another has it."""
    lock = os.fdopen(os.open(folder / ".lock", os.O_RDWR | os.O_CREAT, 0o600), "r+b")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        lock.close()
        if not isinstance(error, BlockingIOError):
            raise
        return None
    return lock


def remove_quietly(*files: Path) -> None:
    for file in files:
        with suppress(OSError):
            file.unlink()
