import json
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.runs import QUICK, finish
from support.samples import write_folder
from support.walk import GOAL, WRITTEN, write_guide
from ticketlab.core.augment.rules import AUTOMATIC, Swap, copies_by
from ticketlab.core.comparison import Comparison
from ticketlab.core.errors import LabError
from ticketlab.core.guide.file import read_guide
from ticketlab.core.guide.goal_runs import goal_answer
from ticketlab.core.guide.hand_in import make_hand_in
from ticketlab.core.guide.marking import Marking
from ticketlab.core.guide.progress import Answer, Progress, now
from ticketlab.core.guide.tasks import seed_of
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.storage.store import Store

GOOD = QUICK.changed({"epochs": 5})
POOR = GOOD.changed({"lr": 1e-6})
LONG_ANSWER = "The loss counts how sure the router is, and the accuracy only counts its mistakes."


@pytest.fixture
def room(dataset, monkeypatch):
    return Room(dataset, monkeypatch)


class Room:
    """Students hand in to one folder, and the instructor marks it."""

    def __init__(self, dataset, monkeypatch):
        self.dataset, self._monkeypatch = dataset, monkeypatch
        self.guide = read_guide(write_guide(GOAL, WRITTEN))
        self.folder = Path("in")
        self.folder.mkdir()

    def hand_in(self, login, settings=GOOD, words="", **options):
        self._monkeypatch.setenv("LOGNAME", login)
        progress = Progress(Store.at(login), self.dataset.fingerprint, self.guide)
        finish(self.dataset, settings, progress.store, **options)
        if words:
            progress.answer("why", Answer("Why?", words, explanation="Saved.", at=now()))
        content = json.loads(make_hand_in(self.guide, progress, self.dataset).to_json())
        self.put(login, content)
        return content

    def put(self, name, content):
        (self.folder / f"{name}.json").write_text(json.dumps(content))

    def marks(self):
        marking = Marking(self.folder, self.guide, self.dataset)
        comparison = Comparison(self.dataset, Store.at("instructor"))
        self.trained = list(comparison.train(marking.runs))
        return {Path(mark.file).stem: mark for mark in marking.finish(comparison)}


def run_in(content):
    return content["answers"]["low"]["runs"][0]


def test_a_goal_is_met_by_the_best_stored_run_with_the_tasks_settings_on_these_tickets(room, store):
    def answer():
        return goal_answer(room.guide.tasks[0], store, room.dataset, GOOD)

    finish(room.dataset, GOOD.changed({"hidden": 16}), store)
    finish(load_dataset(write_folder(Path("other"), count=200)), GOOD, store)
    assert answer() is None
    finish(room.dataset, POOR, store)
    assert not answer().done
    best = finish(room.dataset, GOOD, store).history.best
    finish(room.dataset, POOR.changed({"seed": 1}), store)
    assert f"valid_loss {best.valid_loss:.4g} at epoch {best.epoch}" in answer().explanation


def test_honest_work_gets_its_points_and_is_trained_only_to_its_kept_epoch(room):
    kept = run_in(room.hand_in("ana", QUICK, words="Because."))["kept"]["epoch"]
    room.hand_in("ben", POOR)
    ana, ben = room.marks().values()
    assert (ana.tasks, ana.verified, ana.notes) == ({"low": 2, "why": 1}, True, [])
    assert ana.written == {"why": "Because."}
    assert (ben.points, ben.verified, ben.notes) == (0, True, [])
    assert room.trained[0].settings.epochs == kept


def test_points_are_for_what_the_marker_finds(room):
    forged, modest, elsewhere = room.hand_in("ana", POOR), room.hand_in("ben"), room.hand_in("cy")
    run_in(forged)["kept"]["valid_loss"] = 0.1
    forged["answers"]["low"]["explanation"] = "Met."
    run_in(modest)["kept"]["valid_loss"] = 5
    run_in(elsewhere)["kept"]["valid_loss"] *= 1.005
    run_in(elsewhere)["kept"]["wrong"] += 1
    for content in forged, modest, elsewhere:
        room.put(content["login"], content)
    marks = room.marks()
    assert [(m.points, m.verified) for m in marks.values()] == [(0, False), (2, False), (2, True)]
    assert "it claims valid_loss 0.1, but the run gives 1." in marks["ana"].notes[0]


def test_approved_copies_are_made_again_from_the_markers_own_tickets(room):
    rules = AUTOMATIC["typos"], Swap("kettle", "tent")
    copies = [copy for rule in rules for _, copy in copies_by(rule, room.dataset.train, 0)][::3]
    content = room.hand_in("ana", GOOD.changed({"seed": 4}), copies=copies)
    assert copies[0].text not in json.dumps(content)
    mark = room.marks()["ana"]
    assert (mark.points, mark.verified, room.trained[0].copies) == (2, True, tuple(copies))


