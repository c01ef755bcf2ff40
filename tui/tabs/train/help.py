"""What `?` says about each of the Train tab's charts."""

from ticketlab.tui.views.help import Help

_CHARTS = {
    "Loss": (
        "The chart has the loss after each epoch, on training tickets (dashed) and on validation "
        "tickets. Overfitting starts where the validation loss turns upwards. ↑ marks a first "
        "epoch that is above the chart.",
        ["overfitting", "epoch", "loss", "train", "valid", "gap"],
    ),
    "Gap": (
        "The chart shows how much worse the router does on new tickets than on its training "
        "tickets. The gap grows long before the best epoch, so it is not the signal to stop.",
        ["gap", "loss", "epoch", "train", "valid"],
    ),
    "Accuracy": (
        "The chart has the share of tickets that go to the right team. It often stays level "
        "while the validation loss rises, and so hides the overfitting.",
        ["overfitting", "epoch", "train", "valid"],
    ),
    "Confidence": (
        "The chart shows how sure the router is of its right answers (dashed), and of its wrong "
        "ones. A router that overfits grows sure of its mistakes.",
        ["overfitting", "epoch"],
    ),
}
_THE_REST = (
    "Patience is a close-up of the validation loss around its best (●), on a scale of its own. "
    "Each epoch that stays above the best fills a cell. When all are full, training stops.\n\n"
    "At the bottom, the kept router answers one ticket five times. ✓ is right, ✗ is wrong, the "
    "bar is how sure it is, and ≠ marks a team that eval mode does not choose."
)
_KEYS = [
    ("space", "Train one more epoch"),
    ("v  l", "Next chart (loss, gap, accuracy, confidence); log scale"),
    ("i", "Save the chart as a PNG, SVG or PDF image"),
    ("m  a  t", "Train or eval mode; ask again; type your own ticket"),
]
_TERMS = ["best", "patience", "accuracy", "sure", "worst ticket", "router", "weights"]
_TERMS += ["train mode", "eval mode", "hidden", "dropout", "decay", "seed"]


def train_help(chart: str) -> Help:
    about, terms = _CHARTS[chart]
    return Help(f"Train, {chart.lower()}", f"{about}\n\n{_THE_REST}", _KEYS, [*terms, *_TERMS])
