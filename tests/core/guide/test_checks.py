"""Each check gives whatever the student's own runs did, and the guide has words for it."""

import math
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.runs import QUICK, made_up_history
from ticketlab.core.analysis.inspection import Triage
from ticketlab.core.comparing.results import Baseline, VariantResult
from ticketlab.core.errors import LabError
from ticketlab.core.guide.checks import CHECKS
from ticketlab.core.guide.file import read_guide
from ticketlab.core.guide.puzzle import make_puzzle
from ticketlab.core.guide.unnamed import UnnamedRun, train_unnamed
from ticketlab.core.guide.work import Work
from ticketlab.core.passes import Spread
from ticketlab.core.variants import STRONGER_DECAYS, Variant

TASKS = {task.check: task for task in read_guide().tasks}
TURNS = [0.3, 0.1, 0.2]


def run(valid=TURNS, train=None, last=None, **options):
    """A finished run. `last` changes figures of its last epoch."""
    history = made_up_history(valid, train, **{"epochs": len(valid), "patience": 0} | options)
    changed = replace(history.last, **(last or {}))
    return replace(history, records=(*history.records[:-1], changed))


def rows(*seeds_of_each, presets=("no control", "dropout 0.5")):
    return {
        preset: VariantResult(Variant(seeds[0].settings), tuple(seeds))
        for preset, seeds in zip(presets, seeds_of_each, strict=True)
    }


def says(check, history=None, **work):
    """The outcome and its explanation, or None while the check waits."""
    finding = CHECKS[check].find(Work(history or run(), **work))
    if finding and finding.outcome != "not_shown":
        assert finding.figures.keys() == set(CHECKS[check].figures)
    return finding and f"{finding.outcome}: {TASKS[check].explanation(finding)}"


def test_overfitting():
    assert says("overfitting", run(epochs=4)) is None
    said = says("overfitting", parameters=1000, train_tickets=10)
    assert said.startswith("loss_only")
    assert "0.1000 at epoch 2 and 0.2000 at epoch 3: 100% higher" in said
    assert "100 for each training ticket" in said
    assert says("overfitting", run(last={"valid_acc": 0.8})).startswith("both")
    assert says("overfitting", run([0.3, 0.2, 0.21])).startswith("neither")
    assert says("overfitting", run([0.3, math.nan])).startswith("not_shown")


def test_gap():
    early = run([0.3, 0.25, 0.2, 0.3], [0.3, 0.2, 0.1, 0.05])
    assert "before: The gap grew from epoch 2 on" in says("gap", early)
    assert says("gap", run(TURNS, [0.3, 0.1, 0.05])).startswith("after")
    assert says("gap", run([0.3, 0.2, 0.1], [0.3, 0.1, 0.0])).startswith("not_shown")


@pytest.mark.parametrize(("sure", "outcome"), [(0.9, "surer"), (0.71, "same"), (0.5, "less_sure")])
def test_confidence(sure, outcome):
    history = run(last={"sure_when_wrong": sure})
    first, best, last = history.records
    history = replace(history, records=(first, replace(best, sure_when_wrong=0.7), last))
    assert says("confidence", history) is None
    said = says("confidence", history, triage=lambda epoch: Triage(0, 10 * epoch, 0))
    assert said.startswith(outcome)
    assert outcome != "surer" or "20 customers reach the wrong team at the best epoch" in said
    assert says("confidence", run(wrong=0)).startswith("not_shown")


def test_memorising():
    def memorised(at_best, at_last):
        first, best, last = run(last={"memorised": at_last}).records
        best = replace(best, memorised=at_best, train_acc=(72 + at_best) / 100)
        history = replace(run(), records=(first, best, last))
        return says("memorising", history, planted=20, train_tickets=100)

    assert "90% of the true labels, but only 10% of the 20 wrong ones" in memorised(2, 19)
    assert memorised(17, 19).startswith("together")
    assert memorised(2, 9).startswith("never")
    assert says("memorising", planted=0).startswith("not_shown")


