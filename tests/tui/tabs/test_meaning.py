"""The Train tab's sentence explains what a sharp student notices."""

from dataclasses import replace

from support.runs import made_up_history
from ticketlab.tui.tabs.train.meaning import meaning


def test_the_same_four_decimals_are_told_from_a_tie():
    nearly, exactly = (made_up_history([0.3, 0.15442, last]) for last in (0.15438, 0.15442))
    assert "0.15438 against 0.15442. So it is a new best" in meaning(nearly, 3, teams=5)
    assert "A tie is no new best" in meaning(exactly, 3, teams=5)


def test_a_best_epoch_with_more_wrong_tickets_is_explained():
    history = made_up_history([0.3, 0.2, 0.1])
    history = replace(history, records=(*history.records[:2], replace(history.last, wrong=14)))
    assert "more tickets are wrong (14)" in meaning(history, 3, teams=5)
