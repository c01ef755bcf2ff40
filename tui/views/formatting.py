"""Numbers and users' text, as the screen shows them."""

import math
import re

from ticketlab.core.kinds import Value
from ticketlab.core.settings import SETTINGS, Settings

NOTHING = "–"
# Control characters, and the marks that make a terminal turn the rest of a line around.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SHORT_NAMES = {"weight_decay": "decay", "batch_size": "batch"}


def plain(text: str, most: int = 2000) -> str:
    """A user's text on one line, with nothing in it that a terminal would obey."""
    shown = _UNSAFE.sub("�", " ".join(text[: 2 * most].split()))
    return shown if len(shown) <= most and len(text) <= 2 * most else shown[: most - 1] + "…"


def plain_lines(message: object, most: int = 2000) -> str:
    return "\n".join(plain(line, most) for line in str(message).split("\n"))


def quoted(text: str, most: int = 2000) -> str:
    return f"“{plain(text, most)}”"


def number(value: float, decimals: int = 4, sign: str = "") -> str:
    if not math.isfinite(value):
        return NOTHING
    return f"{value:{sign}.{decimals}f}" if abs(value) < 1000 else f"{value:{sign}.1e}"


def percent(share: float) -> str:
    return f"{share:.1%}" if math.isfinite(share) else NOTHING


def count(n: int, thing: str, things: str = "") -> str:
    return f"{n:,} {thing if n == 1 else things or thing + 's'}"


def size(n_bytes: int) -> str:
    return f"{n_bytes / 1e6:.1f} MB" if n_bytes >= 100_000 else f"{n_bytes / 1e3:.0f} kB"


def setting_words(name: str, value: Value) -> str:
    shown = SETTINGS[name].show(value)
    if name == "hidden":
        return f"{shown} hidden"
    if name == "without_suspects":
        return f"without {shown} suspects"
    return f"{_SHORT_NAMES.get(name, name.replace('_', ' '))} {shown}"


def preset_key(place: int) -> str:
    """The keys 1 to 9, and then 0."""
    return str((place + 1) % 10)


def shown_settings(settings: Settings) -> dict[str, Value]:
    """The four that the lesson varies, and any other that is not at its default."""
    shown = {
        name: getattr(settings, name) for name in ("hidden", "dropout", "weight_decay", "seed")
    }
    return shown | {s.name: value for s, value in settings.differences(Settings()).items()}


def settings_line(settings: Settings) -> str:
    return " · ".join(setting_words(*each) for each in shown_settings(settings).items())
