"""Writing so that a crash harms nothing, and other users see nothing."""

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path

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
    staged = stage(path.parent, content)
    try:
        staged.replace(path)
    except OSError:
        remove_quietly(staged)
        raise


def write_from(place: int, path: Path, content: bytes) -> None:
    """Replace whatever the file holds from that byte on. What comes before is not touched."""
    with path.open("r+b") as file:
        file.seek(place)
        file.write(content)
        file.truncate()
        os.fsync(file)


def remove_quietly(*files: Path) -> None:
    for file in files:
        with suppress(OSError):
            file.unlink()
