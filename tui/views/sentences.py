"""What a run's figures mean, in words."""

import math
from typing import TYPE_CHECKING

from ticketlab.core.tickets import Dataset
from ticketlab.core.training.history import Ending, History
from ticketlab.tui.views.formatting import count, number, percent

if TYPE_CHECKING:
    from ticketlab.core.inputs.vocabulary import Vocabulary

ENDING_WORDS: dict[Ending | None, str] = {
    Ending.PATIENCE: "stopped",
    Ending.EPOCHS: "finished",
    Ending.DIVERGED: "diverged",
}


def replay_sentence(difference: float) -> str:
    how = f"by up to {difference:.2g}" if math.isfinite(difference) else "and one of them diverged"
    return (
        f"The losses here differ from the stored run's {how} (another machine or version), so "
        "this goes on as a new run. The stored one is untouched."
    )


def caveats(dataset: Dataset, vocabulary: "Vocabulary") -> list[str]:
    """What was left out on the way from the file to the router."""
    said = []
    if dataset.left_out:
        rows = (f"{count(n, 'row')} with {reason}" for reason, n in dataset.left_out.items())
        said.append(f"Left out: {', '.join(rows)}.")
    if vocabulary.cut:
        said.append(
            f"The vocabulary keeps the {len(vocabulary.tokens):,} most frequent tokens, and leaves "
            f"out {vocabulary.cut:,} (--max-vocabulary)."
        )
    return said


def ending_lines(history: History) -> tuple[str, str]:
    """How the run ended (or how far it is), and what follows from that."""
    best, epoch = history.kept, len(history)
    kept = "with no epoch to keep."
    if best:
        figures = f"loss {number(best.valid_loss)}, {percent(best.valid_acc)} right"
        kept = f"kept epoch {best.epoch} ({figures})."
    match history.ending:
        case Ending.DIVERGED:
            return f"Diverged at epoch {epoch}, {kept}", "Try a lower learning rate."
        case Ending.PATIENCE:
            saved = f"That saved {count(history.epochs_left, 'epoch')}."
            return f"Stopped at epoch {epoch}, {kept}", saved
        case Ending.EPOCHS:
            return f"Finished {count(epoch, 'epoch')}, {kept}", ""
    return f"Unfinished at epoch {epoch} of {history.settings.epochs}, {kept}", ""


def ending_sentence(history: History) -> str:
    return " ".join(filter(None, ending_lines(history)))
