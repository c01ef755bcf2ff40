import re

import pytest

from support.runs import corpus_of, finish
from ticketlab.core.analysis.data_summary import data_summary
from ticketlab.core.augment.approval import first_approvals
from ticketlab.core.passes import Questioner, least_sure
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.settings import Settings
from ticketlab.core.suspects import find_suspects


@pytest.fixture(scope="module")
def bundled():
    return load_dataset()


def sentences(tickets):
    parts = (part for ticket in tickets for part in re.split(r"[.!?]+", ticket.text.lower()))
    return [" ".join(words) for part in parts if len(words := part.split()) >= 6]


def test_the_set_is_large_varied_and_clean(bundled):
    found, train, valid = (
        data_summary(bundled, Settings()),
        *map(sentences, (bundled.train, bundled.valid)),
    )
    assert (len(bundled.train) >= 4000, len(bundled.valid), len(bundled.test)) == (True, 600, 600)
    assert len(found.vocabulary) >= 2000
    assert (found.shared, found.conflicts, bundled.left_out) == ({}, {}, {})
    assert len(set(train)) / len(train) >= 0.85
    assert sum(map(set(train).__contains__, valid)) / len(valid) <= 0.15


def test_the_listed_labels_are_the_wrong_ones(bundled):
    assert len(bundled.planted) == round(0.015 * len(bundled.train))
    top = {suspect.ticket.id for suspect in find_suspects(bundled)[: len(bundled.planted)]}
    assert len(top & bundled.planted) >= 0.8 * len(top)


def test_no_longer_sentence_is_larkfields(bundled, larkfield):
    ours, theirs = (set(sentences(d.train + d.valid + d.test)) for d in (bundled, larkfield))
    assert not {sentence for sentence in ours & theirs if len(sentence.split()) > 12}


@pytest.mark.parametrize("seed", [0, 1, 77])
def test_with_no_control_it_overfits(bundled, seed):
    history = finish(bundled, Settings(dropout=0, patience=0, seed=seed)).history
    assert 3 <= history.best.epoch <= 15
    assert 0.93 <= history.best.valid_acc <= 0.995
    assert history.last.valid_loss >= 1.4 * history.best.valid_loss


@pytest.mark.parametrize("seed", range(5))
def test_by_default_it_stops_early_and_train_mode_flips_the_first_ticket(bundled, seed):
    state = finish(bundled, Settings(seed=seed))
    assert len(state.history) <= 20
    ticket = bundled.valid[least_sure(state.kept, corpus_of(bundled, Settings()).valid)]
    assert Questioner(state.kept).spread(ticket.text).flips >= 50


def test_of_its_swaps_only_the_bad_example_is_held(bundled):
    approvals = first_approvals(bundled, 0)
    assert [approval.rule.name for approval in approvals if approval.held] == ["parcel → refund"]
