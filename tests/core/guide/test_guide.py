import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.runs import made_up_history
from ticketlab.core.errors import LabError
from ticketlab.core.guide.checks import CHECKS, Work
from ticketlab.core.guide.progress import Answer, Progress
from ticketlab.core.guide.puzzle import make_puzzle
from ticketlab.core.guide.tasks import BUILT_IN, read_guide

TASKS = {task.check: task for task in read_guide()}


@given(st.integers(0, 2**32))
def test_a_puzzle_stops_a_patience_after_its_best_and_has_a_trap(seed):
    puzzle = make_puzzle(seed)
    seen = puzzle.losses[: puzzle.stop]
    assert seen.index(min(seen)) + 1 == puzzle.kept == puzzle.stop - puzzle.patience
    assert list(seen[: puzzle.kept]) != sorted(set(seen[: puzzle.kept]), reverse=True)


def test_the_built_in_guide_uses_every_check_and_offers_every_outcome():
    assert TASKS.keys() == CHECKS.keys()
    for name, task in TASKS.items():
        assert set(CHECKS[name].outcomes) - {"solved"} <= task.choices.keys()


@pytest.mark.parametrize(
    ("losses", "outcome", "words"),
    [
        ([0.3, 0.1, 0.2], "loss_only", "0.1000 at epoch 2 and 0.2000 at epoch 3: 100% higher"),
        ([0.3, 0.2, 0.1], "neither", "does not show the usual effect"),
        ([0.3, float("nan")], "not_shown", "diverged"),
    ],
)
def test_the_right_answer_is_whatever_the_students_run_did(losses, outcome, words):
    work = Work(made_up_history(losses, epochs=3), 100, 10, 10, True, lambda epoch: None)
    finding = CHECKS["overfitting"].find(work)
    assert finding.outcome == outcome
    assert words in TASKS["overfitting"].explanation(finding)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('id = "gap"', "id = gap", "not valid TOML"),
        ('id = "gap"', 'id = "overfit"', "task 2: the id 'overfit' is taken"),
        ('check = "gap"', 'check = "gaps"', "check must be one of"),
        ('title = "The gap comes first"', "", "'title'"),
        ('title = "The gap comes first"', "title = 3", "title must be text"),
        ('view = "Gap"', 'veiw = "Gap"', "'veiw'"),
        ("{opens}", "{opening}", "no figure 'opening'"),
        ("explain.after", "explain.later", "explain lacks after"),
        ("dropout = 0.5", "dropout = 5", "dropout must be"),
    ],
)
def test_a_mistake_in_an_instructors_guide_is_named(tmp_path, old, new, cause):
    (tmp_path / "mine.toml").write_text(BUILT_IN.read_text().replace(old, new))
    with pytest.raises(LabError, match=re.escape(cause)):
        read_guide(tmp_path / "mine.toml")


def test_two_labs_of_one_student_keep_each_others_answers(store):
    old, new, later = (Progress(store, "tickets") for _ in range(3))
    for progress, task in (new, "gap"), (old, "sure"):
        progress.answer(task, Answer("?", "yes", "before"))
        progress.save()
    later.load()
    assert later.answers.keys() == {"gap", "sure"}


def test_answers_that_cannot_be_read_are_not_overwritten(store):
    file = store.side_folder("guide") / "tickets.json"
    file.write_text('{"format": 2}')
    with pytest.raises(LabError, match="newer"):
        Progress(store, "tickets").save()
    assert file.read_text() == '{"format": 2}'
