import math
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.runs import QUICK, corpus_of, finish
from ticketlab.core import suspects
from ticketlab.core.comparison import Comparison
from ticketlab.core.preparing.choosing import choose
from ticketlab.core.settings import SETTINGS, Settings, Step
from ticketlab.core.tickets import Copy
from ticketlab.core.variants import Variant

SHARES, SEEDS = st.floats(1e-6, 1), st.integers(0, 2**32 - 1)


@given(SHARES, SHARES, SEEDS)
def test_a_share_takes_from_every_team_and_is_a_part_of_each_larger_one(dataset, one, other, seed):
    smaller, larger = (
        choose(dataset, Settings(train_share=share, seed=seed)).tickets
        for share in sorted([one, other])
    )
    assert set(smaller) <= set(larger) <= set(dataset.train)
    taken = Counter(ticket.team for ticket in smaller)
    for team, size in Counter(ticket.team for ticket in dataset.train).items():
        assert 1 <= taken[team] == pytest.approx(min(one, other) * size + 0.5, abs=0.500001)


@given(SHARES, st.floats(0, 1), SEEDS)
def test_exactly_the_labels_that_noise_made_wrong_are_planted(dataset, share, noise, seed):
    chosen = choose(dataset, Settings(train_share=share, label_noise=noise, seed=seed))
    before = {ticket.id: ticket for ticket in dataset.train}
    wrong = [row for row, ticket in enumerate(chosen.tickets) if ticket != before[ticket.id]]
    assert list(chosen.planted) == wrong
    assert len(wrong) <= math.ceil(noise * len(chosen.tickets))
    assert chosen.labelled.planted == {chosen.tickets[row].id for row in wrong}
    assert (chosen.labelled.valid, chosen.labelled.test) == (dataset.valid, dataset.test)


def test_noise_of_1_draws_from_all_teams_and_the_seed_decides(dataset):
    first, again, other = (choose(dataset, Settings(label_noise=1, seed=s)) for s in (0, 0, 1))
    assert first.tickets == again.tickets != other.tickets
    assert len(first.planted) == pytest.approx(150 * 2 / 3, abs=18)


def test_a_label_that_was_planted_and_is_noisy_too_is_counted_once(dataset):
    everything = replace(dataset, planted=frozenset(ticket.id for ticket in dataset.train))
    assert len(choose(everything, Settings(label_noise=0.5)).planted) == 150


def test_the_vocabulary_comes_from_the_share_alone(dataset):
    settings = Settings(train_share=0.04)
    part = replace(dataset, train=choose(dataset, settings).tickets)
    tokens = corpus_of(dataset, settings).vocabulary.tokens
    assert tokens == corpus_of(part).vocabulary.tokens != corpus_of(dataset).vocabulary.tokens


def test_an_approved_copy_goes_with_its_source_and_has_its_label(dataset):
    copies = [Copy(ticket.id, "copy", ticket.team, "rule") for ticket in dataset.train]
    chosen = choose(dataset, Settings(train_share=0.5, label_noise=0.5, without_suspects=5), copies)
    assert [(c.source_id, c.team) for c in chosen.copies] == [
        (t.id, t.team) for t in chosen.tickets
    ]


def test_suspects_are_sought_among_the_noisy_labels(dataset):
    chosen = choose(dataset, Settings(label_noise=0.3, without_suspects=20))
    noisy, clean = (
        {suspect.ticket.id for suspect in suspects.find_suspects(each)[:20]}
        for each in (chosen.labelled, dataset)
    )
    assert {t.id for t in dataset.train} - {t.id for t in chosen.tickets} == noisy != clean


OTHER_VALUES = {
    "seed": 1,
    "max_vocabulary": 5,
    "without_suspects": 3,
    "augment": "typos",
    "train_share": 0.5,
    "label_noise": 0.5,
    "inputs": "pairs",
    "weighting": "tfidf",
}


@pytest.mark.parametrize("name", [n for n, s in SETTINGS.items() if s.step is not Step.TRAINING])
def test_no_cache_overlooks_a_setting(dataset, name):
    base = QUICK.changed({"epochs": 1})
    changed = base.changed({name: OTHER_VALUES[name]})
    assert finish(dataset, base).history.records != finish(dataset, changed).history.records


def test_a_comparison_finds_the_suspects_that_were_judged_already(dataset, store):
    suspects.find_suspects(dataset)
    judged = suspects._judge.cache_info().misses
    variant = Variant(QUICK).changed(without_suspects=5, epochs=1)
    list(Comparison(dataset, store).train(variant.seeded(2)))
    assert suspects._judge.cache_info().misses == judged
