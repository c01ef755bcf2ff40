"""Passes, the tickets behind the loss, and suspects."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from support.runs import QUICK, corpus_of, finish
from support.samples import TOPICS, small_rows, write_rows
from ticketlab.core.analysis.inspection import Filter, Inspector
from ticketlab.core.errors import LabError
from ticketlab.core.passes import Questioner
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.suspects import find_suspects
from ticketlab.core.tickets import Ticket


@pytest.fixture
def state(dataset):
    return finish(dataset)


@pytest.fixture
def inspector(dataset):
    return Inspector(dataset, corpus_of(dataset, QUICK))


def test_the_mask_shown_is_the_mask_used(state):
    first, second = Questioner(state.kept, dropout=0.25).ask("late invoice", 2, train_mode=True)
    scores = state.kept.model.network.layers[3](torch.from_numpy(first.after)).detach()
    assert first.probabilities == pytest.approx(scores.softmax(0).numpy())
    active = np.array(first.neurons()) == "active"
    assert first.after == pytest.approx(first.before * active / 0.75)
    assert "dropped" in first.neurons() != second.neurons()
    assert not state.kept.model.network.training


def test_only_train_mode_makes_the_score_wobble(dataset, state):
    questioner, valid = Questioner(state.kept), corpus_of(dataset, QUICK).valid
    steady, wobbly = (set(questioner.scores(valid, 3, mode).losses) for mode in (False, True))
    assert (steady, len(wobbly)) == ({state.history.best.valid_loss}, 3)


def test_the_triage_is_what_route_does(dataset, state, inspector):
    routed = state.kept.route((ticket.text for ticket in dataset.valid), unsure_below=0.7)
    triage = inspector.triage(state.answers[state.kept.epoch - 1], 0.7)
    wrong = [a for a, t in zip(routed, dataset.valid, strict=True) if a.team != t.team]
    assert 0 < triage.to_person == sum(answer.unsure for answer in routed)
    assert triage.wrong_team == sum(not answer.unsure for answer in wrong)


def test_tickets_come_by_loss_and_filters_combine(state, inspector):
    answers = state.answers[-1]
    rows = inspector.by_loss(answers, Filter())
    assert list(answers.loss[rows]) == sorted(answers.loss, reverse=True)
    assert sum(inspector.cost(answers, row).share for row in rows) == pytest.approx(1)
    found = inspector.by_loss(answers, Filter(wrong_only=True, team="billing", text="E "))
    assert 0 < len(found) < answers.wrong
    assert set(found) == {
        row
        for row, ticket in enumerate(inspector.tickets)
        if ticket.team == "billing" and "e " in ticket.text.lower() and not answers.right[row]
    }
    assert sum(n for (a, b), n in inspector.confusion(answers).items() if a != b) == answers.wrong


def test_the_words_that_push_are_the_teams_own(state, inspector):
    surest = int(state.answers[state.kept.epoch - 1].confidence.argmax())
    pushes = inspector.pushing_words(state.kept, surest)
    assert pushes.words[0][0] in TOPICS[pushes.team].split()


@pytest.mark.parametrize("teams", [2, 3])
def test_a_blatant_wrong_label_is_the_first_suspect_and_a_tiny_team_is_spared(tmp_path, teams):
    rows = small_rows(600, topics=dict(list(TOPICS.items())[:teams]), wrong_labels=0)
    dataset = load_dataset(write_rows(tmp_path / "a.csv", rows))
    wrong, rare = Ticket("x", TOPICS["billing"], "repairs"), Ticket("y", TOPICS["billing"], "rare")
    dataset = replace(dataset, train=(*dataset.train, wrong, rare), teams=(*dataset.teams, "rare"))
    suspects = find_suspects(dataset)
    assert (suspects[0].ticket, suspects[0].suggested) == (wrong, "billing")
    assert rare not in [suspect.ticket for suspect in suspects]


def test_suspects_come_from_the_training_tickets_alone(dataset):
    blind = replace(dataset, valid=(), test=(), planted=frozenset({"1", "2"}))
    assert find_suspects(blind) == find_suspects(dataset)


def test_at_most_half_of_the_tickets_can_be_left_out(dataset):
    assert len(corpus_of(dataset, QUICK.changed({"without_suspects": 75})).train) == 75
    with pytest.raises(LabError, match="at most 75"):
        corpus_of(dataset, QUICK.changed({"without_suspects": 76}))
