"""A stored run of the built-in router, as a script of plain PyTorch with its ticket files."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict
from importlib.resources import files
from pprint import pformat
from string import Template

from ticketlab.core.errors import LabError
from ticketlab.core.inputs.tokens import tokenize
from ticketlab.core.preparing.choosing import choose
from ticketlab.core.settings import SETTINGS, Settings, Step
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.tickets import Copy, Dataset, Ticket

SUFFIXES = ".py", "-train.jsonl", "-valid.jsonl"
# The settings that choose tickets need no lines: the ticket files hold what they chose.
_SHOWN = {
    *("hidden", "dropout", "word_dropout", "weight_decay", "lr", "batch_size", "epochs"),
    *("patience", "max_vocabulary"),
    *(name for name, setting in SETTINGS.items() if setting.step is Step.CHOOSING),
}


def plain_script(run: StoredRun, name: str, read_tickets: Callable[[], Dataset]) -> dict[str, str]:
    """The content of each file, by its name. They all start with `name`."""
    _refuse_what_is_not_plain(run)
    dataset = read_tickets()
    run.check_tickets(dataset)
    chosen = choose(dataset, run.settings, run.copies())
    train: list[Ticket | Copy] = [*chosen.tickets, *chosen.copies]
    raw = all(_as_the_script_reads(t.text) == tokenize(t.text) for t in (*train, *dataset.valid))

    # A run that carried on past its stop is written as one that runs for just that long.
    settings, carried_on = run.settings, run.history.carried_on
    settings = settings.changed({"epochs": len(run.history), "patience": 0} if carried_on else {})
    script, train_file, valid_file = (name + suffix for suffix in SUFFIXES)
    limit = f"[:{dataset.token_limit}]" if dataset.token_limit else ""
    values = asdict(settings) | {
        "teams": pformat(list(dataset.teams), width=90, compact=True).replace("\n", "\n" + 8 * " "),
        "tokens": f'ticket["tokens"]{limit}',
        "train_file": repr(train_file),
        "valid_file": repr(valid_file),
    }
    needs = values | {
        "raw": raw,
        "spaced": not raw,
        "copies": chosen.copies,
        "no_copies": not chosen.copies,
        "cut": len(run.vocabulary()[0].tokens) == settings.max_vocabulary,
    }
    return {
        script: Template(_lines_needed(needs)).substitute(values),
        train_file: _json_lines(train, raw),
        valid_file: _json_lines(dataset.valid, raw),
    }


def _refuse_what_is_not_plain(run: StoredRun) -> None:
    run.check_settings()
    if run.code:
        raise LabError(
            f"Your own {run.code.name} trained this run, so it is plain PyTorch already."
        )
    changed = run.settings.differences(Settings()).items()
    if flags := [f"--{s.flag} {s.show(value)}" for s, value in changed if s.name not in _SHOWN]:
        raise LabError(f"A short script of plain PyTorch cannot show {' or '.join(flags)}.")


def _lines_needed(needs: dict[str, object]) -> str:
    """A line of the template that ends in `#? NAME` is only for a run that needs NAME."""
    template = files(__package__).joinpath("script.py.txt").read_text(encoding="utf-8")
    lines = (line.partition("#? ") for line in template.splitlines())
    return "".join(f"{line.rstrip()}\n" for line, _, need in lines if not need or needs[need])


def _as_the_script_reads(text: str) -> list[str]:
    """Python's own `re` is enough for most languages. For the others, the files hold tokens."""
    return re.findall(r"[^\W\d_]+|\d+|\S", text.lower().replace("’", "'"))


def _json_lines(tickets: Sequence[Ticket | Copy], raw: bool) -> str:
    rows = (
        {"text": ticket.text if raw else " ".join(tokenize(ticket.text)), "team": ticket.team}
        | ({"copy": ticket.rule} if isinstance(ticket, Copy) else {})
        for ticket in tickets
    )
    return "".join(json.dumps(row) + "\n" for row in rows)
