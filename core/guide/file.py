"""Reading a guide from its TOML file. docs/guide.md describes the format."""

import difflib
import math
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ticketlab.core.errors import LabError
from ticketlab.core.exercises.catalogue import CHECK_NAMES
from ticketlab.core.guide.checks import CHECKS
from ticketlab.core.guide.goal import TaskGoal
from ticketlab.core.guide.tasks import OPEN_CHECKS, Guide, Task
from ticketlab.core.guide.work import NOT_SHOWN
from ticketlab.core.kinds import Value
from ticketlab.core.reading.text import open_text
from ticketlab.core.settings import SETTINGS
from ticketlab.core.system.locations import typed_path
from ticketlab.core.tickets import BUNDLED, Source

BUILT_IN = Path(__file__).with_name("guide.toml")
TABS = ("Train", "Dropout", "Compare", "Tickets", "Augment", "Guide", "Code")
VIEWS = (
    *("Loss", "Gap", "Accuracy", "Confidence", "Answers", "Curves", "Verdict", "Decay", "Sweep"),
    *("Accuracies", "By loss", "Best and now", "Unsure", "Memorising", "Suspects", "Swap"),
)
SWEPT = {"size": "hidden", "less_data": "train_share"}  # by check

_TEXTS = "id title check intro question action lesson part tab view goal model_answer like"
_KINDS: dict[str, tuple[tuple[type, ...], str]] = {
    **dict.fromkeys(_TEXTS.split(), ((str,), "text, in quotes")),
    **dict.fromkeys(["train", "extra", "train_mode"], ((bool,), "true or false")),
    **dict.fromkeys(["settings", "choices", "explain"], ((dict,), "a table: { name = value }")),
    **dict.fromkeys(["values", "checks"], ((list,), "a list: [first, second]")),
    "points": ((int, float), "a number"),
}
_ONLY_FOR = {
    "goal": ["goal"],
    "model_answer": ["written"],
    "checks": ["code"],
    "values": list(SWEPT),
    "train_mode": ["name_the_run"],
}
_DEFAULTS: dict[str, dict[str, Any]] = {
    "goal": {"tab": "Train", "action": "Choose settings with `s`, and train with `p`."},
    "code": {
        "tab": "Code",
        "action": "Press `enter` to edit your file, and `h` for a hint. Saving checks it.",
        "checks": list(CHECK_NAMES),
    },
}
_SWAP_NAMES = ("first", "second")  # which a question may quote
_TEXT_FIGURES = ("turns", *_SWAP_NAMES)


def read_guide(path: Path | None = None) -> Guide:
    file = typed_path(path) if path else BUILT_IN
    with open_text(file) as text:
        try:
            content = tomllib.loads(text.read())
        except (ValueError, RecursionError) as error:
            raise LabError(f"{file.name} is not valid TOML: {error}.") from None
    tables = content.get("task")
    if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        raise LabError(f"{file.name} has no [[task]].")
    with _at(file.name):
        for name in (name for name, value in content.items() if isinstance(value, dict | list)):
            _one_of(name, ("class", "task"), "table")
        for name in content.keys() & {"data", *SETTINGS}:
            raise LabError(f"{name} belongs under a line [class].")
    earlier: dict[str, dict[str, Any]] = {}
    tasks: list[Task] = []
    for number, table in enumerate(tables, 1):
        name = f" ({table['id']})" if "id" in table else ""
        with _at(f"{file.name}, task {number}{name}"):
            table = _whole_table(table, earlier)
            tasks.append(_task({"part": tasks[-1].part if tasks else ""} | table))
            earlier[table["id"]] = table
    with _at(f"{file.name}, [class]"):
        setup = _class_setup(content.get("class", {}), file.parent)
    return Guide(tuple(tasks), file.resolve() if path else None, *setup)


@contextmanager
def _at(place: str) -> Iterator[None]:
    """Puts the place before whatever mistake is found there."""
    try:
        yield
    except LabError as error:
        raise LabError(f"{place}: {str(error).removeprefix('--')}") from None


