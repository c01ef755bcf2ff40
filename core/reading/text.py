"""From bytes to text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO

import chardet

from ticketlab.core.errors import LabError
from ticketlab.core.reading.other_formats import refusal_by_type
from ticketlab.core.reading.size import MOST_BYTES

WESTERN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
ENCODINGS = (*WESTERN, *(f"cp{n}" for n in (*range(1250, 1258), 874, 932, 949)), "gb18030", "big5")
HALF_A_LETTER = "\uffff"  # ends the text of a file that was cut off inside a letter
_CONTROL_CODES = bytes.maketrans(b"\a\b\x1b", b"   ")  # in pasted logs: no sign of a binary file


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        if path.exists() and not path.is_file():
            raise LabError(f"{path} is a folder or a pipe, and it must be a file.")
        file = path.open("rb")
    except OSError as error:
        raise LabError(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        yield file


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    with open_bytes(path) as file, reading(path.name):
        yield decoded(file, detect_encoding(file, path.name))


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turns what can go wrong in the middle of a file into a message."""
    try:
        yield
    except UnicodeError as error:
        cause = str(error)
        if isinstance(error, UnicodeDecodeError):
            near = error.object[max(0, error.start - 30) : error.end + 10]
            cause = f"it has {ascii(near)[1:]}"
        raise LabError(
            f"{name} is not all in one encoding, or not in this one: {cause}. "
            "Name the right one with --encoding, or save the file as CSV UTF-8."
        ) from None
    except OSError as error:
        raise LabError(f"Cannot read {name}: {error.strerror}.") from None


def detect_encoding(file: IO[bytes], name: str, among: tuple[str, ...] = ENCODINGS) -> str:
    whole = io.BytesIO()  # filled a block at a time, so that the bytes are held only once
    while whole.tell() < MOST_BYTES and (block := file.read(2**20)):
        whole.write(block.translate(_CONTROL_CODES))
    file.seek(0)
    data = whole.getvalue()
    found = chardet.detect(
        data, include_encodings=among, max_bytes=len(data) or 1, compat_names=False
    )
    if found["encoding"] is None:
        raise refusal_by_type(name, found["mime_type"])
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def check_encoding(encoding: str) -> None:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise LabError(
            f"There is no encoding {encoding!r}. "
            "--encoding takes a name such as utf-8, utf-16, cp1250, latin-1 or gb18030."
        ) from None


def decoded(file: IO[bytes], encoding: str) -> TextIO:
    """The text, from after any byte order mark. `rewind` goes back there."""
    check_encoding(encoding)
    return rewind(io.TextIOWrapper(file, encoding, "mark_half_a_letter", newline=""))


def rewind(text: TextIO) -> TextIO:
    text.seek(0)
    if text.read(1) != "\ufeff":
        text.seek(0)
    return text


def sample_of(text: TextIO) -> str:
    """The start of the text, which is then read again."""
    sample = text.read(2**16)
    rewind(text)
    return sample


def _mark_half_a_letter(error: UnicodeError) -> tuple[str, int]:
    at_the_end = ("unexpected end", "truncated", "incomplete")
    if isinstance(error, UnicodeDecodeError) and error.reason.startswith(at_the_end):
        return HALF_A_LETTER, error.end
    raise error


codecs.register_error("mark_half_a_letter", _mark_half_a_letter)
