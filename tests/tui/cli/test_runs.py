import csv
import shlex
from pathlib import Path

import pytest

from support.runs import finish
from support.stored import command, json_of
from ticketlab.core.errors import LabError
from ticketlab.core.routing import load_router


@pytest.fixture(autouse=True)
def saved(dataset, store):
    return finish(dataset, store=store)


def test_a_threshold_is_stored_shown_used_by_route_and_removed():
    assert "below 0.9999 as unsure" in command("runs", "threshold", "last", 0.9999).stdout
    assert json_of("runs", "threshold", "last")["threshold"] == 0.9999
    assert "0.9999" in command("runs", "show", "last").stdout
    assert json_of("route", "last", "late")["unsure"]
    assert not json_of("route", "last", "late", "--unsure-below", 0)["unsure"]
    assert "no threshold" in command("runs", "threshold", "last", 0).stdout
    assert not json_of("route", "last", "late")["unsure"]


def test_a_threshold_chosen_for_an_accuracy_reaches_it_on_validation(dataset):
    said = command("runs", "threshold", "last", "--accuracy", 0.85).stdout
    answers = load_router().route(ticket.text for ticket in dataset.valid)
    right = [a.team == t.team for a, t in zip(answers, dataset.valid, strict=True) if not a.unsure]
    assert 0 < len(right) < 60
    assert sum(right) / len(right) >= 0.85
    assert f"{60 - len(right)} of 60 validation tickets" in said


@pytest.mark.parametrize("words", ["80", "nan", "--accuracy 98", "0.5 --accuracy 0.9"])
def test_a_bad_threshold_is_refused_and_the_stored_one_stays(store, words):
    store.find().keep_threshold(0.6)
    with pytest.raises(LabError, match=r"to 1|not both"):
        command("runs", "threshold", "last", *words.split())
    assert store.find().threshold() == 0.6


def test_delete_says_when_the_folder_has_to_stay(store):
    (store.find().folder / "notes.md").touch()
    assert "stays" in command("runs", "delete", "last").stdout


def test_the_exported_report_has_the_command_that_repeats_the_run(saved):
    for _ in range(2):
        table, report, *others = command("runs", "export", "last", "--out", "out").stdout.split()
    assert len(list(Path("out").iterdir())) == 2 * (2 + len(others))
    with Path(table).open(encoding="utf-8-sig") as file:
        losses = [float(row["valid_loss"]) for row in csv.DictReader(file)]
    assert losses == saved.history.column("valid_loss")
    assert Path(others[-1]).read_bytes().startswith(b"\x89PNG")
    page = Path(report).read_text()
    assert "●" in page
    [line] = [line for line in page.splitlines() if line.startswith("    ticketlab")]
    assert json_of(*shlex.split(line)[1:])["run"] == saved.run_id


def test_without_its_tickets_a_run_is_exported_without_the_script(folder):
    moved = folder.rename("moved")
    done = command("runs", "export", "last")
    assert "No script" in done.stderr
    assert (".py" in done.stdout, ".md" in done.stdout) == (False, True)
    assert ".py" in command("runs", "export", "last", "--data", moved).stdout
