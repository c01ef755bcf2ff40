from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.runs import QUICK, finish
from ticketlab.core.analysis.scoring import (
    Overlap,
    most_confused,
    overlap,
    score_on,
    score_on_test_set,
    wilson_interval,
)
from ticketlab.core.errors import LabError
from ticketlab.core.preparing.choosing import choose
from ticketlab.core.tickets import Ticket


def test_a_score_agrees_with_routing_and_looks_count_across_runs(dataset, store):
    routers = [finish(dataset, QUICK.changed({"seed": seed})).kept for seed in (0, 1)]
    scores = [score_on_test_set(router, dataset, store) for router in routers]
    assert [score.look for score in scores] == [1, 2]
    routed = routers[0].route(ticket.text for ticket in dataset.test)
    right = sum(a.team == ticket.team for a, ticket in zip(routed, dataset.test, strict=True))
    assert sum(team.right for team in scores[0].teams) == right == 60 - scores[0].wrong
    assert sum(pair.tickets + pair.other_way for pair in scores[0].confused) == scores[0].wrong


def test_the_interval_is_wilsons():
    assert wilson_interval(0.9, 100) == pytest.approx((0.8256, 0.9448), abs=1e-4)
    assert wilson_interval(1, 10) == pytest.approx((0.7225, 1), abs=1e-4)


@given(st.lists(st.tuples(*[st.sampled_from("abcde")] * 2), min_size=1))
def test_the_most_confused_pairs_come_once_each_and_the_worst_first(answers):
    between = Counter(frozenset(pair) for pair in answers if pair[0] != pair[1])
    pairs = most_confused(*zip(*answers, strict=True))
    assert [p.tickets + p.other_way for p in pairs] == sorted(between.values(), reverse=True)[:5]
    assert len({frozenset((p.team, p.sent_to)) for p in pairs}) == len(pairs)
    assert all(answers.count((p.team, p.sent_to)) == p.tickets >= p.other_way for p in pairs)


def test_tickets_of_unknown_teams_are_counted_apart_with_those_that_are_caught(dataset, store):
    router = finish(dataset).kept
    strangers = [Ticket("", text, "legal") for text in ("parcel late van", "please", "zzz")]
    sure, vague, _ = router.route(ticket.text for ticket in strangers)
    for threshold, caught in (0, 1), ((sure.probability + vague.probability) / 2, 2), (1, 3):
        score = score_on(replace(router, threshold=threshold), [*dataset.test, *strangers], store)
        assert (score.tickets, score.unknown.teams) == (60, {"legal": 3})
        assert score.unknown.caught == caught
    with pytest.raises(LabError, match="None of these tickets"):
        score_on(router, strangers, store)


def test_only_the_share_that_a_run_used_counts_as_trained_on(folder, dataset, store):
    settings = QUICK.changed({"train_share": 0.5, "epochs": 1})
    finish(dataset, settings, store)
    run, tickets = store.find(), dataset.train + dataset.valid[:7] + dataset.test
    assert overlap(run, tickets, run.source()) == Overlap(len(choose(dataset, settings).tickets), 7)
    (folder / "valid.csv").unlink()
    assert overlap(run, tickets, run.source()) is None
