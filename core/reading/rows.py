"""What every format is turned into: sheets of rows of text cells."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from ticketlab.core.errors import LabError

# Why a row has no cells. Each completes "1 row with …".
CUT_OFF = "no end (the file ends inside it)"
UNREADABLE = "a cell that cannot be read"


class Row(NamedTuple):
    """Blank lines are not rows. They show as gaps in the numbers."""

    number: int  # as a spreadsheet shows it
    line: int  # where it starts in a text file, in which a cell can span lines
    cells: list[str]
    flaw: str = ""
    open_ended: bool = False  # the file ends with it, without a line end: it may be cut off
    merged: Mapping[int, str] | None = None  # column -> the value of a merged cell from above


@dataclass(frozen=True)
class Sheet:
    rows: Iterator[Row]
    title: str = ""
    names: list[str] | None = None  # of the columns, where the format has them apart from the rows
    encoding: str | None = None
    is_table: bool = True  # or else one ticket on each line


def as_text(cell: object) -> str:
    if isinstance(cell, str):
        # JSON can hold half of a surrogate pair.
        return cell if cell.isascii() else cell.encode(errors="replace").decode()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))  # a workbook gives team 3 as 3.0
    return "" if cell is None else str(cell)


@contextmanager
def library_errors(saying: str) -> Iterator[None]:
    """A damaged file makes the libraries raise errors of any kind, and Rust's panics too."""
    try:
        yield
    except (LabError, MemoryError):
        raise
    except BaseException as error:
        if not isinstance(error, Exception) and not is_panic(error):
            raise
        raise LabError(f"{saying}: {str(error).rstrip('.')}.") from None


def is_panic(error: BaseException) -> bool:
    return type(error).__name__ == "PanicException"  # each library has a class of its own