@pytest.mark.parametrize(("right", "outcome"), [(0.99, "all"), (0.6, "some"), (0.25, "chance")])
def test_random_labels(right, outcome):
    said = says("random_labels", run(last={"train_acc": right}), teams=5)
    assert said.startswith(outcome)
    assert "guessing gives 20%" in said


def test_suspects():
    assert says("suspects") is None
    said = says("suspects", suspects=[True] * 9 + [False] * 30 + [True])
    assert "most: 9 of the first 10" in said
    assert "10 labels are wrong, which is 25%" in said
    assert says("suspects", suspects=[True, False] * 20).startswith("some")
    assert says("suspects", suspects=[False] * 30 + [True] * 10).startswith("few")
    assert says("suspects", suspects=[False] * 9).startswith("not_shown")


@pytest.mark.parametrize(("loss", "outcome"), [(0.1, "better"), (0.21, "same"), (0.3, "worse")])
def test_size(loss, outcome):
    series = [run([0.9], hidden=2), run([0.2], hidden=64), run([loss], hidden=512)]
    assert says("size") is None
    assert says("size", series=series).startswith(outcome)
    assert says("size", series=[run([math.nan]), *series]).startswith("not_shown")


@pytest.mark.parametrize(
    ("train", "valid", "outcome"),
    [(0.01, 0.5, "valid_only"), (0.4, 0.5, "both"), (0, 0.21, "neither")],
)
def test_less_data(train, valid, outcome):
    said = says("less_data", series=[run([valid], [train], train_share=0.1), run([0.2])])
    assert said.startswith(outcome)
    assert "ith 10% of" in said


@pytest.mark.parametrize(("loss", "outcome"), [(0.21, "as_much"), (0.29, "less"), (0.5, "harm")])
def test_copies(loss, outcome):
    series = [run([0.3]), run([0.2])]
    assert says("copies", run([loss]), series=series, copies=0) is None
    assert says("copies", run([loss]), series=series, copies=7).startswith(outcome)
    assert says("copies", run([loss]), series=series[::-1], copies=7).startswith("not_shown")


@given(st.integers(0, 2**32))
def test_a_puzzle_stops_a_patience_after_its_best_and_has_a_trap(seed):
    puzzle = make_puzzle(seed)
    seen = puzzle.losses[: puzzle.stop]
    assert seen.index(min(seen)) + 1 == puzzle.kept == puzzle.stop - puzzle.patience
    assert list(seen[: puzzle.kept]) != sorted(set(seen[: puzzle.kept]), reverse=True)
    said = says("stopping", puzzle=puzzle)
    assert f"stops after epoch {puzzle.stop}, and keeps epoch {puzzle.kept}" in said


@pytest.mark.parametrize("typed", ["", "7", "7 4 2", "74 4", "0 1", "9" * 5000 + " 1"])
def test_a_slip_is_no_answer_to_the_puzzle(typed):
    assert make_puzzle(0).read_answer("stop 7, keep 4") == (7, 4)
    with pytest.raises(LabError, match="two epochs from 1 to 10"):
        make_puzzle(0).read_answer(typed)


@pytest.mark.parametrize(
    ("losses", "outcome"),
    [([0.3, 0.09, 0.2], "helps"), ([0.3, 0.12, 0.2], "no_help"), ([0.3, 0.1, 0.1], "cures")],
)
def test_dropout(losses, outcome):
    assert says("dropout", results=rows([run()], presets=["no control"])) is None
    assert says("dropout", results=rows([run()], [run(losses)])).startswith(outcome)
    assert says("dropout", results=rows([run([0.2, 0.1])], [run(losses)])).startswith("not_shown")


@pytest.mark.parametrize(("loss", "outcome"), [(0.2, "worse"), (0.1, "same"), (0.05, "better")])
def test_decay(loss, outcome):
    strong = run([0.3, loss], weight_decay=5)
    said = says("decay", results=rows([run()], [run()], [run()], [strong], presets=STRONGER_DECAYS))
    assert said.startswith(outcome)
    assert ("99.0% of the training tickets are right. Both are true" in said) == (loss == 0.2)
    assert ("× 0.95 each epoch" in said) == (loss != 0.2)  # ten steps of 1 - 0.001 × 5


