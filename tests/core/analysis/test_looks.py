from ticketlab.core.analysis.looks import Look, count_look
from ticketlab.core.tickets import Ticket, fingerprint


def tickets(start, stop, team="billing"):
    return [Ticket(str(n), f"ticket {n}", team) for n in range(start, stop)]


def test_corrected_labels_and_a_few_new_tickets_make_no_first_look(store):
    assert count_look(store, tickets(0, 1000)) == Look(1, 0)
    assert count_look(store, tickets(15, 1015, "repairs")) == Look(2, 985)
    assert count_look(store, tickets(0, 1000)) == Look(3, 1000)


def test_a_few_shared_texts_are_told_but_are_no_look(store):
    count_look(store, tickets(0, 100))
    assert count_look(store, tickets(97, 200)) == Look(1, 3)


def test_the_looks_of_format_1_count_also_once_the_set_has_changed(store):
    for name in "aaaa0000", "bbbb1111":
        (store.side_folder("looks") / f"{fingerprint(tickets(0, 100))}-{name}").touch()
    assert count_look(store, tickets(200, 300)) == Look(1, 0, unplaced=2)
    assert count_look(store, tickets(0, 100)) == Look(3, 100)
    assert count_look(store, tickets(5, 105)) == Look(4, 95)


def test_a_damaged_list_of_texts_is_written_again(store):
    count_look(store, tickets(0, 10))
    next(store.side_folder("looks").glob("*.json")).write_text('{"texts": [[]]}')
    assert count_look(store, tickets(0, 10)) == Look(2, 10)


def test_a_look_that_cannot_be_written_is_not_called_the_first(store):
    store.root.write_text("a file, where the folder should be")
    assert count_look(store, tickets(0, 10)) is None
