"""A search for good settings: its runs, and what came of it."""

import shlex

from rich.text import Text

from ticketlab.core.analysis.coverage import Coverage
from ticketlab.core.comparing.results import Verdict, against_baseline
from ticketlab.core.settings import SETTINGS
from ticketlab.core.training.history import History
from ticketlab.core.tuning import Effect, Tuning
from ticketlab.core.variants import Variant
from ticketlab.tui.views.coverage import coverage_sentence
from ticketlab.tui.views.formatting import count, number, percent, plain, setting_words

TRIALS_HEADER = Text(f"{'run':>3}  {'loss':>7}  {'accuracy':>8}  {'best':>4}    change", "muted")


def trial_line(tuning: Tuning, place: int) -> Text:
    """One run's figures, and how it differs from the nearest run before it."""
    history, before = tuning.tried[place], tuning.tried[:place]
    figures, is_best = f"{'failed':>7}{'':16}", False
    if best := history.best:
        figures = f"{number(best.valid_loss):>7}  {percent(best.valid_acc):>8}  {best.epoch:>4}"
        is_best = all(best.valid_loss < h.best.valid_loss for h in before if h.best)
    mark = ("●", "good") if is_best else " "
    return Text.assemble(f"{place + 1:>3}  {figures}  ", mark, f" {_change(tuning, place)}")


def _change(tuning: Tuning, place: int) -> str:
    settings = tuning.tried[place].settings
    if settings == tuning.plain:
        return "the default router"
    if place == 0:
        return "a recipe: richer inputs, stronger controls"

    def distance(earlier: int) -> tuple[int, float]:
        history = tuning.tried[earlier]
        return len(settings.differences(history.settings)), getattr(history.best, "valid_loss", 0)

    nearest = min(range(place), key=distance)
    changed = settings.differences(tuning.tried[nearest].settings)
    return f"run {nearest + 1} with " + ", ".join(
        setting_words(s.name, v) for s, v in changed.items()
    )


def train_command(tuning: Tuning) -> str:
    words = ["ticketlab", "train", *tuning.comparison.dataset.source.flags()]
    return plain(shlex.join([*words, *tuning.winner.settings.flags()]))


def outcome(tuning: Tuning) -> list[str]:
    """Paragraphs."""
    winner, tickets = tuning.winner, len(tuning.comparison.dataset.valid)
    said = f"The winner is run {tuning.tried.index(winner) + 1}: {_figures(winner)}."
    for history in tuning.tried:
        if history.settings == tuning.plain and history.best and history is not winner:
            said += f" The default router has {_figures(history)}."
    dataset = tuning.comparison.dataset
    said += f" {coverage_sentence(Coverage.of(dataset.valid, dataset.teams))}".rstrip()
    return [
        said,
        _what_helped(tuning.effects()),
        "\n".join(_against_the_baselines(tuning)),
        f"It is the best of {count(len(tuning.tried), 'run')} on the same "
        f"{count(tickets, 'validation ticket')}, so a part of its lead is luck, and its validation "
        "score is too kind. For a fair one, test it once: ticketlab test last",
    ]


def _figures(history: History) -> str:
    assert history.best
    return f"loss {number(history.best.valid_loss)}, {percent(history.best.valid_acc)} right"


def _what_helped(effects: list[Effect]) -> str:
    def line(effect: Effect) -> str:
        better = setting_words(effect.setting, effect.value)
        worse = SETTINGS[effect.setting].show(effect.instead_of)
        return f"  {better} in place of {worse}: loss {effect.share:.0%} lower"

    lines = [line(effect) for effect in effects if effect.is_clear]
    if not lines:
        return "No single change that was tried made a clear difference."
    return "\n".join(["What helped, between two runs that differ in nothing else:", *lines])


def _against_the_baselines(tuning: Tuning) -> list[str]:
    comparison, said = tuning.comparison, []
    result = comparison.result(Variant(tuning.winner.settings), until_stop=True)
    for baseline in comparison.baselines:
        found = against_baseline([result], baseline)
        assert found  # the winner has ended
        tickets = count(round(abs(found.tickets)), "ticket")
        how = f"{'loses to' if found.tickets > 0 else 'beats'} the {baseline.name} by {tickets}"
        how += ", within noise" * (found.verdict is Verdict.NOISE)
        if not found.tickets:
            how = f"ties with the {baseline.name}"
        figures = f"loss {number(baseline.valid_loss)}, {percent(baseline.valid_acc)} right"
        said.append(f"It {how} (that has {figures}).")
    return said
