"""The Compare tab's words: its page before the first run, and what `?` says of each view."""

from rich.console import Group
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from ticketlab.tui.views.glossary import GLOSSARY
from ticketlab.tui.views.help import Help
from ticketlab.tui.views.shapes import panel, table, with_keys
from ticketlab.tui.views.sweep import QUESTIONS, setting_name

_WAYS_IN = [
    ("g", "Compare no control, dropout 0.5 and weight decay 0.05"),
    ("w", "Add stronger weight decay: 0.5 and 5"),
    ("k", "Sweep one setting, such as the share of the tickets"),
    ("u", "Add the run on the Train tab"),
    ("f", "Add a saved run"),
    ("e", "Add any settings"),
    ("T", "Tune: let the lab find the best settings"),
    ("n", "Five seeds or one, to tell an effect from luck"),
]
_SHARED_KEYS = [
    ("v", "The next view"),
    ("l", "A log scale for the loss"),
    ("i", "Save the chart as a PNG, SVG or PDF image"),
    ("esc", "Cancel the training, or go on with it. Finished runs are kept"),
]
_ROW_KEYS = [
    *_WAYS_IN,
    ("↑ ↓  enter", "Choose a row; open it on the Train tab"),
    ("h  x", "Hide or show the row; remove it"),
    *_SHARED_KEYS,
]
_SWEEP_KEYS = [
    ("k", "Another sweep, or other values"),
    ("z", "The last epoch or the kept one. The last shows what early stopping hides"),
    ("y", "Accuracy or loss"),
    ("n", "Five seeds or one"),
    ("← →  enter", "Choose a point; open its run on the Train tab"),
    *_SHARED_KEYS,
]
_TABLE = (
    " The table has each run's best epoch before its stop, which is the one that training keeps. "
    "Right of the bar is its last epoch: with one seed a run goes on past its stop, and with five "
    "it ends there."
)
_ABOUT = {
    "Curves": "The validation loss of each run, epoch by epoch. The chosen run is thick and the "
    "others are grey. The scale leaves out the steep start, where they hardly differ, and an "
    "arrow points to what lies beyond it. Look for the lowest dip, and for the rise after it."
    + _TABLE,
    "Accuracies": "The share of the validation tickets that each run gets right. It often stays "
    "flat while the loss rises: the mistakes get surer, not more." + _TABLE,
    "Verdict": "Each run against the first, and the best run against the baseline. A difference "
    "is within noise if it is too small to matter, or if the seeds disagree about it. If it is "
    "large but the seeds cannot confirm it, there are too few seeds to tell.",
    "Decay": "How large the chosen run's weights are, beside the same run without weight decay. "
    "Learning makes weights grow, and decay shrinks them at every step." + _TABLE,
    "Sweep": "One run for each value of a setting, with all else the same. Where both curves are "
    "bad, the router underfits. Where the training curve is good and the validation curve turns "
    "away from it, the router overfits. Over five seeds, the strokes show the lowest and the "
    "highest figure.",
}
_TERMS = {
    "Curves": ["best", "gap", "seed", "baseline", "TF-IDF", "noise"],
    "Accuracies": ["accuracy", "best", "gap", "seed", "baseline", "TF-IDF", "noise"],
    "Verdict": ["noise", "seed", "baseline", "TF-IDF"],
    "Decay": ["decay", "weights", "best", "gap"],
    "Sweep": ["sweep", "learning curve", "underfitting", "overfitting", "gap", "noise", "seed"],
}


def help_for(view: str) -> Help:
    keys = _SWEEP_KEYS if view == "Sweep" else _ROW_KEYS
    return Help(f"Compare: {view}", _ABOUT[view], keys, _TERMS[view])


def ways_in() -> Panel:
    about = Text(
        "Which cure helps, and by how much? Train several runs on the same tickets, and see "
        "their validation losses on one chart, beside a simple baseline."
    )
    keys = table([], [[Text(key, "key"), does] for key, does in _WAYS_IN], "ll")
    return panel("Compare", Group("", about, "", keys, "", with_keys("Start with `g`.")))


def ready_sweeps() -> Panel:
    about = with_keys("`k` trains one run for each value of a setting.")
    rows = [[Text(setting_name(name), "muted"), Text(asks)] for name, asks in QUESTIONS.items()]
    return panel("Sweeps", Group("", about, "", table([], rows, "ll")))


def words_to_know() -> Panel:
    grid = Table.grid(padding=(0, 2))
    for term in "best", "gap", "dropout", "decay", "seed", "noise", "baseline":
        grid.add_row(Text(term, "title"), with_keys(GLOSSARY[term]))
    return panel("The words of a comparison", grid)
