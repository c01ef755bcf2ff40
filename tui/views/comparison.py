"""A comparison's rows: their names, and their table."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from rich.text import Text

from ticketlab.core.comparing.results import Baseline, VariantResult
from ticketlab.core.settings import SETTINGS
from ticketlab.core.variants import Recorded, Variant
from ticketlab.tui.views.formatting import NOTHING, count, number, percent, plain, setting_words
from ticketlab.tui.views.shapes import table
from ticketlab.tui.views.theme import RUN_STYLES

_OFF = {
    "dropout": 0,
    "weight_decay": 0,
    "without_suspects": 0,
    "augment": "none",
    "word_dropout": 0,
    "label_noise": 0,
    "averaging": False,
}


@dataclass(frozen=True)
class Row:
    letter: str
    style: str
    name: str
    result: VariantResult
    hidden: bool = False


def make_rows(results: Sequence[VariantResult], hidden: Sequence[Variant] = ()) -> list[Row]:
    names = variant_names([result.variant for result in results], hidden)
    return [
        Row(
            ascii_uppercase[n % 26],
            RUN_STYLES[n % len(RUN_STYLES)],
            names[n],
            result,
            result.variant in hidden,
        )
        for n, result in enumerate(results)
    ]


def drawn_rows(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row.result.shown and not row.hidden]


def variant_names(variants: Sequence[Variant], hidden: Sequence[Variant] = ()) -> list[str]:
    """Each is named by what tells it from the others; one alone, by its controls."""

    shown = [variant for variant in variants if variant not in hidden]
    telling, telling_all = _telling_settings(shown), _telling_settings(variants)
    names = [_name(v, telling_all if v in hidden else telling) for v in variants]
    # Two edits of one file have the same name.
    return [
        f"{name} #{variant.code.digest[:4]}" if variant.code and names.count(name) > 1 else name
        for name, variant in zip(names, variants, strict=True)
    ]


def _telling_settings(variants: Sequence[Variant]) -> list[str]:
    varying = [s for s in SETTINGS if len({getattr(v.settings, s) for v in variants}) > 1]
    return varying if len(variants) > 1 else ["dropout", "weight_decay"]


def _name(variant: Variant, telling: Sequence[str]) -> str:
    if isinstance(variant, Recorded):
        return plain(variant.name, 40)
    code, settings = variant.code, variant.settings
    values = {s: getattr(settings, s) for s in telling if not (code and s in code.unused_settings)}
    parts = [plain(code.name, 30)] if code else []
    parts += [setting_words(s, value) for s, value in values.items() if value != _OFF.get(s)]
    if variant.copies:
        parts.append(f"+{count(len(variant.copies), 'copy', 'copies')}")
    controlled = settings.dropout or settings.weight_decay or settings.word_dropout
    name = ", ".join(parts) or ("plain" if controlled else "no control")
    return "weight " + name if name.startswith("decay") else name


def results_table(
    rows: Sequence[Row], baselines: Sequence[Baseline], width: int | None, chosen: int | None = None
) -> Text:
    """On the left the best epoch's figures, and after the bar the last epoch's."""
    roomy = width is None or width >= 110
    end = "stop" if any(row.result.until_stop for row in rows) else "last"
    at_best, at_last = ["best", "stop", "loss", "acc"], [f"at {end}", "acc", "train"]
    if roomy:
        at_best = ["best epoch", "stops at", "loss", "accuracy"]
        at_last = [f"loss at {end}", "accuracy", "train acc"]
    header = ["", "run", *at_best, "gap", "│", *at_last]
    cells = [[Text(row.letter, row.style), *_figures(row)] for row in rows]
    for baseline in baselines:
        scores = number(baseline.valid_loss), percent(baseline.valid_acc)
        cells.append([Text("╌", "muted"), baseline.name, "", "", *scores, "", _BAR, "", "", ""])
    return table(header, cells, "l*rrrrrlrrr", width, chosen, gap=2 if roomy else 1)


_BAR = Text("│", "faint")


def _figures(row: Row) -> list[str | Text]:
    result = row.result
    name = Text(f"({row.name})", "faint") if row.hidden else Text(row.name)
    if not result.shown:
        begun = any(result.histories)
        state = Text("failed", "bad") if result.failure else Text("diverged" if begun else "…")
        return [name, "", "", state, "", "", _BAR, "", "", ""]
    stops = result.stop_epochs
    return [
        name,
        _span(result.best_epochs),
        _span([stop for stop in stops if stop]) + "+" * (any(stops) and not all(stops)),
        number(result.at_best("valid_loss")).rjust(7),
        percent(result.at_best("valid_acc")),
        number(result.at_best("gap"), 3, "+").rjust(7),
        _BAR,
        number(result.at_last("valid_loss")),
        percent(result.at_last("valid_acc")),
        percent(result.at_last("train_acc")),
    ]


def _span(epochs: Sequence[int]) -> str:
    if not epochs:
        return NOTHING
    return f"{min(epochs)}-{max(epochs)}" if min(epochs) < max(epochs) else str(epochs[0])
