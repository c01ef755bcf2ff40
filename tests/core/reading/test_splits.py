import random
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from support.samples import small_rows, write_rows
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.reading.splits import set_aside_tenths
from ticketlab.core.tickets import Ticket


def test_one_file_is_split_80_10_10_in_every_team(tmp_path):
    rows = [
        (f"ticket {n}", team)
        for team, size in [("a", 200), ("b", 50), ("c", 9)]
        for n in range(size)
    ]
    dataset = load_dataset(
        write_rows(tmp_path / "a.csv", [(f"{t} {team}", team) for t, team in rows])
    )
    assert Counter(ticket.team for ticket in dataset.train) == {"a": 160, "b": 40, "c": 9}
    for tenth in dataset.valid, dataset.test:
        assert Counter(ticket.team for ticket in tenth) == {"a": 20, "b": 5}


def test_a_folder_without_validation_gives_a_tenth_of_its_training_tickets(tmp_path):
    write_rows(tmp_path / "shop" / "train.csv", [(f"ticket {n}", n % 2) for n in range(200)])
    dataset = load_dataset(tmp_path / "shop")
    assert (len(dataset.train), len(dataset.valid), len(dataset.test)) == (180, 20, 0)


def test_the_order_of_the_rows_does_not_change_who_goes_where():
    tickets = [Ticket(str(n), *row) for n, row in enumerate(small_rows())]
    shuffled = random.Random(0).sample(tickets, len(tickets))
    assert [*map(set, set_aside_tenths(tickets, 2))] == [*map(set, set_aside_tenths(shuffled, 2))]


@given(
    st.lists(
        st.tuples(st.integers(0, 60), st.sampled_from("aab"), st.booleans()),
        min_size=30,
        max_size=120,
    )
)
def test_nothing_is_lost_duplicates_stay_together_and_every_team_trains(rows):
    tickets = [
        Ticket(str(n), f"TEXT  {text}" if shouted else f"text {text}", team)
        for n, (text, team, shouted) in enumerate(rows)
    ]
    parts = set_aside_tenths(tickets, 2)
    assert sorted(ticket for part in parts for ticket in part) == sorted(tickets)
    texts = [{ticket.text.split()[1] for ticket in part} for part in parts]
    assert sum(map(len, texts)) == len(set().union(*texts))
    assert {ticket.team for ticket in parts[0]} == {ticket.team for ticket in tickets}
