"""One table inside a .gz or a .zip."""

import gzip
import lzma
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePath
from typing import IO

from ticketlab.core.errors import LabError
from ticketlab.core.reading.other_formats import refuse_other_format
from ticketlab.core.reading.size import SizeLimit
from ticketlab.core.reading.suffixes import (
    ZIPPED_WORKBOOK_SUFFIXES,
    is_documentation,
    is_hidden,
    may_be_a_table,
)

ZIP_START, _GZIP_START = b"PK\x03\x04", b"\x1f\x8b"
# zipfile raises RuntimeError for a password or an unknown method, and more for a wrong offset.
DAMAGED = zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def is_archive(file: IO[bytes], name: str) -> bool:
    """A workbook is a zip file too, but no archive."""
    start = file.read(4)
    file.seek(0)
    if not start.startswith((ZIP_START, _GZIP_START)):
        return False
    refuse_other_format(name, start)
    if start != ZIP_START:
        return True
    if name.lower().endswith(ZIPPED_WORKBOOK_SUFFIXES):
        return False
    with _unpacking(name), zipfile.ZipFile(file) as archive:
        members = archive.namelist()
    file.seek(0)
    return _WORKBOOK_PARTS.isdisjoint(members)


@contextmanager
def unpacked(file: IO[bytes], name: str) -> Iterator[tuple[str, IO[bytes]]]:
    """The table's name and content, in a temporary file that no other user can open."""
    with tempfile.TemporaryFile() as copy:
        with _unpacking(name), ExitStack() as stack:
            is_zip = file.read(4) == ZIP_START
            file.seek(0)
            packed: IO[bytes] | gzip.GzipFile
            if is_zip:
                archive = stack.enter_context(zipfile.ZipFile(file))
                member = _only_table(archive, name)
                inner_name, packed = PurePath(member).name, archive.open(member)
            else:
                inner_name = name[:-3] if name.lower().endswith(".gz") else name
                packed = gzip.GzipFile(fileobj=file, mode="rb")
            stack.enter_context(packed)
            limit = SizeLimit()
            while block := packed.read(2**20):
                limit.add(name, len(block))
                copy.write(block)
        copy.seek(0)
        yield inner_name, copy


def _only_table(archive: zipfile.ZipFile, name: str) -> str:
    files = [member for member in archive.namelist() if not member.endswith("/")]
    files = [f for f in files if not is_hidden(PurePath(f)) and not is_documentation(PurePath(f))]
    tables = [file for file in files if may_be_a_table(PurePath(file))] or files
    if not tables:
        raise LabError(f"{name} is a zip archive with no table in it.")
    if len(tables) > 1:
        raise LabError(
            f"{name} holds {len(tables):,} files, such as {', '.join(tables[:4])}. "
            "Unpack it, and give the one that you mean, or their folder."
        )
    if archive.getinfo(tables[0]).flag_bits & 1:
        raise LabError(f"{name} is protected by a password. Unpack it first.")
    return tables[0]


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (*DAMAGED, OSError) as error:
        raise LabError(f"{name} cannot be unpacked: {error}.") from None