@pytest.mark.parametrize(("wrong", "outcome"), [([8, 9, 8, 7, 8], "real"), ([9, 40] * 3, "noise")])
def test_seeds(wrong, outcome):
    plain, others = [run(wrong=20)] * 5, [run(wrong=number) for number in wrong[:5]]
    assert says("seeds", results=rows(plain[:1], others[:1])) is None
    said = says("seeds", results=rows(plain, others), valid_tickets=200)
    assert said.startswith(f"{outcome}: Over 5 seeds")


@pytest.mark.parametrize(("wrong", "outcome"), [(40, "network"), (21, "tie"), (5, "baseline")])
def test_baseline(wrong, outcome):
    results = rows([run(wrong=30)], [run(wrong=20)])
    assert says("baseline", results=results) is None
    assert says("baseline", results=results, baseline=Baseline(0.3, 0.9, wrong)).startswith(outcome)


def test_train_mode():
    def asked(probabilities, teams):
        steady = SimpleNamespace(team=0, probability=0.6)
        return says("train_mode", spread=Spread(steady, probabilities, Counter(teams)))

    assert says("train_mode") is None
    assert "from 0.400 to 0.700, and 1 of the passes chose" in asked([0.4, 0.7], [1, 0])
    assert asked([0.55, 0.7], [0, 0]).startswith("probability")
    assert asked([0.6, 0.6], [0, 0]).startswith("not_shown")


@pytest.mark.parametrize(
    ("risks", "outcome"),
    [("--", "neither"), ("+-", "first"), ("-+", "second"), ("++", "both"), ("+", "not_shown")],
)
def test_swaps(risks, outcome):
    swaps = [SimpleNamespace(risky=risk == "+", distance=0.5) for risk in risks]
    assert says("swaps") is None
    assert says("swaps", swaps=swaps).startswith(outcome)


@pytest.mark.parametrize(
    ("interval", "outcome"),
    [((0.95, 0.99), "close"), ((0.9, 0.95), "lower"), ((0.99, 1), "higher")],
)
def test_the_test_set(interval, outcome):
    score = SimpleNamespace(accuracy=sum(interval) / 2, interval=interval, look=2)
    assert says("test_set") is None
    assert says("test_set", has_test_set=False).startswith("not_shown")
    said = says("test_set", score=score)
    assert said.startswith(outcome)
    assert "look 2" in said


@pytest.mark.parametrize(
    ("train", "valid", "again", "outcome"),
    [
        ((0.5, 0.1, 0.05), (0.5, 0.2, 0.15), 0.15, "healthy"),
        ((1.5, 1.1, 1.0), (1.5, 1.2, 1.1), 1.1, "underfitting"),
        ((0.5, 0.1, 0.05), (0.5, 0.2, 0.4), 0.4, "overfitting"),
        ((2.0, 9.0, 80.0), (2.0, 9.0, 80.0), 80.0, "diverging"),
        ((2.0, math.nan), (2.0, math.nan), math.nan, "diverging"),
        ((0.5, 0.1, 0.05), (0.5, 0.2, 0.4), 0.3, "train_mode"),
    ],
)
def test_name_the_run(train, valid, again, outcome):
    unnamed = UnnamedRun(QUICK, False, train, valid, again)
    assert says("name_the_run", unnamed=unnamed, teams=5).startswith(outcome)


def test_only_a_run_measured_in_train_mode_measures_differently_twice(dataset):
    steady, moving = (
        train_unnamed(dataset, QUICK.changed({"epochs": 3}), m) for m in (False, True)
    )
    assert steady.measured_again == steady.valid_losses[-1] != moving.valid_losses[-1]
    assert moving.measured_again != moving.valid_losses[-1]
