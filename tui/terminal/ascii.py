"""Stand-ins for our glyphs, for terminals that have no braille or box drawing."""

_STAND_INS = {
    "─–╌": "-", "━═": "=", "│╎║": "|", "╭╮╰╯┌┐└┘├┤┬┴┼╔╗╚╝": "+", "░": ":", "·…▁▂": ".",
    "■█▇▆": "#", "▃▄▅": "=", "□○": "o", "●": "@", "×": "x", "←": "<", "→▸": ">", "↑": "^", "↓": "v",
    "“”": '"', "±": "~", "≠": "!", "✓": "+", "✗": "x", "�": "?",
}  # fmt: skip
_BRAILLE_ROWS = 0x09, 0x12, 0x24, 0xC0  # the two bits of each row, from the top


def _braille(dots: int) -> str:
    """Never a full stop, so that no curve looks like the dots behind it."""
    rows = [bool(dots & row) for row in _BRAILLE_ROWS]
    return "*" if sum(rows) > 1 else "'--_"[rows.index(True)] if dots else " "


_TABLE = {ord(glyph): to for glyphs, to in _STAND_INS.items() for glyph in glyphs}
_TABLE |= {0x2800 + dots: _braille(dots) for dots in range(256)}


def to_ascii(text: str) -> str:
    """The same width as before. Users' own letters are left alone."""
    return text.translate(_TABLE)
