"""JSON Lines, and a JSON array of objects."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import TextIO

from ticketlab.core.errors import LabError
from ticketlab.core.reading.rows import CUT_OFF, Row, Sheet, as_text
from ticketlab.core.reading.text import HALF_A_LETTER, reading, rewind, sample_of

_MOST_KEYS = 500
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_EXAMPLE = '{"text": "…", "team": "…"}'

Objects = Iterator[tuple[int, dict[str, object] | None]]  # numbered; None for one that is cut off


def json_sheet(text: TextIO, name: str, encoding: str, nan_is_empty: bool) -> Sheet:
    decoder = json.JSONDecoder(parse_constant=(lambda _: None) if nan_is_empty else None)
    objects = _array if sample_of(text).lstrip().startswith("[") else _lines
    keys: dict[str, None] = {}
    for _, fields in objects(text, name, decoder):  # a key may first come in the last object
        if fields and len(keys) < _MOST_KEYS:
            keys.update(dict.fromkeys(fields))

    def rows() -> Iterator[Row]:
        with reading(name):
            for number, fields in objects(rewind(text), name, decoder):
                if fields is None:
                    yield Row(number, number, [], CUT_OFF)
                else:
                    yield Row(number, number, [as_text(fields.get(key)) for key in keys])

    return Sheet(rows(), names=[as_text(key) for key in keys], encoding=encoding)


def _lines(text: TextIO, name: str, decoder: json.JSONDecoder) -> Objects:
    for number, line in enumerate(text, 1):
        if not (line := line.strip().lstrip("\ufeff")):  # joined files have a mark each
            continue
        try:
            fields = decoder.decode(line)
        except (ValueError, RecursionError) as error:
            if line.startswith("{") and _ran_out(error) and not any(map(str.strip, text)):
                yield number, None
                return
            fields = None
        if not isinstance(fields, dict):
            raise LabError(
                f"{name}, line {number:,}: not a JSON object. Give one ticket on each line, "
                f"{_EXAMPLE}, or one array of them with nothing around it."
            )
        yield number, fields


def _array(text: TextIO, name: str, decoder: json.JSONDecoder) -> Objects:
    """Parses one item at a time, so that the whole array is never in memory."""
    held = text.read(2**16)
    at = held.index("[") + 1
    for number in count(1):
        while True:
            at = _BETWEEN_ITEMS.match(held, at).end()  # type: ignore[union-attr]
            if held.startswith("]", at):
                if held[at + 1 :].strip() or text.read(2**16).strip():
                    raise LabError(f"{name} goes on after the end of its JSON array.")
                return
            try:
                fields, at = decoder.raw_decode(held, at)
                break
            except (ValueError, RecursionError) as error:
                if not _ran_out(error):
                    cause = getattr(error, "msg", "it is too long or too deep")
                    raise LabError(f"{name}, item {number:,} is not JSON: {cause}.") from None
            if not (more := text.read(max(2**16, len(held) - at))):
                if held[at:]:
                    yield number, None
                return
            held, at = held[at:] + more, 0
        if not isinstance(fields, dict):
            raise LabError(f"{name}, item {number:,}: not a JSON object such as {_EXAMPLE}.")
        yield number, fields


def _ran_out(error: Exception) -> bool:
    """Whether the JSON was right as far as it went: the last token is all that is wrong."""
    return isinstance(error, json.JSONDecodeError) and (
        error.msg.startswith("Unterminated string")
        or re.fullmatch(rf"[\w.+\\{HALF_A_LETTER}-]{{0,12}}\s*", error.doc[error.pos :]) is not None
    )
