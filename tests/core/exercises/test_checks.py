"""The nine checks, called in this process: a new one would load torch for each file."""

import re

import pytest

from support.solutions import MISTAKES, RIGHT, solution
from ticketlab.core.exercises.catalogue import CHECK_NAMES, EXERCISES, Report, starter
from ticketlab.core.exercises.child.checking import CHECKS, Checking
from ticketlab.core.exercises.errors import CodeError
from ticketlab.core.training.fast.threads import torch_threads
from ticketlab.core.training.student_code import StudentCode

STARTER = StudentCode("my_router.py", starter())


@pytest.fixture(autouse=True)
def one_thread():
    with torch_threads(1):
        yield


def checked(code):
    return Report(code, tuple(map(Checking(lambda _: None, code).check, CHECK_NAMES)))


def why(check, code):
    return Checking(lambda _: None, code).check(check).why


def test_each_check_has_an_exercise_and_a_planted_mistake():
    in_exercises = sorted(check for exercise in EXERCISES for check in exercise.checks)
    assert in_exercises == sorted(CHECK_NAMES) == sorted(CHECKS) == sorted(MISTAKES)


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_solution_passes_however_it_is_written(name):
    assert checked(solution(name)).passed == set(CHECK_NAMES)


@pytest.mark.parametrize(
    ("check", "mistake"), [(check, name) for check, names in MISTAKES.items() for name in names]
)
def test_one_mistake_fails_one_check(check, mistake):
    report = checked(solution("plain", MISTAKES[check][mistake]))
    assert [failure.check for failure in report.failures] == [check]
    assert len(report.passed) == 8 or (len(report.passed), mistake) == (7, "starts at 0")


def test_the_starter_learns_and_each_todo_is_an_exercise_that_fails():
    report = checked(STARTER)
    assert [report.of(exercise).passed for exercise in EXERCISES] == [False] * 6 + [True]
    for number, exercise in enumerate(EXERCISES[:6], 1):
        line = exercise.line_to_edit(STARTER)
        assert line in exercise.lines_in(STARTER)
        assert f"TODO {number}" in STARTER.source.split("\n")[line - 1]


def test_the_last_hints_are_the_lines_of_a_solution_that_passes():
    written = re.sub(r"[\s,]", "", solution().source)
    for exercise in EXERCISES:
        _, code = exercise.hints[-1].split("\n\n")
        for line in code.split("\n"):
            assert re.sub(r"#.*|[\s,]", "", line) in written


@pytest.mark.parametrize(
    ("mistake", "example"),
    [
        (
            "a tie is a best",
            "0.4, 0.4 with patience 1, yours goes on; it should stop after epoch 2.",
        ),
        ("NaN is a best", "0.4, NaN with patience 1, yours goes on; it should stop after epoch 2."),
        (
            "no reset",
            "0.5, 0.6, 0.4, 0.7 with patience 2, yours stops after epoch 4; it should go on.",
        ),
    ],
)
def test_a_wrong_rule_is_shown_on_the_smallest_row(mistake, example):
    assert why("stops", solution("plain", MISTAKES["stops"][mistake])) == f"On the losses {example}"


def test_a_part_that_is_left_out_is_not_judged():
    source = solution().source
    only_a_rule = f"import copy, math\n{source[source.index('class Early') :]}"
    report = checked(StudentCode("rule.py", only_a_rule))
    assert (report.passed, report.failures) == ({"stops", "restores"}, [])
    assert checked(StudentCode("rule.py", only_a_rule.replace("def restore", "def x"))).passed == {
        "stops"
    }


def test_dropout_that_ignores_the_mode_fails_even_with_the_labs_predict():
    code = solution("classes", (", self.training)", ")"), ("def predict", "def unused"))
    assert Checking(lambda _: None, code).check("eval_mode").passed is False


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("(512, teams)", "(512, 3)"), r"line 10: The network must .* \(2, 5\).* shape \(2, 3\)"),
        (("(512, teams)", "(500, teams)"), "line 10: RuntimeError: mat1 and mat2"),
        (("return nn.Seq", "nn.Seq"), r"line 10: .*nn.Module, not None \(is the return missing"),
        (("return torch.optim", "torch.optim"), "line 19: .* an optimizer, not None"),
        ((".softmax(dim=1)", ""), "line 32: predict must give probabilities"),
        ((".softmax(dim=1)", ".softmax(dim=0)"), "line 32: predict must give probabilities"),
        ((".softmax(dim=1)", ".argmax(1)"), r"line 32: predict must .* shape \(640,\)"),
        (("loss.backward()", "los.backward()"), "line 28: NameError: name 'los'"),
        (("loss.backward()", "loss.backward("), "line 28: SyntaxError"),
        (("loss.backward()", "exit(0)"), "line 28: The code tried to exit"),
    ],
)
def test_an_error_names_the_file_and_the_line(change, message, monkeypatch):
    monkeypatch.setattr("sys.stdin", None)  # `exit` closes it
    with pytest.raises(CodeError, match=f"^my_router.py, {message}"):
        why("learns", solution("plain", change))
