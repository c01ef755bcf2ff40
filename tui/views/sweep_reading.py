"""What a sweep shows, in plain words."""

from collections.abc import Sequence

from ticketlab.core.comparing.results import Verdict
from ticketlab.core.comparing.sweep_results import Fit, Point, SweepResult
from ticketlab.tui.views.formatting import number, percent, setting_words
from ticketlab.tui.views.sweep import epoch_of, epoch_words, value_words, why_not_drawn


def sweep_reading(result: SweepResult) -> list[str]:
    """Nothing until every point has its first seed: half a curve would be misread."""
    if any(point.is_pending and not point.is_drawn for point in result.points):
        return []
    said = []
    if len(result.drawn) > 1:
        said = _READERS.get(result.sweep.setting, _where_it_fits)(result)
    for fate in "diverged", "failed":
        lost = [p for p in result.points if not p.is_drawn and why_not_drawn(p) == fate]
        if lost:
            said.append(f"It {fate} at {_values(result, lost)}.")
    return said


def point_sentence(result: SweepResult, point: Point) -> str:
    name = _name(result, point)
    if point.result.failure:
        return f"{name} failed: {point.result.failure}"
    if not point.is_drawn:
        return f"{name} is not trained yet." if point.is_pending else f"{name} diverged."
    train, valid = (
        f"loss {number(point.figure(of + '_loss'))} and {percent(point.figure(of + '_acc'))} right"
        for of in ("train", "valid")
    )
    return f"{name}, at epoch {epoch_of(point)}. Validation: {valid}. Training: {train}."


def _where_it_fits(result: SweepResult) -> list[str]:
    fits = result.fits()
    [best] = fits[Fit.BEST]
    said = [f"Best: {_name(result, best)}, with {_measure(result)} {_valid(result, best)}."]
    if points := fits[Fit.UNDERFITS]:
        losses = _against(max(points, key=result.cost), best, "train_loss")
        sign = f"even the training loss is high ({'up to ' * (len(points) > 1)}{losses})"
        said.append(f"It underfits at {_values(result, points)}: {sign}.")
    if points := fits[Fit.OVERFITS]:
        worst, several = max(points, key=result.cost), len(points) > 1
        sign = f"the gap is wider ({'up to ' * several}{_against(worst, best, 'gap')})"
        if worst.turns_before(best):
            epochs = f"epoch {epoch_of(worst)}, not {epoch_of(best)}"
            sign = f"the loss turns upward sooner ({'as early as ' * several}{epochs})"
        said.append(f"It overfits at {_values(result, points)}: {sign}.")
    if points := fits[Fit.WORSE]:
        said.append(f"It is worse at {_values(result, points)}.")
    return said + _doubts(result)


def _learning_curve(result: SweepResult) -> list[str]:
    least, before, most = result.drawn[0], *result.drawn[-2:]
    change = (
        f"from a share of {_values(result, [before])} to {_values(result, [most])}, "
        f"{_measure(result)} goes from {_valid(result, before)} to {_valid(result, most)}"
    )
    verdict = result.verdict(most, before)
    if verdict is Verdict.NOISE:
        said = [f"More tickets would help little: {change}, which is within noise."]
    elif verdict is Verdict.TOO_FEW_SEEDS and result.sweep.seeds > 1:
        said = [f"Too few seeds to tell if more tickets would help: {change}."]
    elif result.cost(most) < result.cost(before):
        said = [f"More tickets would still help: {change}."]
    else:
        said = [f"More tickets did not help: {change}."]
    if least.figure("gap") > most.figure("gap"):
        said.append(
            f"With few tickets it overfits more: at {_values(result, [least])} the gap is "
            f"{_against(least, most, 'gap')}."
        )
    return said


def _wrong_labels(result: SweepResult) -> list[str]:
    cleanest, noisiest = result.drawn[0], result.drawn[-1]
    noise = _values(result, [noisiest])
    said = [
        f"From noise {_values(result, [cleanest])} to {noise}, {_measure(result)} goes from "
        f"{_valid(result, cleanest)} to {_valid(result, noisiest)}."
    ]
    train, valid = (percent(noisiest.figure(name)) for name in ("train_acc", "valid_acc"))
    if noisiest.has_memorised:
        said.append(
            f"It overfits the wrong labels: at {noise} it repeats {train} of its training labels, "
            f"and gets {valid} of the validation tickets right."
        )
    else:
        said.append(
            f"At {epoch_words(result.sweep)} it has not yet learned the wrong labels by heart: at "
            f"{noise} it repeats {train} of its training labels."
        )
    return said + _doubts(result)


def _waiting(result: SweepResult) -> list[str]:
    shortest, longest = result.drawn[0], result.drawn[-1]
    if result.sweep.at_last:
        return [
            f"Without going back to its best epoch, a run would end with {_measure(result)} at "
            f"{_valid(result, shortest)} for {_name(result, shortest)}, and at "
            f"{_valid(result, longest)} for {_name(result, longest)}.",
            *_where_it_fits(result)[1:],
        ]
    kept = longest.result.best_epochs
    enough = next(point for point in result.drawn if point.result.best_epochs == kept)
    said = [f"From {_name(result, enough)} on, every run keeps the same epoch."]
    if enough is longest:
        said = [
            f"Only {_name(result, longest)} waits long enough to keep epoch {epoch_of(enough)}."
        ]
    else:
        epochs = (round(point.result.at_last("epoch")) for point in (enough, longest))
        said.append("Waiting longer only costs time: {} epochs, then up to {}.".format(*epochs))
    if enough is not shortest:
        within_noise = result.verdict(shortest, enough) is Verdict.NOISE
        said.append(
            f"With {_name(result, shortest)} it stops sooner, and {_measure(result)} is "
            f"{_valid(result, shortest)} against {_valid(result, enough)}"
            f"{', which is within noise' * within_noise}."
        )
    return said


_READERS = {"train_share": _learning_curve, "label_noise": _wrong_labels, "patience": _waiting}


def _doubts(result: SweepResult) -> list[str]:
    fits = result.fits()
    kinds = (Fit.AS_GOOD, "Within noise of the best"), (Fit.TOO_FEW_SEEDS, "Too few seeds to tell")
    return [f"{words}: {_values(result, fits[fit])}." for fit, words in kinds if fits[fit]]


def _name(result: SweepResult, point: Point) -> str:
    return setting_words(result.sweep.setting, point.value)


def _values(result: SweepResult, points: Sequence[Point]) -> str:
    return value_words(result.sweep, *(point.value for point in points))


def _measure(result: SweepResult) -> str:
    return "validation accuracy" if result.by_accuracy else "validation loss"


def _valid(result: SweepResult, point: Point) -> str:
    figure = point.figure(result.figures[1])
    return percent(figure) if result.by_accuracy else number(figure, 3)


def _against(point: Point, other: Point, figure: str) -> str:
    return f"{number(point.figure(figure), 3)} against {number(other.figure(figure), 3)}"
