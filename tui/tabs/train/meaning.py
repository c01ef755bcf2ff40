"""What the epoch on the screen means, in two lines of 78 characters. Keys are in backticks."""

from ticketlab.core.analysis.decay import shrinking
from ticketlab.core.analysis.diagnosis import Diagnosis, diagnose, fewest_wrong
from ticketlab.core.settings import PRESETS
from ticketlab.core.training.history import Ending, History, Record
from ticketlab.tui.views.formatting import count, number, percent, preset_key
from ticketlab.tui.views.sentences import ending_sentence

_FIRST_KEYS = (
    "Press `space` to train one epoch, which is one pass over the training tickets.\n"
    "`p` plays on by itself. `6` has the guide, which takes you through the lab."
)
_FIRST_EPOCH = (
    "The loss says how wrong the router is. Train: on the tickets that it learns from. "
    "Valid: on validation tickets, which are new to it."
)
_LEARNING = Diagnosis.LEARNING, Diagnosis.LEARNING_WITH_GAP


def meaning(whole: History, epoch: int, teams: int) -> str:
    history = whole.until(epoch)
    now, best, diagnosis = history.last, history.best, diagnose(history, teams)
    if now is None:
        return _FIRST_KEYS
    if best is None or diagnosis is Diagnosis.DIVERGED:
        return ending_sentence(history)
    if diagnosis is Diagnosis.DIVERGING:
        return (
            "Diverging: the loss is far worse than guessing. The steps are too large, so lower "
            "the learning rate (`s`)."
        )
    if history.ending is Ending.EPOCHS:
        kept = (history.kept or best).epoch
        return f"Finished, kept epoch {kept}. {_at_the_end(history, now, best, diagnosis)}"
    if now.epoch == 1:
        return _FIRST_EPOCH
    if history.carried_on and diagnosis is Diagnosis.OVERFITTING:
        return f"Past the stop. Since the best, the validation {_change(best, now)}"
    if surprise := _near_tie(history, now) or _fewer_wrong(whole, now, diagnosis):
        return surprise
    sentence = _diagnosis(history, now, diagnosis)
    to_go = history.settings.patience - now.waited
    if now.waited and 0 < to_go <= history.epochs_left and not history.carried_on:
        return f"{sentence} {to_go} more, and training stops."
    return sentence


def after_the_stop(history: History, reviewing: bool) -> str:
    """What to try next, for the banner."""
    if reviewing:
        return "You carried on from here."
    if history.can_go_on(carry_on=True):
        return "Press `c` to carry on, and see what the stop prevented."
    return "Press `s` for the settings."


def _diagnosis(history: History, now: Record, diagnosis: Diagnosis) -> str:
    since = count(now.waited, "epoch")
    match diagnosis:
        case Diagnosis.LEARNING if history.settings.label_noise and now.gap < 0:
            return (
                "Learning: the validation loss has a new best. The training loss is the higher "
                "one, because only training tickets have noisy labels."
            )
        case Diagnosis.LEARNING:
            return (
                f"Learning: the validation loss has a new best, {number(now.valid_loss)}. The "
                "best (●) is its lowest so far, and that epoch's router is kept."
            )
        case Diagnosis.LEARNING_WITH_GAP:
            return (
                f"Still learning: the validation loss has a new best (●). The gap between the "
                f"losses grew to {number(now.gap)}, but that alone is no reason to stop."
            )
        case Diagnosis.SETBACK if history.settings.patience:
            return "No new best. One bad epoch can be chance, so the rule waits: that is patience."
        case Diagnosis.SETBACK:
            return "No new best. One bad epoch can be chance."
        case Diagnosis.OVERFITTING:
            return (
                "Overfitting: the training loss has fallen further, but the validation loss has "
                f"been above its best for {since}."
            )
        case Diagnosis.MEMORISING:
            return (
                f"Only memorising: it repeats {percent(now.train_acc)} of its training labels, "
                "but its validation loss is no better than guessing."
            )
        case Diagnosis.UNDERFITTING:
            return (
                f"Underfitting: after {count(now.epoch, 'epoch')} the loss is still high, even "
                f"on the training tickets ({number(now.train_loss, 2)})."
            )
    if shrinking(history.settings, now.steps).per_epoch < 0.9:
        return f"Held back: the strong decay keeps both losses up. No new best for {since}."
    return f"Stalled: no new best for {since}, and the training loss hardly falls either."


def _near_tie(history: History, now: Record) -> str:
    """Where this epoch's loss and the one that it had to beat show the same four decimals."""
    rival = history.until(now.epoch - 1).best
    if rival is None or number(rival.valid_loss) != number(now.valid_loss):
        return ""
    if rival.valid_loss == now.valid_loss:
        return f"Exactly the loss of epoch {rival.epoch}. A tie is no new best."
    written = ((f"{now.valid_loss:.{n}f}", f"{rival.valid_loss:.{n}f}") for n in range(5, 60))
    mine, theirs = next((pair for pair in written if pair[0] != pair[1]), ("", ""))
    outcome = "no new best" if now.waited else "a new best"
    return (
        f"It looks like a tie with epoch {rival.epoch}, but more decimals tell them apart: "
        f"{mine} against {theirs}. So it is {outcome}."
    )


def _fewer_wrong(whole: History, now: Record, diagnosis: Diagnosis) -> str:
    """At a new best where the wrong tickets rise, and in review at the two epochs concerned."""
    fewest, best, reviewing = fewest_wrong(whole), whole.best, now is not whole.last
    if fewest is None or best is None:
        return ""
    why = "The loss decides, and it also counts how sure each answer is."
    if now is fewest and reviewing:
        here, there = f"here ({now.wrong})", f"at epoch {best.epoch} ({best.wrong})"
        return f"Fewer tickets are wrong {here} than {there}, the best. {why}"
    noticed = reviewing or now.wrong > whole.records[now.epoch - 2].wrong
    if now is best and diagnosis in _LEARNING and noticed:
        there = f"at epoch {fewest.epoch} ({fewest.wrong})"
        return f"A new best, though more tickets are wrong ({now.wrong}) than {there}. {why}"
    return ""


def _at_the_end(history: History, now: Record, best: Record, diagnosis: Diagnosis) -> str:
    if diagnosis is Diagnosis.UNDERFITTING:
        return (
            f"Underfitting: even the training loss is still high ({number(now.train_loss, 2)}). "
            "Next, `s` gives it more neurons or epochs, or less control."
        )
    if now is best:
        return "The validation loss was still falling, so more epochs may help (`s`)."
    if diagnosis is Diagnosis.MEMORISING:
        return (
            f"It repeats {percent(now.train_acc)} of its training labels, yet gets "
            f"{percent(now.valid_acc)} of new tickets right. Next, `s` has other runs."
        )
    return f"Since then, the {_change(best, now)} Next, {_next_try(history)}"


def _next_try(history: History) -> str:
    if history.settings.label_noise:
        return "`4` shows the mistakes."
    if history.settings.train_share < 1:
        return "`s` has other runs."
    return f"`s` `{preset_key(list(PRESETS).index('noisy labels'))}` tries noisy labels."


def _change(best: Record, now: Record) -> str:
    return (
        f"loss rose from {number(best.valid_loss)} to {number(now.valid_loss)}, while accuracy "
        f"went from {percent(best.valid_acc)} to {percent(now.valid_acc)}."
    )
