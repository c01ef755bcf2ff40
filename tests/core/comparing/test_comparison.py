import threading

import pytest

from support.runs import QUICK, finish, made_up_history
from ticketlab.core.analysis.decay import shrinking
from ticketlab.core.comparing.results import Baseline, VariantResult, against_baseline, difference
from ticketlab.core.comparison import Comparison
from ticketlab.core.errors import LabError
from ticketlab.core.settings import Settings
from ticketlab.core.variants import Variant, grid, parse_vary

ONE, OTHER = Variant(QUICK), Variant(QUICK).changed(dropout=0)


def result(*bests):
    histories = (made_up_history([0.5, loss, 0.6], wrong=wrong, epochs=3) for loss, wrong in bests)
    return VariantResult(Variant(Settings()), tuple(histories))


def test_a_compared_run_trains_every_epoch_and_knows_where_it_would_have_stopped(dataset, store):
    comparison, stopped = Comparison(dataset, store), finish(dataset).history
    assert list(comparison.train([ONE])) == [ONE]
    assert len(comparison.history(ONE)) == QUICK.epochs
    assert comparison.history(ONE).at_stop == stopped


def test_a_cancelled_comparison_goes_on_where_it_was(dataset, store):
    cancel, trained = threading.Event(), []

    def watch(run, _history):
        if run == OTHER.unstopped:
            cancel.set()

    assert list(Comparison(dataset, store).train([ONE, OTHER], watch=watch, cancel=cancel)) == [ONE]
    again = Comparison(dataset, store)
    assert list(again.train([ONE, OTHER], watch=lambda run, _: trained.append(run))) == [ONE, OTHER]
    assert set(trained) == {OTHER.unstopped}
    assert not list(store.root.rglob("*.safetensors"))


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
