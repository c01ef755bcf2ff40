"""The chosen row of a list. Only rows on the screen are drawn, so any length is instant."""


class Cursor:
    def __init__(self) -> None:
        self._row = 0
        self._height = 10

    def move(self, rows: int, pages: int = 0) -> None:
        self._row = max(0, self._row + rows + pages * self._height)

    def to(self, row: int) -> None:
        self._row = row

    def within(self, total: int) -> int:
        """The chosen row, of a list that may have grown or shrunk."""
        self._row = max(0, min(self._row, total - 1))
        return self._row

    def page(self, total: int, height: int) -> tuple[range, int]:
        """The rows to show, and the chosen one's place among them.

        The list turns by pages, which costs a slow link less than scrolling does.
        """
        self._height = max(1, height)
        number, place = divmod(self.within(total), self._height)
        start = number * self._height
        return range(start, min(total, start + self._height)), place
