import math

from hypothesis import given
from hypothesis import strategies as st

from support.runs import made_up_history
from ticketlab.core.training.history import Ending, Record


def follow(losses, patience):
    return made_up_history(losses, patience=patience)


def test_a_tie_is_not_a_new_best():
    history = follow([0.3, 0.2, 0.2, 0.2], patience=2)
    assert (history.best_epoch, history.stop_epoch) == (2, 4)


def test_a_new_best_empties_the_counter():
    history = follow([0.5, 0.6, 0.7, 0.4, 0.6], patience=3)
    assert (history.waited, history.stop_epoch) == (1, None)


def test_a_loss_that_is_not_finite_is_never_the_best():
    assert follow([math.nan, math.inf], patience=5).best_epoch is None


@given(st.lists(st.sampled_from([0.1, 0.2, 0.3, 0.4]), min_size=1), st.integers(0, 4))
def test_it_stops_the_first_time_that_the_best_is_patience_epochs_old(losses, patience):
    ages = [n - losses.index(min(losses[: n + 1])) for n in range(len(losses))]
    stops = [epoch for epoch, age in enumerate(ages, 1) if patience and age == patience]
    history = follow(losses, patience)
    assert history.stop_epoch == next(iter(stops), None)
    assert history.best_epoch == losses.index(min(losses)) + 1


def test_past_the_stop_a_run_goes_on_to_its_last_epoch():
    history = made_up_history([0.2, 0.3, 0.3, 0.1, 0.3, 0.3, 0.3], patience=2, epochs=7)
    assert [history.until(n).ending for n in range(1, 8)] == [
        None, None, Ending.PATIENCE, None, None, None, Ending.EPOCHS,
    ]  # fmt: skip
    assert (history.carried_on, history.best.epoch, history.at_stop.best.epoch) == (True, 4, 1)
    assert not history.until(3).can_go_on()
    assert history.until(3).can_go_on(carry_on=True)


def test_a_record_survives_json_with_null_for_what_is_not_finite():
    record = made_up_history([math.inf]).last
    assert record.to_json()["valid_loss"] is None
    assert Record.from_json(record.to_json()).to_json() == record.to_json()
