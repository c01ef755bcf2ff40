"""What the Tickets tab says about each of its views."""

from dataclasses import dataclass

from ticketlab.tui.views.chrome import Hints


@dataclass(frozen=True)
class View:
    sentence: str
    about: str
    hints: Hints
    keys: Hints  # in full, for the help
    terms: list[str]


_REVIEW = ("←→", "epoch")
_TRAINING = [_REVIEW, ("space", "step"), ("c", "carry on")]

VIEWS = {
    "By loss": View(
        "The loss has no ceiling, so a few sure mistakes can make up much of the mean.",
        "The validation tickets at the epoch under review, the highest loss first. For the chosen "
        "one you see its share of the mean loss, and the words that pushed the kept router most: "
        "each number is what the word adds to that team's lead over the next.",
        [("↑↓", "ticket"), ("w", "wrong"), ("f", "team"), ("/", "text"), ("enter", "ask"), _REVIEW],
        [
            ("↑ ↓  i", "Choose a ticket; read it in full"),
            ("w  f  /", "Only wrong ones; only one team's; only those with some text"),
            ("enter", "Ask this ticket on the Dropout tab"),
        ],
        ["loss", "sure", "valid"],
    ),
    "Best and now": View(
        "After the best epoch, watch how sure the wrong answers are, not only how many.",
        "The mistakes of the best epoch, beside those of the epoch under review. The bars sort "
        "them by how sure the router is of its wrong answer. The table counts the tickets of each "
        "team by the team that they were sent to.",
        _TRAINING,
        [],
        ["best", "sure", "worst ticket", "overfitting"],
    ),
    "Unsure": View(
        "A person can catch a mistake only if the router is unsure of it.",
        "Tickets whose answer is less sure than the threshold go to a person. A higher threshold "
        "catches more mistakes, and makes more work. An overfitted router is sure of its "
        "mistakes, so more of them get through than at the best epoch.",
        [("[ ]", "threshold"), ("k", "keep it for route"), *_TRAINING],
        [
            ("[ ]", "A lower or a higher threshold"),
            ("k", "Store it with the run, so that ticketlab route uses it"),
        ],
        ["unsure", "sure", "best"],
    ),
    "Memorising": View(
        "These training labels are known to be wrong. No pattern leads to them, so a rise in "
        "this curve is memorising.",
        "The curve counts the planted wrong labels that the router repeats. It learns the true "
        "pattern first and the wrong labels later, so an earlier epoch has fewer of them.",
        _TRAINING,
        [("x", "If no label is planted: train again with label noise")],
        ["planted", "label noise", "overfitting", "best"],
    ),
    "Suspects": View(
        "Each was judged by a model that had not seen it. Your file never changes.",
        "The training tickets whose label is most likely wrong, with the team that a simple model "
        "suggests. Some are only hard tickets, so read a few before you leave them out.",
        [("↑↓", "ticket"), ("[ ]", "how many"), ("x", "train without them")],
        [
            ("↑ ↓  i", "Choose a ticket; read it in full"),
            ("[ ]", "Fewer or more suspects"),
            ("x", "Train without them, and compare with the plain run"),
        ],
        ["suspect", "planted", "label noise", "train"],
    ),
}
