import shutil
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.runs import finish
from support.stored import stepped
from ticketlab.core.analysis.threshold import choose_threshold, effect_of_threshold
from ticketlab.core.errors import LabError
from ticketlab.core.routing import Routed, load_router
from ticketlab.core.tickets import Ticket


@dataclass
class Told:
    """A router whose tickets' texts are the probabilities that it is to give."""

    threshold: float = 0

    def stream(self, texts, least):
        return (Routed("a", float(text), float(text) < least) for text in texts)


PROBABILITIES = st.sampled_from([0.34, 0.5, 0.9, 0.9000001, 0.99999994, 1.0])


@given(
    st.lists(st.tuples(PROBABILITIES, st.sampled_from("aab")), min_size=1),
    st.sampled_from([0.5, 0.7, 0.8, 1]),
)
def test_the_chosen_threshold_sends_the_fewest_to_a_person(answers, accuracy):
    tickets = [Ticket("", str(probability), team) for probability, team in answers]
    effects = (effect_of_threshold(Told(probability), tickets) for probability, _ in answers)
    enough = [effect.to_person for effect in effects if effect.accuracy >= accuracy]
    if not enough:
        with pytest.raises(LabError, match="No threshold makes"):
            choose_threshold(Told(), tickets, accuracy)
        return
    chosen = choose_threshold(Told(), tickets, accuracy)
    assert chosen == effect_of_threshold(Told(chosen.threshold), tickets)
    assert (chosen.to_person, chosen.accuracy >= accuracy) == (min(enough), True)


def test_a_threshold_goes_with_a_copied_folder_and_counts_unless_overridden(dataset, store):
    finish(dataset, store=store)
    store.find().keep_threshold(1)
    router = load_router(shutil.copytree(store.find().folder, "copy"))
    assert [router.route("late parcel", least)[0].unsure for least in (None, 0)] == [True, False]


def test_a_threshold_can_be_stored_while_a_lab_writes_to_the_run(dataset, store):
    with stepped(dataset, store, 1) as live:
        live.train_ahead()
        store.find().keep_threshold(0.8)
        assert not live.step().save_problem
    assert load_router().threshold == 0.8
