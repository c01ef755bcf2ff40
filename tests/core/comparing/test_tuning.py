import math
import threading
from dataclasses import replace
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.runs import finish, made_up_history
from support.samples import small_rows, write_rows
from ticketlab.core.comparing.baseline import fit_baselines
from ticketlab.core.comparing.tuning_search import Search, best_of
from ticketlab.core.comparison import Comparison
from ticketlab.core.errors import LabError
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.settings import Settings
from ticketlab.core.storage.store import Store
from ticketlab.core.tuning import Tuning


@given(st.data())
def test_the_search_finds_the_bottom_of_any_bowl_and_tries_nothing_twice(dataset, data):
    search = Search.on(dataset, Settings())
    bottom = {name: data.draw(st.sampled_from(values)) for name, values in search.steps.items()}

    def loss(run):
        steps = search.steps.items()
        return 1 + sum(abs(v.index(getattr(run, n)) - v.index(bottom[n])) for n, v in steps)

    losses = {}
    while runs := search.next_runs(losses):
        assert len(set(runs) - set(losses)) == len(runs)
        losses |= {run: 99 if run == Settings() else loss(run) for run in runs}
    assert best_of(losses) == search.recipe.changed(bottom)


def test_the_search_ends_though_every_run_fails(dataset):
    search, losses = Search.on(dataset, Settings()), {}
    while runs := search.next_runs(losses):
        losses |= dict.fromkeys(runs, math.inf)
    assert 10 < len(losses) < 30


def tuned(dataset, store, runs=5, **options):
    tuning = Tuning(Comparison(dataset, store), runs)
    list(tuning.search(partial(tuning.comparison.train, until_stop=True, **options)))
    return tuning


def test_an_interrupted_search_goes_on_to_the_same_winner_without_the_test_set(dataset, store):
    whole, cancel, trained = (
        tuned(dataset, Store.at("elsewhere"), threads=1),
        threading.Event(),
        set(),
    )
    blind = replace(dataset, test=())
    first = Tuning(Comparison(blind, store), 5)
    for _ in first.search(partial(first.comparison.train, until_stop=True, cancel=cancel)):
        if len(first.tried) == 2:
            cancel.set()
    assert len(first.tried) == 2
    again = tuned(blind, store, watch=lambda run, _: trained.add(run.settings.hidden))
    assert (again.tried, trained) == (whole.tried, {128})
    assert again.winner.best.valid_loss == min(h.best.valid_loss for h in whole.tried)
    assert again.save_winner(store).history == again.winner == store.find().history
    assert again.winner == finish(dataset, again.winner.settings).history


def test_the_choice_of_tickets_is_kept_and_the_rest_is_searched(dataset, store):
    keep = Settings(label_noise=0.2, seed=3, hidden=7)
    tuning = Tuning(Comparison(dataset, store), 3, keep)
    tried = [history.settings for history in tuning.search()]
    assert [(s.label_noise, s.seed, s.hidden != 7) for s in tried] == [(0.2, 3, True)] * 3


def test_what_helped_is_measured_between_runs_that_differ_in_nothing_else(dataset, store):
    tuning = Tuning(Comparison(dataset, store))
    tuning.tried = tuple(
        made_up_history([loss], **settings)
        for loss, settings in [
            (0.4, {}),
            (0.2, {"hidden": 64}),
            (0.3, {"hidden": 32}),
            (0.198, {"hidden": 64, "lr": 0.002}),
            (0.9, {"dropout": 0.1, "weight_decay": 1}),
        ]
    )
    found = [(e.setting, e.instead_of, round(e.share, 2), e.is_clear) for e in tuning.effects()]
    assert found == [("hidden", 512, 0.5, True), ("lr", 0.001, 0.01, False)]


def test_if_no_run_fits_the_memory_that_is_the_cause(dataset, store, monkeypatch):
    monkeypatch.setenv("TICKETLAB_MEMORY_GB", "0.00001")
    with pytest.raises(LabError, match=r"(?s)No run gave a router.*TICKETLAB_MEMORY_GB"):
        tuned(dataset, store, runs=2).save_winner(store)


def test_the_tuned_baseline_sees_word_order_and_gives_a_fair_loss(tmp_path):
    orders = {"in": "dog bites man", "out": "man bites dog"}
    rows = [
        (f"{orders[team]} {text}", team)
        for (text, _), team in zip(small_rows(200), [*orders] * 100, strict=True)
    ]
    plain, better = fit_baselines(load_dataset(write_rows(tmp_path / "a.csv", rows)))
    assert (plain.valid_acc < 0.8, better.valid_acc) == (True, 1)
    assert better.valid_loss < 0.1 < plain.valid_loss
