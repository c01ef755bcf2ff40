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
    return [token for chunk in chunks(text) for token in tokens_of(chunk)]


def chunks(text: str) -> list[str]:
    """What stands between spaces. No token reaches across one."""
    return normalise(text).split()


def tokens_of(chunk: str) -> list[str]:
    return [chunk] if chunk.isascii() and chunk.isalpha() else _TOKEN.findall(chunk)


def is_word(token: str) -> bool:
    return token[0].isalpha()
