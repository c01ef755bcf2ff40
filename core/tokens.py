"""From a ticket's text to its tokens."""

import unicodedata

import regex

# Scripts written without spaces have no word boundaries to find, so they go by character.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー]"
_LETTER = rf"[\p{{L}}--{_UNSPACED}]"
_ATTACHED = r"[\p{M}\u200c\u200d]"  # accents, vowel signs, and the joiners inside Persian words
_SPACE = r"\s\x1c-\x1f"  # all that Python's own `\s` takes
_TOKEN = regex.compile(
    rf"{_LETTER}[{_LETTER}{_ATTACHED}]*|\d+|[^{_SPACE}]\p{{M}}*", flags=regex.VERSION1
)


def normalise(text: str) -> str:
    """One spelling for what looks the same: case, composed accents, curly apostrophes."""
    return unicodedata.normalize("NFC", text.lower()).replace("’", "'").replace("‘", "'")


def tokenize(text: str) -> list[str]:
    """Runs of letters, runs of digits, and each other visible character on its own."""
    return _TOKEN.findall(normalise(text))


def is_word(token: str) -> bool:
    return token[0].isalpha()


def gist(text: str) -> str:
    """Equal for duplicate texts, which differ at most in case and spacing."""
    return " ".join(normalise(text).split())
