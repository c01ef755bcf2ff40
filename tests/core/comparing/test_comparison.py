import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from support.runs import QUICK, finish, made_up_history
from ticketlab.core.analysis.decay import shrinking
from ticketlab.core.comparing.jobs import train_elsewhere
from ticketlab.core.comparing.results import (
    Baseline,
    VariantResult,
    against_baseline,
    difference,
    judge,
)
from ticketlab.core.comparison import Comparison
from ticketlab.core.errors import LabError
from ticketlab.core.settings import Settings
from ticketlab.core.training.fast.threads import torch_threads
from ticketlab.core.variants import Goal, Variant, grid, parse_vary

ONE, OTHER = Variant(QUICK), Variant(QUICK).changed(dropout=0)


def result(*bests):
    histories = (made_up_history([0.5, loss, 0.6], wrong=wrong, epochs=3) for loss, wrong in bests)
    return VariantResult(Variant(Settings()), tuple(histories))


def epochs_trained(comparison, runs, **options):
    trained = []
    assert list(comparison.train(runs, watch=lambda run, _: trained.append(run), **options)) == runs
    return len(trained)


def test_a_compared_run_trains_every_epoch_and_knows_where_it_would_have_stopped(dataset, store):
    comparison, stopped = Comparison(dataset, store), finish(dataset).history
    assert epochs_trained(comparison, [ONE]) == len(comparison.history(ONE)) == QUICK.epochs
    assert comparison.history(ONE).at_stop == stopped
    assert not list(store.root.rglob("*.safetensors"))


@given(st.lists(st.sampled_from([0.1, 0.2, 0.3, 0.4]), min_size=1, max_size=12), st.integers(0, 4))
def test_no_epoch_after_the_stop_is_a_row_s_best(dataset, store, monkeypatch, losses, patience):
    whole = made_up_history(losses, epochs=len(losses), patience=patience)
    comparison, run = Comparison(dataset, store), Variant(whole.settings)
    monkeypatch.setattr(comparison.cache, "history", lambda _: whole)
    assert epochs_trained(comparison, [run]) == 0
    reached = losses[: whole.stop_epoch]
    row = comparison.result(run)
    assert row.best_epochs == [reached.index(min(reached)) + 1]
    assert (row.at_best("valid_loss"), row.at_last("valid_loss")) == (min(reached), losses[-1])


def test_runs_side_by_side_until_their_stops_give_the_figures_of_train(dataset, store):
    comparison, runs = Comparison(dataset, store), [*ONE.seeded(2), OTHER]
    alone = [finish(dataset, run.settings).history for run in runs]
    assert epochs_trained(comparison, runs, until_stop=True) == sum(map(len, alone))
    assert [comparison.history(run, until_stop=True) for run in runs] == alone


def test_one_training_serves_every_patience_and_every_shorter_run(dataset, store):
    runs = [ONE.changed(epochs=4), ONE.changed(patience=1), ONE.changed(epochs=9, patience=0)]
    assert epochs_trained(Comparison(dataset, store), runs, until_stop=True) == 9
    later, shorter = Comparison(dataset, store), ONE.changed(epochs=7, patience=6)
    assert epochs_trained(later, [shorter]) == 0
    assert later.history(shorter) == finish(dataset, shorter.settings).history


def test_a_stored_run_serves_a_comparison_as_far_as_it_goes(dataset, store):
    stored, comparison = finish(dataset, QUICK, store).history, Comparison(dataset, store)
    assert epochs_trained(comparison, [ONE], until_stop=True) == 0
    assert comparison.history(ONE, until_stop=True) == stored
    assert epochs_trained(comparison, [ONE]) == QUICK.epochs


def test_figures_from_other_code_are_not_used(dataset, store, monkeypatch):
    short = ONE.changed(epochs=2)
    assert epochs_trained(Comparison(dataset, store), [short]) == 2
    monkeypatch.setattr("ticketlab.core.comparing.cache.computed_by", lambda: "other code")
    assert epochs_trained(Comparison(dataset, store), [short]) == 2
    with pytest.raises(LabError, match="another version"):
        train_elsewhere(dataset, [Goal(short)], 1, "other code")


def test_a_cancelled_comparison_keeps_what_it_had_finished(dataset, store):
    cancel, endless = threading.Event(), OTHER.changed(epochs=10_000)
    for run in Comparison(dataset, store).train([ONE, endless], cancel=cancel):
        assert run == ONE
        cancel.set()
    assert epochs_trained(Comparison(dataset, store), [ONE]) == 0