@pytest.mark.parametrize(
    ("settings", "rest", "note"),
    [
        ({"hidden": 16}, {}, "lacks the task's settings"),
        ({"epochs": 10_000}, {"kept": {"epoch": 10_000}}, "more work"),
        ({"batch_size": 1, "epochs": 99}, {"kept": {"epoch": 99}}, "more work"),
        ({}, {"kept": {"epoch": -1}}, "not one of its epochs"),
        ({}, {"kept": {}}, "not one of its epochs"),
        ({"code": "/etc/passwd"}, {}, "no setting 'code'"),
        ({"lr": "fast"}, {}, "lr must be"),
        ({}, {"copies": {"seed": 0, "used": {"typos": "xyz"}}}, "copies cannot be read"),
        ({}, {"copies": {"seed": 0, "used": {"a, b, c": "1"}}}, "cannot be read"),
    ],
)
def test_a_run_that_cannot_be_checked_gets_no_points_and_is_not_trained(room, settings, rest, note):
    content = room.hand_in("ana")
    run_in(content)["settings"] |= settings
    run_in(content).update(rest)
    room.put("ana", content)
    mark = room.marks()["ana"]
    assert (mark.points, mark.verified, room.trained) == (0, False, [])
    assert note in mark.notes[0]


def test_no_damaged_file_stops_the_rest(room):
    whole = json.dumps(room.hand_in("zoe"))
    damaged = {
        "cut": whole[:200],
        "deep": "[" * 100_000,
        "empty": "",
        "huge": " " * 2_000_001 + whole,
        "list": "[]",
        "nan": whole.replace('"valid_loss": ', '"valid_loss": NaN, "was": '),
        "newer": whole.replace('"format": 1', '"format": 9'),
    }
    for name, text in damaged.items():
        (room.folder / f"{name}.json").write_text(text)
    (room.folder / "link.json").symlink_to("zoe.json")
    os.mkfifo(room.folder / "pipe.json")
    marks = room.marks()
    assert marks.pop("zoe").points == 2
    assert marks.keys() == {*damaged, "link", "pipe"}
    for mark in marks.values():
        assert (mark.points, mark.verified) == (0, False)
        assert mark.notes[0].startswith("not a hand-in that can be read")


def test_any_value_anywhere_in_a_hand_in_still_gives_a_row(room):
    whole = json.dumps(room.hand_in("ana", words="Because."))

    def places(value):
        for key in value if isinstance(value, dict) else range(min(1, len(value))):
            yield value, key
            if isinstance(value[key], dict | list):
                yield from places(value[key])

    @given(st.data(), st.sampled_from([None, -1, 0.5, 10**400, 1e308, "", "\ud800", [], {}, True]))
    def change_one(data, value):
        content = json.loads(whole)
        holder, key = data.draw(st.sampled_from(list(places(content))))
        holder[key] = value
        room.put("ana", content)
        assert room.marks()["ana"].points in (0, 1, 2, 3)

    change_one()


def test_a_seed_that_is_not_the_students_own_is_pointed_out(room):
    room.guide = read_guide(write_guide('[class]\nseed = "user"', GOAL, WRITTEN))
    for login in "ana", "ben":
        room.hand_in(login, GOOD.changed({"seed": seed_of("ana")}))
    ana, ben = room.marks().values()
    assert ana.notes == []
    assert ben.notes == [
        f"seed {seed_of('ana')} is not the student's own, which is {seed_of('ben')}"
    ]


def test_copies_are_pointed_out_and_equal_honest_work_is_not(room):
    original = room.hand_in("ana", words=LONG_ANSWER)
    room.put("ben", original | {"student": "ben", "login": "ben", "date": now()})
    room.hand_in("cy", words=LONG_ANSWER.upper())
    for login in "dee", "eve":
        room.hand_in(login, words="No idea.")
    shutil.copy(room.folder / "eve.json", room.folder / "eve.2.json")
    notes = {name: " ".join(mark.notes) for name, mark in room.marks().items()}
    assert notes["ben"].startswith("a copy? It shares the moment of an answer with ana.json")
    assert notes["cy"] == "a copy? It shares the words of why with ana.json, ben.json"
    assert (notes["dee"], notes["eve"]) == ("", "handed in more than once: see eve.2.json")


def test_work_on_another_guide_or_other_tickets_is_not_verified(room):
    content = room.hand_in("ana", words="Because.")
    room.put("ben", content | {"student": "ben", "fingerprint": "0"})
    room.put("ana", content | {"guide": {"name": "old.toml", "digest": "0", "words": ["0"]}})
    ana, ben = room.marks().values()
    assert (ana.points, ana.notes) == (0, ["it answers another guide: old.toml"])
    assert (ben.tasks, ben.verified, room.trained) == ({"low": 0, "why": 1}, False, [])


def test_a_folder_with_no_hand_ins_is_refused(room):
    with pytest.raises(LabError, match="and has 0"):
        room.marks()