def _whole_table(table: dict[str, Any], earlier: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """With the keys that it takes from an earlier task, and with none missing."""
    for key, value in table.items():
        _one_of(key, _KINDS, "key")
        kinds, words = _KINDS[key]
        if type(value) not in kinds:
            raise LabError(f"{key} must be {words}.")
    table = {key: _unwrapped(value) for key, value in table.items()}
    if like := table.pop("like", None):
        _one_of(like, earlier, "earlier task")
        table = {k: v for k, v in earlier[like].items() if k not in ("id", "part")} | table
    _need(table, "id", "title", "intro", "check")
    if table["id"] in earlier:
        raise LabError(f"the id {table['id']!r} is taken.")
    _one_of(table["check"], [*OPEN_CHECKS, *CHECKS], "check")
    return _DEFAULTS.get(table["check"], {}) | table


def _task(table: dict[str, Any]) -> Task:
    given, check = dict(table), table["check"]
    for key, checks in _ONLY_FOR.items():
        if key in table and check not in checks:
            raise LabError(f'{key} is only for check = "{checks[0]}".')
    _one_of(table.get("tab", "Guide"), TABS, "tab")
    _one_of(table.get("view") or VIEWS[0], VIEWS, "view")
    if not 0 <= table.get("points", 1) < math.inf:
        raise LabError("points must be 0 or more.")
    with _at("settings"):
        given["settings"] = _settings(table.get("settings", {}))
    if check == "goal":
        _need(table, "goal")
        with _at("goal"):
            given["goal"] = TaskGoal.parse(table["goal"])
    elif check == "code":
        _need(table, "checks")
        given["checks"] = tuple(map(str, table["checks"]))
        with _at("checks"):
            for name in given["checks"]:
                _one_of(name, CHECK_NAMES, "check of code")
    elif check in SWEPT:
        with _at("values"):
            values = set(map(SETTINGS[SWEPT[check]].parse, table.get("values", [])))
        if len(values) < 2:
            raise LabError(f"values must list two or more values of {SWEPT[check]}.")
        given["values"] = tuple(sorted(values))
    if check in CHECKS:
        _check_prediction(table)
    return Task(**given)


def _check_prediction(table: dict[str, Any]) -> None:
    check, is_puzzle = CHECKS[table["check"]], table["check"] == "stopping"
    _need(table, "question", "explain", *([] if is_puzzle else ["choices"]))
    if not is_puzzle and table["check"] != "name_the_run":
        _need(table, "action")
    outcomes = [*check.outcomes, *([] if is_puzzle else [NOT_SHOWN.outcome])]
    if missing := [outcome for outcome in outcomes if outcome not in table["explain"]]:
        raise LabError(f"explain lacks {', '.join(missing)}. It needs a text for each outcome.")
    _check_figures("question", table["question"], _SWAP_NAMES)
    for outcome, text in table.get("choices", {}).items():
        _check_figures(f"choices.{outcome}", text, _SWAP_NAMES)
    for outcome, text in table["explain"].items():
        figures = () if outcome == NOT_SHOWN.outcome else check.figures
        _check_figures(f"explain.{outcome}", text, figures)


def _check_figures(key: str, text: object, figures: tuple[str, ...]) -> None:
    if not isinstance(text, str) or not text:
        raise LabError(f"{key} must be text, in quotes.")
    try:
        text.format_map({name: "" if name in _TEXT_FIGURES else 1.0 for name in figures})
    except KeyError as error:
        known = ", ".join(figures) or "none"
        raise LabError(f"{key}: there is no figure {error} here. There are: {known}.") from None
    except (ValueError, IndexError, AttributeError, TypeError):
        raise LabError(
            f"{key}: write a figure as {{name}} or {{name:.2f}}, and a plain brace twice."
        ) from None


def _class_setup(table: object, folder: Path) -> tuple[Source | None, dict[str, Value], bool]:
    if not isinstance(table, dict):
        raise LabError("it must be one table, under the line [class].")
    rest = {key.replace("-", "_"): value for key, value in table.items()}
    if isinstance(rest.get("settings"), dict):  # as in a task
        rest |= rest.pop("settings")
    named = {key: rest.pop(key) for key in ("data", "text_column", "label_column") if key in rest}
    for key, value in named.items():
        if not isinstance(value, str) or not value.isprintable():
            raise LabError(f"{key} must be text, in quotes.")
    place = named.get("data", BUNDLED)
    if place != BUNDLED and (folder / place).exists():  # students run it from any folder
        place = str((folder / place).resolve())
    text_columns = (named["text_column"],) if "text_column" in named else ()
    source = Source(place, text_columns, named.get("label_column")) if named else None
    if seed_for_each_user := rest.get("seed") == "user":
        del rest["seed"]
    elif isinstance(rest.get("seed"), str):
        raise LabError('seed must be a whole number, or "user".')
    return source, _settings(rest), seed_for_each_user


def _settings(table: dict[str, Any]) -> dict[str, Value]:
    named = {key.replace("-", "_"): value for key, value in table.items()}
    for name in named:
        _one_of(name, SETTINGS, "setting")
    return {name: SETTINGS[name].parse(value) for name, value in named.items()}


def _need(table: dict[str, Any], *keys: str) -> None:
    if missing := [key for key in keys if not table.get(key)]:
        raise LabError(f"{' and '.join(missing)} {'is' if len(missing) == 1 else 'are'} missing.")


def _one_of(name: str, known: Collection[str], kind: str) -> None:
    if name not in known:
        close = difflib.get_close_matches(name, known, n=1)
        advice = (
            f"Do you mean {close[0]}?" if close else f"There are: {', '.join(known) or 'none'}."
        )
        raise LabError(f"there is no {kind} {name!r}. {advice}")


def _unwrapped(value: Any) -> Any:
    """In the file, a line break is only a space, and an empty line parts paragraphs."""
    if isinstance(value, dict):
        return {key: _unwrapped(each) for key, each in value.items()}
    if isinstance(value, str):
        paragraphs = value.replace("\r\n", "\n").strip().split("\n\n")
        return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
    return value
