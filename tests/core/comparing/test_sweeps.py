import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.runs import QUICK, finish, made_up_history
from ticketlab.core.comparing.results import VariantResult
from ticketlab.core.comparing.sweep_results import Point, SweepResult
from ticketlab.core.comparing.sweeps import READY, Sweep
from ticketlab.core.comparison import Comparison
from ticketlab.core.errors import LabError
from ticketlab.core.settings import Settings
from ticketlab.core.variants import Variant
from ticketlab.tui.views.runs import as_plain_text
from ticketlab.tui.views.sweep import sweep_panel
from ticketlab.tui.views.sweep_reading import sweep_reading

BASE = Variant(Settings())


def swept(setting, points):
    """Each value's training loss, best epoch, and validation loss there for each seed."""

    def history(train, epoch, valid):
        losses = [valid + n for n in reversed(range(epoch))] + [valid + 0.1] * 5
        return made_up_history(losses, [train] * len(losses))

    sweep = Sweep(BASE, setting, tuple(points), seeds=len(next(iter(points.values()))) - 2)
    results = (
        VariantResult(BASE, tuple(history(train, epoch, v) for v in valid), until_stop=True)
        for train, epoch, *valid in points.values()
    )
    return SweepResult(sweep, tuple(map(Point, points, results, [False] * len(points))))


def reading(setting, points):
    return " ".join(sweep_reading(swept(setting, points)))


SIZES = {
    1: (1.1, 9, 1.2),
    8: (0.02, 9, 0.15),
    16: (0.01, 9, 0.131),
    64: (0.01, 8, 0.13),
    2048: (0.04, 3, 0.17),
}


def test_a_fault_is_named_only_where_the_figures_bear_it_out():
    assert reading("hidden", SIZES) == (
        "Best: 64 hidden, with validation loss 0.130. "
        "It underfits at 1: even the training loss is high (1.100 against 0.010). "
        "It overfits at 2048: the loss turns upward sooner (epoch 3, not 8). "
        "It is worse at 8. Within noise of the best: 16."
    )


def test_a_control_overfits_at_its_low_end():
    said = reading("dropout", {0: (0.01, 8, 0.2), 0.5: (0.03, 8, 0.1), 0.9: (0.3, 9, 0.4)})
    assert "underfits at 0.9" in said
    assert "overfits at 0: the gap is wider (0.190 against 0.070)" in said


def test_the_rise_where_it_overfits_shows_on_a_small_chart():
    rows = as_plain_text(sweep_panel(swept("hidden", SIZES)), 80, 13).split("\n")
    best = next(n for n, row in enumerate(rows) if n and "●" in row)
    largest = next(n for n, row in enumerate(rows) if "○│" in row)
    assert largest < best
    assert "↑1.20" in rows[1]


@pytest.mark.parametrize(
    ("half", "whole", "words"),
    [
        ([0.3], [0.2], "would still help"),
        ([0.201], [0.2], "would help little"),
        ([0.2], [0.3], "did not help"),
        ([0.3, 0.22], [0.2, 0.2], "Too few seeds to tell"),
    ],
)
def test_the_learning_curve_says_whether_more_tickets_would_help(half, whole, words):
    assert words in reading("train_share", {0.5: (0.01, 5, *half), 1: (0.01, 5, *whole)})


def test_the_patience_sweep_says_from_where_waiting_is_enough():
    said = reading("patience", {1: (0.1, 2, 0.3), 3: (0.1, 6, 0.2), 9: (0.1, 6, 0.2)})
    assert "From patience 3 on, every run keeps the same epoch" in said
    assert "With patience 1 it stops sooner, and validation loss is 0.300 against 0.200." in said


@pytest.mark.parametrize("at_last", [False, True])
def test_a_point_is_the_run_that_train_gives_and_no_epoch_more_is_trained(dataset, store, at_last):
    sweep = Sweep(Variant(QUICK), "label_noise", (1, 0), at_last=at_last)
    comparison, trained = Comparison(dataset, store), []
    list(comparison.train_wanted(lambda: sweep.goals, 2, lambda run, _: trained.append(run)))
    alone = [
        finish(dataset, (v.changed(patience=0) if at_last else v).settings) for v in sweep.variants
    ]
    records = [state.history.last if at_last else state.history.best for state in alone]
    result = comparison.sweep_result(sweep)
    assert result.curve("valid_loss") == [record.valid_loss for record in records]
    assert len(trained) == sum(len(state.history) for state in alone)
    assert ("It overfits the wrong labels" in " ".join(sweep_reading(result))) == at_last


def test_a_point_that_fails_or_diverges_leaves_a_hole_and_is_named(dataset, store):
    comparison, short = Comparison(dataset, store), Variant(QUICK).changed(epochs=2)
    for setting, values, fate in ("lr", (0.01, 1e36), "diverged"), ("hidden", (4, 1e8), "failed"):
        sweep = Sweep(short, setting, values)
        list(comparison.train(sweep.variants))
        result = comparison.sweep_result(sweep)
        assert list(map(math.isnan, result.curve("valid_loss"))) == [False, True]
        assert sweep_reading(result)[-1].startswith(f"It {fate} at 1")


def test_the_ready_sweeps_are_logarithmic_where_that_suits():
    logarithmic = {setting for setting in READY if Sweep.ready(BASE, setting).is_log}
    assert {"train_share", "hidden", "weight_decay", "patience"} <= logarithmic
    assert not {"dropout", "label_noise"} & logarithmic


@given(st.sets(st.integers(0, 10_000), min_size=2, max_size=8))
def test_typed_values_rise_along_the_axis_and_never_stopping_comes_last(values):
    sweep = Sweep.typed(BASE, "patience", ", ".join(map(str, values)))
    assert set(sweep.values) == values
    assert sweep.xs == sorted(set(sweep.xs))
    assert 0 not in sweep.values[:-1]


@pytest.mark.parametrize(
    ("setting", "text"),
    [
        ("dropout", ""),
        ("dropout", "0.5 .5"),
        ("dropout", "0,1"),
        ("hidden", "1,2.5"),
        ("lr", "a,b"),
    ],
)
def test_bad_values_are_refused(setting, text):
    with pytest.raises(LabError):
        Sweep.typed(BASE, setting, text)


def test_a_run_that_is_still_training_has_a_figure_so_far_but_is_not_judged():
    training, stopped = (made_up_history([0.5, 0.3, 0.4], patience=n) for n in (5, 1))
    unfinished, finished = (
        Point(1, VariantResult(Variant(h.settings), (h,), until_stop=True), at_last=False)
        for h in (training, stopped)
    )
    assert (unfinished.so_far("valid_loss"), unfinished.is_drawn) == (0.3, False)
    assert (math.isnan(finished.so_far("valid_loss")), finished.is_drawn) == (True, True)
