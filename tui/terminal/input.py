"""Keys from terminals that do not send UTF-8."""

import codecs
from functools import partial

from textual.drivers import linux_driver


def accept_any_byte() -> None:
    """Textual decodes keys as strict UTF-8, so one Latin-1 é would end the lab.

    It has no option for this. Its driver is given a decoder that reads such bytes as Windows-1252.
    """
    codecs.register_error("as-windows-1252", _as_windows_1252)
    decoder = partial(codecs.getincrementaldecoder("utf-8"), "as-windows-1252")
    linux_driver.getincrementaldecoder = lambda _: decoder  # type: ignore[attr-defined]


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end
