import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from support.walk import GOAL, OLD_TASK, WRITTEN, write_guide
from ticketlab.core.errors import LabError
from ticketlab.core.guide.file import read_guide
from ticketlab.core.guide.progress import Answer, Progress, now
from ticketlab.core.guide.used import remember_guide, remembered_guide


def loaded(store, path=None):
    progress = Progress(store, "tickets", read_guide(path))
    progress.load()
    return progress


def answer_one(store, task, path=None):
    progress = loaded(store, path)
    progress.answer(task, Answer("?", "yes", "before", "It did.", True, at=now()))
    progress.save()


def test_two_labs_of_one_student_keep_each_others_answers(store):
    old, new = loaded(store), loaded(store)
    for progress, task in (new, "gap"), (old, "sure"):
        progress.answer(task, Answer("?", "yes", "before"))
        progress.save()
    assert loaded(store).answers.keys() == {"gap", "sure"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format": 3}', "newer"),
        ("{", "cannot be read"),
        ("[]", "cannot be read"),
        ('{"format": 1, "answers": {"gap": {"question": 7}}}', "cannot be read"),
        ('{"format": 2, "attempts": {"gap": "two"}}', "cannot be read"),
    ],
)
def test_answers_that_cannot_be_read_are_not_overwritten(store, content, cause):
    file = store.side_folder("guide") / "tickets.json"
    file.write_text(content)
    with pytest.raises(LabError, match=cause):
        Progress(store, "tickets").save()
    assert file.read_text() == content


def test_an_answer_to_one_guide_is_none_to_another_with_the_same_id(store):
    first = write_guide(OLD_TASK, name="first.toml")
    second = write_guide(OLD_TASK.replace("When", "Why"), name="second.toml")
    answer_one(store, "gap", first)
    assert (loaded(store).answers, loaded(store, second).answers) == ({}, {})
    answer_one(store, "sure")
    assert loaded(store, first).answers.keys() == {"gap"}


def test_a_guide_keeps_its_answers_when_it_is_mended_or_copied_but_not_when_replaced(store):
    path = write_guide(OLD_TASK)
    answer_one(store, "gap", path)
    copy = shutil.copy(path, "elsewhere.toml")
    assert "gap" in loaded(store, copy).answers
    assert "gap" in loaded(store, write_guide(OLD_TASK.replace("Two losses", "Both"), GOAL)).answers

    next_week = write_guide(WRITTEN.replace('"why"', '"gap"'))
    assert next_week == path
    assert not loaded(store, next_week).answers
    answer_one(store, "other", next_week)
    assert loaded(store, copy).answers.keys() == {"gap"}


def test_answers_of_format_1_stay_with_the_guide_that_asked_their_question(store):
    fixture = Path(__file__).parents[2] / "fixtures" / "format-1" / ".guide" / "tickets.json"
    shutil.copy(fixture, store.side_folder("guide"))
    own = write_guide(OLD_TASK, name="own.toml")
    other = write_guide(OLD_TASK.replace("When?", "Why?"), name="other.toml")
    answer_one(store, "sure")  # the file is now in format 2
    assert json.loads((store.side_folder("guide") / "tickets.json").read_text())["format"] == 2
    for guide in None, own:
        assert loaded(store, guide).answers["gap"].explanation == "It grew from epoch 2 on."
    assert not loaded(store, other).answers


@pytest.mark.parametrize("finished_at_first", [True, False])
def test_the_first_prediction_is_the_one_recorded(store, finished_at_first):
    progress, task = loaded(store), read_guide().tasks[1]
    result = {"explanation": "Early.", "outcome": "before"}
    wrong = Answer("?", "Late.", "after")
    progress.answer("gap", replace(wrong, right=False, **result) if finished_at_first else wrong)
    progress.answer("gap", None)
    progress.answer("gap", Answer("?", "Early.", "before", right=True, attempt=2, **result))
    progress.answer("gap", None)
    progress.save()
    recorded = loaded(store).recorded(task)
    assert (recorded.prediction, recorded.right, recorded.done) == ("Late.", False, True)


def test_each_run_remembers_its_guide_and_other_runs_get_the_last(store):
    remember_guide(store, None, "early")
    assert not store.root.exists()
    remember_guide(store, Path("/one.toml"), "a")
    remember_guide(store, None, "b")
    remember_guide(store, Path("/two.toml"), None)
    found = [remembered_guide(store, run) for run in ("a", "b", "c")]
    assert found == [Path("/one.toml"), None, Path("/two.toml")]
