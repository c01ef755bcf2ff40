"""From an instructor's guide file to the marks, through real processes."""

import csv
import json
from pathlib import Path

from support.runs import QUICK, finish, json_lines, ticketlab
from support.terminal import TICKETLAB, Terminal
from support.walk import GOAL, WRITTEN, write_guide
from ticketlab.core.guide.file import read_guide
from ticketlab.core.guide.progress import Answer, Progress
from ticketlab.core.guide.tasks import seed_of

CLASS = '[class]\ndata = "shop"\nseed = "user"\nhidden = 32\nlr = 0.02\nepochs = 6'
CODE = '[[task]]\nid = "rule"\ntitle = "Rule"\nintro = "Write it."\ncheck = "code"'


def test_a_class_trains_hands_in_and_is_marked(dataset, store, monkeypatch):
    guide = write_guide(CLASS, GOAL, WRITTEN, CODE).resolve()
    monkeypatch.setenv("TICKETLAB_GUIDE", str(guide))
    monkeypatch.setenv("LOGNAME", "ana")
    ticketlab("train", "--batch-size", 16, "--epochs", 5)
    run = store.find()
    assert (run.settings.seed, run.settings.hidden, run.settings.epochs) == (seed_of("ana"), 32, 5)
    assert run.has_tickets(dataset)

    progress = Progress(store, dataset.fingerprint, read_guide(guide))
    progress.answer("why", Answer("Why?", "=1+1 \x1b[2J", explanation="Saved."))
    progress.save()
    said = ticketlab("hand-in", "--name", "@Ana Sílva/..").stdout
    assert "2 of 3 tasks of guide.toml, on the tickets shop: 3 of 4 points" in said
    page = Path("Ana-Sílva.md").read_text()
    assert f"with seed {seed_of('ana')}" in page
    assert f"| {run.history.best.valid_loss:.4f} |" in page

    Path("in").mkdir()
    Path("Ana-Sílva.json").rename("in/ana.json")
    Path("in/broken.json").write_text("{")
    ana, broken = json_lines("mark", "in", "--out", "marks.csv", "--saved", "instructor")
    assert (ana["points"], ana["most"], ana["verified"], ana["notes"]) == (3, 4, True, [])
    assert (broken["student"], broken["verified"]) == ("broken", False)
    with Path("marks.csv").open(encoding="utf-8-sig") as file:
        header, row, _ = csv.reader(file)
    assert header[:8] == [
        "student",
        "points",
        "most",
        "verified",
        "low",
        "why",
        "rule",
        "why answer",
    ]
    assert row[:7] == ["'@Ana Sílva/..", "3", "4", "true", "2", "1", "0"]
    assert row[7:9] == ["'=1+1 �[2J", "not passed, as reported"]
    table = ticketlab("mark", "in", "--saved", "instructor").stdout
    assert "broken.json: not a hand-in that can be read" in table


def test_resume_and_hand_in_use_the_guide_and_tickets_that_the_lab_had(dataset, store):
    finish(dataset, QUICK.changed({"epochs": 1}), store)
    with Terminal(TICKETLAB, "resume", "--guide", write_guide(WRITTEN)) as lab:
        lab.type("6")
        lab.expect("Task 1/1 · Say why")
        lab.type("\r")
        lab.expect("Your answer")
        lab.type("Because.\r")
        lab.expect("Your answer is saved")
    with Terminal(TICKETLAB, "resume") as lab:
        lab.type("6")
        lab.expect("You said: Because")
    ticketlab("hand-in", "--out", "mine.json")
    assert json.loads(Path("mine.json").read_text())["answers"]["why"]["prediction"] == "Because."
    assert "exists already" in ticketlab("hand-in", "--out", "mine.json", status=2).stderr


def test_a_mistake_in_the_guide_stops_only_the_commands_that_need_it(monkeypatch):
    monkeypatch.setenv("TICKETLAB_GUIDE", str(write_guide(WRITTEN.replace("title", "titel"))))
    assert "task 1 (why): there is no key 'titel'" in ticketlab(status=2).stderr
    ticketlab("runs", "list")
