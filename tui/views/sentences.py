"""What a run's figures mean, in words."""

import math
from typing import TYPE_CHECKING

from ticketlab.core.analysis.decay import shrinking
from ticketlab.core.analysis.diagnosis import Diagnosis, diagnose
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
    best, epoch = history.best, len(history)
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


def meaning(history: History, teams: int) -> str:
    """Fits two lines of 78 characters. Keys are in backticks."""
    now, best, diagnosis = history.last, history.best, diagnose(history, teams)
    if now is None:
        return "Press `space` to train one epoch, or `p` to play. New here? `6` opens the guide."
    if best is None or diagnosis is Diagnosis.DIVERGED:
        return ending_sentence(history)
    since = count(now.waited, "epoch")
    sentence = {
        Diagnosis.DIVERGING: "Diverging: the loss is far worse than guessing. The steps are too "
        "large, so lower the learning rate (`s`).",
        Diagnosis.UNDERFITTING: "Underfitting: both losses are still high, so the router has not "
        "even learned its training tickets.",
        Diagnosis.LEARNING: "Learning: the validation loss has a new best, "
        f"{number(now.valid_loss)}.",
        Diagnosis.LEARNING_WITH_GAP: f"Still learning: the gap grew to {number(now.gap)}, but the "
        "validation loss has a new best. A growing gap alone is no reason to stop.",
        Diagnosis.SETBACK: "No new best. One bad epoch can be chance, which is why the rule has "
        "patience.",
        Diagnosis.OVERFITTING: "Overfitting: the training loss has fallen further, but the "
        f"validation loss has been above its best for {since}.",
        Diagnosis.STALLED: f"Stalled: no new best for {since}, and the training loss hardly falls "
        "either.",
    }[diagnosis]
    if diagnosis is Diagnosis.STALLED and shrinking(history.settings, now.steps).per_epoch < 0.9:
        sentence = f"Underfitting: the strong decay holds both losses up. No new best for {since}."
    if history.ending is Ending.EPOCHS:
        still_falling = "The validation loss was still falling, so more epochs may help."
        return f"Finished, kept epoch {best.epoch}. {_after_the_best(history) or still_falling}"
    if history.carried_on and diagnosis is Diagnosis.OVERFITTING:
        return f"Past the stop. {_after_the_best(history)}"
    to_go = history.settings.patience - now.waited
    if now.waited and 0 < to_go <= history.epochs_left and not history.carried_on:
        return f"{sentence} {to_go} more, and training stops."
    return sentence


def _after_the_best(history: History) -> str:
    now, best = history.last, history.best
    if not now or not best or now is best:
        return ""
    return (
        f"Since the best, the validation loss rose from {number(best.valid_loss)} to "
        f"{number(now.valid_loss)}, while accuracy went from {percent(best.valid_acc)} to "
        f"{percent(now.valid_acc)}."
    )
