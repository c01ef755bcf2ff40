"""A student's code in its own process: training it, asking it, and surviving it."""

import subprocess
import sys

import psutil
import pytest

from support.runs import QUICK, finish
from support.solutions import MISTAKES, assert_all_end, line_of, solution
from ticketlab.core.errors import LabError
from ticketlab.core.exercises import checking, process
from ticketlab.core.exercises.checking import check_code
from ticketlab.core.exercises.model import stored_router
from ticketlab.core.exercises.process import CodeProcess, Listener
from ticketlab.core.passes import Questioner
from ticketlab.core.preparing.plan import make_plan
from ticketlab.core.run import Run
from ticketlab.core.training.history import first_stop
from ticketlab.core.training.measuring import measure
from ticketlab.core.training.student_code import StudentCode

FASTER = "lr=0.001", "lr=0.005"


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = set(psutil.Process().children())
    yield
    assert set(psutil.Process().children()) <= before


def test_the_labs_parts_give_the_built_in_figures_and_the_own_rule_stops(dataset):
    source = solution(
        "by_hand", ("self.patience = patience", "self.patience = patience - 1")
    ).source
    code = StudentCode("rule.py", source[source.index("class Early") :])
    settings = QUICK.changed({"word_dropout": 0.1, "weight_decay": 0.1})
    with Run(dataset, settings, code=code) as run:
        states = list(run.epochs(carry_on=True))
    with Run(dataset, settings) as built_in:
        *_, labs = built_in.epochs(carry_on=True)

    own = states[-1].history
    # It is also the same after the stop, so calling `restore` there left the training alone.
    assert own.column("valid_loss") == pytest.approx(labs.history.column("valid_loss"), abs=2e-3)
    assert own.stop_epoch == first_stop(own.column("valid_loss"), 2) < labs.history.stop_epoch
    assert states[own.stop_epoch - 1].remarks == (
        f"Your rule stopped at epoch {own.stop_epoch}, where the lab's rule would go on.",
    )
    assert states[-1].kept.epoch == own.best_epoch


def test_weights_kept_without_a_copy_are_the_last_epochs_also_on_disk(dataset, store, tmp_path):
    ran = tmp_path / "ran"
    mark = "import copy", f"import copy; open({str(ran)!r}, 'a').close()"
    mistakes = MISTAKES["restores"]["no copy"], MISTAKES["train_mode"]["never set"]
    code = solution("plain", FASTER, mark, *mistakes)
    state = finish(dataset, store=store, code=code)
    history = state.history
    assert history.best_epoch == len(history) - 3
    assert history.kept == history.last
    assert f"gave epoch {len(history)}'s weights" in state.remarks[0]
    assert state.remarks[1].startswith("Dropout was off")

    ran.unlink()
    stored = store.find(state.run_id)
    assert stored.origin.sizes.parameters == (stored.origin.sizes.vocabulary + 1) * 512 + 513 * 3
    for unnamed in lambda: stored_router(stored), lambda: Run(dataset, QUICK, resumed=stored):
        with pytest.raises(LabError, match="--code FILE"):
            unnamed()
    assert not ran.exists()

    router = stored_router(stored, code)
    loss = measure(router.model, make_plan(dataset, QUICK).corpus.valid).mean_loss
    assert loss == pytest.approx(history.last.valid_loss, abs=1e-6)
    steady, varied = (Questioner(router).ask("late invoice", 5, mode) for mode in (False, True))
    assert len({one.probability for one in steady}) == 1
    assert len({one.probability for one in varied}) == 5
    assert "dropped" in varied[0].neurons()


def test_without_eval_the_answers_differ_and_asking_changes_no_training(dataset):
    code = solution("plain", MISTAKES["eval_mode"]["never set"])
    plan = make_plan(dataset, QUICK.changed({"epochs": 3}), code=code)
    with Run.of(plan) as run:
        for asked in run.epochs():
            passes = Questioner(asked.kept).ask("late invoice", 5, train_mode=False)
            assert len({one.probability for one in passes}) == 5
    assert "Your predict gives one ticket different answers" in asked.remarks[0]
    assert asked.history == finish(dataset, plan.settings, code=code).history


def test_a_check_survives_printing_input_memory_and_an_endless_loop(monkeypatch, tmp_path):
    monkeypatch.setattr(checking, "CHECK_SECONDS", 2)
    (tmp_path / "torch.py").write_text("raise SystemExit('it lies in the folder')")
    code = solution(
        "plain",
        ("import copy", "import copy; print('x' * 10**6, 'hello')"),
        ("    return torch.optim", "    input('which?')\n    return torch.optim"),
        (
            "        if valid_loss <",
            "        if len(repr(valid_loss)) > 6: [0] * 10**9\n        if valid_loss <",
        ),
        ("self.waited = 0\n", "self.waited = 0\n        while patience == 4: pass\n"),
    )
    report = check_code(code)
    assert [(failure.check, failure.line) for failure in report.failures] == [
        ("learns", line_of(code, "input(")),
        ("stops", line_of(code, "10**9")),
        ("restores", line_of(code, "while")),
    ]
    for failure, words in zip(report.failures, ["input()", "memory", "endless"], strict=True):
        assert words in failure.why
    assert report.passed == {"dropout", "no_grad"}
    assert "hello\nwhich?" in report.printed
    assert len(report.printed) <= process.MOST_PRINTED


def opened(source, listener=None):
    child = CodeProcess("answering:Answering", listener or Listener())
    child.open(StudentCode("é.py", source), QUICK, 10, 3)


def test_a_crash_names_its_line():
    with pytest.raises(LabError, match=r"é.py, line 2: Python crashed: Segmentation fault"):
        opened("import ctypes\nctypes.string_at(0)")


def test_a_caller_that_stops_waiting_ends_the_code():
    printed = []

    def waiting():
        if printed:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        opened("while True: print('again')", Listener(printed.append, waiting))


def test_killing_the_lab_ends_the_code_and_all_that_it_started():
    source = "import subprocess\nsubprocess.Popen(['sleep', '600'])\nprint('on')\n9**9**9**9"
    program = f"""
from ticketlab.core.exercises.process import *
from ticketlab.core.settings import Settings
child = CodeProcess("answering:Answering", Listener(lambda text: print(text, flush=True)))
child.open(StudentCode("a.py", {source!r}), Settings(), 10, 3)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as lab:
        assert lab.stdout.readline().startswith(b"on")
        started = psutil.Process(lab.pid).children(recursive=True)
        lab.kill()
    assert len(started) == 2
    assert_all_end(started)
