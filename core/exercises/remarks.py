"""What the lab sees go wrong in a run of a student's code. Each fits two lines of the screen."""

from collections.abc import Iterator

from ticketlab.core.training.history import History, first_stop

PREDICT_VARIES = (
    "Your predict gives one ticket different answers, so these losses are partly chance. "
    "Is the network in eval mode?"
)
DROPOUT_OFF = (
    "Dropout was off while this epoch trained: the network was in eval mode. "
    "Does train_epoch set the mode?"
)


def stopping_remarks(history: History) -> Iterator[str]:
    """Where the student's rule and the lab's disagree."""
    best, kept = history.best, history.kept
    if best and kept and kept is not best:
        given = f"epoch {kept.epoch}'s weights" if kept in history.records else "mixed weights"
        yield (
            f"Your restore gave {given}, loss {kept.valid_loss:.4f}. "
            f"Epoch {best.epoch} had {best.valid_loss:.4f}."
        )
    own, labs = (
        history.stop_epoch,
        first_stop(history.column("valid_loss"), history.settings.patience),
    )
    if own and (labs is None or labs > own):
        yield f"Your rule stopped at epoch {own}, where the lab's rule would go on."
    elif labs and own != labs:
        yours = f"stopped at epoch {own}" if own else "went on"
        yield f"The lab's rule would stop at epoch {labs}. Yours {yours}."
