"""What is on every tab: the two top lines, the notice, and the line of keys."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from ticketlab.core.settings import Settings
from ticketlab.core.training.student_code import StudentCode
from ticketlab.tui.views.formatting import count, plain, setting_words, shown_settings
from ticketlab.tui.views.shapes import Fitted, apart, key_hints, lines, with_keys

Hints = Sequence[tuple[str, str]]

# Whoever does not see that these are on would misread every figure.
_ALWAYS_SAID = {"train_share": "share", "label_noise": "noise", "word_dropout": "word drop"}


@dataclass(frozen=True)
class Header:
    source: str
    settings: Settings
    copies: int
    epoch: int
    status: str
    code: StudentCode | None = None


def top_lines(header: Header, tabs: Sequence[str], active: str) -> Fitted:
    epoch = Text(f"Epoch {header.epoch}/{header.settings.epochs} ", "title")
    status = Text(f"{plain(header.status)} ", "muted")

    def draw(width: int, _height: int) -> Text:
        return lines(
            apart(_tab_bar(tabs, active, width - epoch.cell_len - 1), epoch, width),
            apart(_run_line(header, width - status.cell_len - 1), status, width),
        )

    return Fitted(draw)


def _tab_bar(tabs: Sequence[str], active: str, width: int) -> Text:
    """With less room the tabs move closer, then their names get shorter, and then they go."""
    for gap, letters in (" ", None), ("", None), ("", 4), ("", 0):
        bar = Text()
        for number, name in enumerate(tabs, 1):
            if name == active:
                bar.append(f" {number} {name} ", "chosen")
            else:
                before = "" if not gap and number > 1 and tabs[number - 2] == active else " "
                bar += Text.assemble(before, (str(number), "key"), f" {name[:letters]}".rstrip())
                bar += gap
        bar.rstrip_end(width)
        if bar.cell_len <= width:
            break
    return bar


def _run_line(header: Header, width: int) -> Text:
    """The tickets and the settings. With less room, those at their default go first."""
    shown, usual = shown_settings(header.settings), Settings()
    for name in "epochs", *(header.code.unused_settings if header.code else ()):
        shown.pop(name, None)  # the line above has the epochs
    said = {name: shown.pop(name) for name in _ALWAYS_SAID if name in shown}
    parts = [Text(plain(header.code.name, 20), "title")] if header.code else []
    parts.append(Text(plain(header.source, 24), "muted"))
    parts += [Text(setting_words(name, value), "title") for name, value in said.items()]
    rest = {name: Text(setting_words(name, value), "muted") for name, value in shown.items()}
    if header.copies:
        rest["copies"] = Text(count(header.copies, "copy", "copies"), "muted")

    def joined(parts: list[Text]) -> Text:
        return Text(" ") + Text.assemble((" · ", "muted")).join(parts)

    for name in reversed(shown):
        if joined([*parts, *rest.values()]).cell_len > width and shown[name] == getattr(
            usual, name
        ):
            del rest[name]
    if said and joined(parts).cell_len >= width:
        parts = [Text(f"{_ALWAYS_SAID[name]} {value:g}", "title") for name, value in said.items()]
    return joined([*parts, *rest.values()])


def notice_lines(sentence: Text, hint: str = "", problem: str = "") -> RenderableType:
    """An error takes the sentence's place. So does a hint, unless both fit."""

    def draw(width: int, height: int) -> RenderableType:
        if problem:
            return Text(plain(problem), "bad")
        if not hint:
            return sentence
        both = with_keys(hint), sentence
        both_fit = sum(1 + text.cell_len // (width - 8) for text in both) <= height
        return Group(*both) if both_fit else both[0]

    return Padding(Fitted(draw), (0, 1))


def key_line(hints: Hints, always: Hints = (("?", "help"), ("q", "quit"))) -> Fitted:
    """As many of the hints as fit."""

    def draw(width: int, _height: int) -> Text:
        fitting = (key_hints([*hints[:n], *always]) for n in range(len(hints), -1, -1))
        line = next((line for line in fitting if line.cell_len < width), Text())
        return lines(Text(" ") + line)

    return Fitted(draw)


def needed_first(hints: Hints, others: Hints, task: Text) -> Hints:
    """The hints, led by those for the keys that the task names. `others` may supply them."""
    known = {key: hint for hint in [*others, *hints] for key in _keys_in(hint[0])}
    named = (task.plain[span.start : span.end] for span in task.spans if span.style == "key")
    needed = [known[key] for keys in named for key in _keys_in(keys) if key in known]
    return list(dict.fromkeys([*needed, *hints]))


def _keys_in(keys: str) -> list[str]:
    return re.findall(r"\w+|\S", keys)
