import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.runs import corpus_of
from support.samples import small_rows, write_rows
from ticketlab.core.augment.approval import Approval
from ticketlab.core.augment.risk import example_swaps, weigh
from ticketlab.core.augment.rules import Numbers, Swap, Typos, parse_swaps
from ticketlab.core.errors import LabError
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.settings import Settings
from ticketlab.core.tickets import Ticket

TEXTS = st.lists(
    st.sampled_from(["parcel", "refund", "not", "48213", "£12000", "größer", "?"]), min_size=1
).map(" ".join)


@given(
    st.lists(TEXTS, min_size=3, max_size=9),
    st.sampled_from(["numbers", "typos", "numbers,typos"]),
    st.integers(0, 9),
)
def test_augmenting_copies_training_tickets_and_never_changes_validation_or_test(
    dataset, texts, kinds, seed
):
    train, valid, test = (
        tuple(
            Ticket(f"{split}{n}", text, dataset.teams[n % 3])
            for n, text in enumerate(texts[part::3])
        )
        for part, split in enumerate("abc")
    )
    dataset = replace(dataset, train=train, valid=valid, test=test)
    plain, more = (
        corpus_of(dataset, Settings()),
        corpus_of(dataset, Settings(augment=kinds, seed=seed)),
    )
    np.testing.assert_equal(vars(more.valid.counts), vars(plain.valid.counts))
    np.testing.assert_equal(more.valid.teams, plain.valid.teams)
    assert (dataset.valid, dataset.test, more.vocabulary) == (valid, test, plain.vocabulary)
    assert len(more.train) == len(train) + len(more.copies)
    assert {(c.source_id, c.team) for c in more.copies} <= {(t.id, t.team) for t in train}


@pytest.fixture
def dataset(tmp_path):
    return load_dataset(write_rows(tmp_path / "a.csv", small_rows(900, wrong_labels=0)))


def test_copies_are_seeded(dataset):
    first, again, other = (Approval.of(Typos(), dataset.train, seed).pairs for seed in (0, 0, 1))
    assert first == again != other


def test_only_order_numbers_change_and_a_repeated_one_stays_one():
    before = "QM-48213 in 2026 cost £12000, or 10500.50 for 3. Order 48213."
    after = Numbers().change(before, random.Random(0))
    assert after[3:8] != "48213"
    assert after == before.replace("48213", after[3:8])


@given(TEXTS, st.integers(0, 99))
def test_a_typo_changes_at_most_one_long_word(text, seed):
    pairs = zip(text.split(), Typos().change(text, random.Random(seed)).split(), strict=True)
    changed = [old for old, new in pairs if old != new]
    assert len(changed) <= 1
    assert all(word.isalpha() and len(word) >= 5 for word in changed)


def test_a_swap_takes_whole_words_and_keeps_their_case():
    swap = Swap("tea pot", r"mug\1")
    changed = swap.change("Tea pot, TEA  POT, tea pots", random.Random())
    assert changed == r"Mug\1, MUG\1, tea pots"


def test_swaps_are_written_one_way_or_as_a_list():
    swaps = parse_swaps("A -> b c  # why\n\nx, y, z; p→q; same > same")
    assert [s.name for s in swaps] == ["a → b c", "x → y", "y → z", "z → x", "p → q"]


@given(st.text("ab ,;>#\n-", max_size=12))
def test_any_text_gives_usable_swaps_or_a_clear_error(text):
    try:
        assert all(swap.old.strip() and swap.new.strip() for swap in parse_swaps(text))
    except LabError as error:
        assert "is not a swap" in str(error)


def test_risk_comes_from_the_labels_and_not_from_the_words(dataset):
    assert weigh(Swap("parcel", "invoice"), dataset.train).risky
    assert not weigh(Swap("parcel", "courier"), dataset.train).risky
    one_team = [ticket._replace(team="billing") for ticket in dataset.train]
    assert not weigh(Swap("parcel", "invoice"), one_team).risky
    assert [weigh(s, dataset.train).risky for s in example_swaps(dataset.train)] == [False, True]


@pytest.mark.parametrize("new", ["invoice", "unheard"])
def test_flagged_or_unknown_copies_are_used_only_once_accepted(dataset, new):
    approval = Approval.of(Swap("parcel", new), dataset.train, 0)
    assert (approval.accepted(), approval.accepted_count) == ([], 0)
    approval.decide(1, True)
    assert approval.accepted() == [approval.pairs[1][1]]
    approval.decide_all(True)
    approval.decide(0, False)
    assert approval.accepted_count == len(approval.accepted()) == len(approval.pairs) - 1


@pytest.mark.parametrize("teams", [5, 77])
def test_about_one_harmless_swap_in_a_hundred_is_called_risky(teams):
    chance = random.Random(0)

    def harmless():
        words = ["old"] * chance.randint(5, 40) + ["new"] * chance.randint(5, 40)
        return [Ticket("", word, f"team {chance.randrange(teams)}") for word in words]

    assert sum(weigh(Swap("old", "new"), harmless()).risky for _ in range(200)) <= 5
