"""Stand-ins for our glyphs, for terminals that have no braille or box drawing."""

_STAND_INS = {
    "─–": "-", "━═": "=", "│╎║": "|", "╭╮╰╯┌┐└┘├┤┬┴┼╔╗╚╝": "+", "░": ":", "╌·…▁▂": ".",
    "■█▇▆": "#", "▃▄▅": "=", "□○": "o", "●": "@", "×": "x", "←": "<", "→▸": ">", "↑": "^", "↓": "v",
    "“”": '"', "±": "~", "≠": "!", "✓": "+", "✗": "x", "�": "?",
}  # fmt: skip


def _braille(dots: int) -> str:
    upper, lower = dots & 0b00011011, dots & 0b11100100
    return "*" if upper and lower else "'" if upper else "." if lower else " "


_TABLE = {ord(glyph): to for glyphs, to in _STAND_INS.items() for glyph in glyphs}
_TABLE |= {0x2800 + dots: _braille(dots) for dots in range(256)}


def to_ascii(text: str) -> str:
    """The same width as before. Users' own letters are left alone."""
    return text.translate(_TABLE)
