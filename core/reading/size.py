"""The limit on how much is read. It counts what is unpacked."""

from ticketlab.core.errors import LabError

MOST_BYTES = 512 * 2**20


class SizeLimit:
    """Counts across all the files of a set."""

    def __init__(self) -> None:
        self._bytes = 0

    def add(self, name: str, size: int) -> None:
        self._bytes += size
        if self._bytes > MOST_BYTES:
            raise LabError(
                f"{name}: the tickets take {self._bytes / 2**20:,.0f} MB of text or more, and the "
                f"limit is {MOST_BYTES // 2**20} MB. Export fewer tickets or fewer columns."
            )
