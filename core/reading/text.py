"""Opening a text file, in whichever of the usual encodings it was saved."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO

import chardet

from ticketlab.core.errors import LabError

SAMPLE = 2**16
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_CONTROL_CODES = bytes.maketrans(b"\a\b\x1b", b"   ")  # in pasted logs: no sign of a binary file
# Any bytes pass for Windows-1252, but no Western text has these: another script's words, or UTF-8.
_NOT_WESTERN = re.compile(rb"[\xbf-\xff]{5}|[\xc2\xc3][\xa1-\xbf]|\xe2\x80[\x80-\xbf]")


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    try:
        if path.exists() and not path.is_file():
            raise LabError(f"{path} is a folder or a pipe, and it must be a file.")
        with path.open(encoding=_encoding(path), newline="") as text:
            yield text
    except UnicodeError:
        raise LabError(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252, or it mixes them. "
            "Save it as CSV UTF-8 or xlsx."
        ) from None
    except OSError as error:
        raise LabError(f"Cannot read {path}: {error.strerror}.") from None


def _encoding(path: Path) -> str:
    with path.open("rb") as file:
        # ASCII is the same in UTF-8 and Windows-1252, so only another block tells them apart.
        first = file.read(SAMPLE)
        blocks = chain([first], iter(partial(file.read, SAMPLE), b""))
        sample = next((block for block in blocks if not block.isascii()), first)
    name = chardet.detect(sample.translate(_CONTROL_CODES), include_encodings=_ENCODINGS)[
        "encoding"
    ]
    if name is None or (name.endswith("1252") and len(_NOT_WESTERN.findall(sample)) > 2):
        raise UnicodeError
    return name