def test_a_run_under_way_goes_on_when_the_goals_change(dataset, store):
    comparison, trained, goals = Comparison(dataset, store), [], [Goal(ONE.changed(epochs=9999))]
    for _ in comparison.train_wanted(lambda: goals, 2, lambda _, h: trained.append(len(h))):
        if trained and goals[0].run.settings.epochs == 9999:
            goals[0] = Goal(ONE.changed(epochs=len(trained) + 20))
    assert comparison.is_settled(goals[0].run)
    assert trained == list(range(1, len(trained) + 1))


def test_the_caller_s_torch_threads_are_left_alone(dataset, store):
    def in_a_new_thread():
        with ThreadPoolExecutor(1) as executor:
            return executor.submit(torch.get_num_threads).result()

    with torch_threads(3):
        for _ in Comparison(dataset, store).train(ONE.changed(epochs=3).seeded(4)):
            assert torch.get_num_threads() == 3
        assert (torch.get_num_threads(), in_a_new_thread()) == (3, 3)


def test_one_failed_run_does_not_lose_the_rest(dataset, store):
    comparison, huge = Comparison(dataset, store), ONE.changed(hidden=10**8)
    assert len(list(comparison.train([huge, ONE]))) == 2
    assert "GB" in comparison.result(huge).failure
    assert comparison.result(ONE).complete


def test_a_damaged_stored_result_is_trained_again(dataset, store):
    first, second = Comparison(dataset, store), Comparison(dataset, store)
    list(first.train([ONE]))
    next(store.root.rglob("*.json")).write_text("{")
    list(second.train([ONE]))
    assert second.history(ONE) == first.history(ONE)


@pytest.mark.parametrize(
    ("bests", "loss_is_noise", "tickets_are_noise"),
    [
        ([(0.09, 4), (0.101, 6), (0.109, 3)], False, False),
        ([(0.05, 1), (0.14, 20), (0.1, 1)], True, True),  # large, but the seeds disagree
        ([(0.0999, 9), (0.1099, 11), (0.1199, 10)], True, True),  # steady, but tiny
    ],
)
def test_a_difference_is_real_only_if_it_is_steady_and_large_enough(
    bests, loss_is_noise, tickets_are_noise
):
    found = difference(result(*bests), result((0.1, 10), (0.11, 12), (0.12, 11)))
    assert (found.loss_is_noise, found.tickets_are_noise) == (loss_is_noise, tickets_are_noise)


@pytest.mark.parametrize(
    ("leads", "verdict"),
    [
        ([33], "too_few_seeds"),
        ([30, 36], "too_few_seeds"),
        ([30, 36, 33], "real"),
        ([5, 60, 34], "too_few_seeds"),
        ([-20, 60, 34], "noise"),
        ([2, 3], "noise"),
    ],
)
def test_a_large_lead_on_every_seed_is_never_called_noise(leads, verdict):
    assert judge(leads, smallest=5) == verdict


def test_the_baseline_meets_the_network_with_the_fewest_wrong_tickets():
    better = result((0.2, 12))
    found = against_baseline([result((0.1, 20)), better], Baseline(0.3, 0.99, wrong=5))
    assert (found.network, found.tickets, found.is_noise) == (better, 7, False)


def test_a_grid_is_every_combination():
    varied = parse_vary(["dropout=0,0.5,.5", "Weight-Decay=1, 2,3"])
    assert len({variant.settings for variant in grid(Settings(), varied)}) == 6


@pytest.mark.parametrize("text", ["dropout", "dropout=", "depth=1,2", "dropout=0,2"])
def test_a_bad_grid_is_refused(text):
    with pytest.raises(LabError):
        parse_vary([text])


def test_the_shrink_factor_is_what_adamw_does_to_a_weight_left_alone(dataset):
    def unused_column(epochs):
        state = finish(dataset, QUICK.changed({"weight_decay": 0.5, "epochs": epochs}))
        assert state.kept.epoch == epochs
        return state.kept.arrays()["layers.0.weight"][:, 0], state.history

    (before, _), (after, history) = unused_column(1), unused_column(2)
    factor = shrinking(history.settings, history.last.steps).per_epoch
    assert after == pytest.approx(before * factor, rel=1e-5)
