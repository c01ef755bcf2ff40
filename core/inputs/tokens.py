"""From a ticket's text to its tokens."""

import regex

from ticketlab.core.tickets import normalise

# Scripts written without spaces have no word boundaries to find, so they go by character.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー]"
_LETTER = rf"[\p{{L}}--{_UNSPACED}]"
_ATTACHED = r"[\p{M}\u200c\u200d]"  # accents, vowel signs, and the joiners inside Persian words
_TOKEN = regex.compile(rf"{_LETTER}[{_LETTER}{_ATTACHED}]*|\d+|.\p{{M}}*", flags=regex.VERSION1)


def tokenize(text: str) -> list[str]:
    """Runs of letters, runs of digits, and each other visible character on its own."""
    return [token for piece in pieces(text) for token in tokens_of(piece)]


def pieces(text: str) -> list[str]:
    """What stands between spaces. No token reaches across one."""
    return normalise(text).split()


def tokens_of(piece: str) -> list[str]:
    return [piece] if piece.isascii() and piece.isalpha() else _TOKEN.findall(piece)


def is_word(token: str) -> bool:
    return token[0].isalpha()
