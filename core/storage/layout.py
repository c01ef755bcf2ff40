"""The files in a run's folder, and how to tell such a folder from any other."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from safetensors import SafetensorError

from ticketlab.core.errors import LabError
from ticketlab.core.storage.files import STAGED

RUN_FILE = "run.json"
EPOCHS_FILE = "epochs.jsonl"
VOCABULARY_FILE = "vocabulary.json"
COPIES_FILE = "copies.json"
CODE_FILE = "student-code.txt"  # not .py, so that nothing imports it by chance
THRESHOLD_FILE = "threshold.json"
LOCK_FILE = ".lock"

_NAMED = EPOCHS_FILE, COPIES_FILE, CODE_FILE, THRESHOLD_FILE, VOCABULARY_FILE, LOCK_FILE, RUN_FILE
_NUMBERED = re.compile(rf"weights-\d+\.safetensors|{re.escape(STAGED)}\w{{8}}")
_BAD_CONTENT = ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError


def weights_file(epoch: int) -> str:
    return f"weights-{epoch}.safetensors"


def numbered_files(folder: Path) -> list[Path]:
    """Weights, and whatever is staged."""
    return [file for file in folder.iterdir() if _NUMBERED.fullmatch(file.name)]


def remove_own_files(folder: Path) -> None:
    """Only those that ticketlab writes. run.json goes last, so that this can be done again."""
    for file in *numbered_files(folder), *(folder / name for name in _NAMED):
        file.unlink(missing_ok=True)


def is_run(folder: Path) -> bool:
    """Other programs write a run.json too, so a name proves nothing: the content must be ours."""
    return _has_keys(folder / RUN_FILE, "format", "settings", "sizes") or (
        os.path.lexists(folder / LOCK_FILE)
        and _has_keys(folder / VOCABULARY_FILE, "teams", "tokens")
    )


def _has_keys(file: Path, *keys: str) -> bool:
    with suppress(OSError, *_BAD_CONTENT):
        return file.is_file() and set(keys) <= json.loads(file.read_bytes()).keys()
    return False


class Unreadable(LabError):
    """A run that is damaged, or from a newer version."""

    def __init__(self, folder: Path, state: str) -> None:
        super().__init__(f"Run {folder.name} is {state}.")
        self.folder, self.state = folder, state


@contextmanager
def reading(file: Path) -> Iterator[Path]:
    """Whatever goes wrong inside is told as damage to that file."""
    try:
        yield file
    except Unreadable:
        raise
    except (OSError, SafetensorError, LabError, *_BAD_CONTENT) as error:
        cause = "is missing" if isinstance(error, FileNotFoundError) else "cannot be read"
        raise Unreadable(file.parent, f"damaged: {file.name} {cause}") from None
