"""One forward pass from the inside, and many from the outside."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from rich.panel import Panel
from rich.text import Text

from ticketlab.tui.state.asked_ticket import Reading
from ticketlab.tui.views.formatting import number, percent, plain, quoted
from ticketlab.tui.views.modes import mode_name
from ticketlab.tui.views.shapes import Fitted, Stacked, bar, columns, lines, panel, table

if TYPE_CHECKING:
    from ticketlab.core.training.measuring import Answers

_NEURONS = {"silent": ("·", "faint"), "active": ("■", "good"), "dropped": ("×", "bad")}


def grid_panel(reading: Reading, train_mode: bool) -> Panel:
    states = reading.passes[0].neurons()
    times = Counter(states)

    def draw(width: int, height: int) -> Text:
        spaced = 2 * len(states) <= width * height
        fitting = width // 2 if spaced else width
        even = (n for n in (16, 32, 64) if n <= fitting and len(states) <= n * height)
        across = next(even, max(1, fitting))
        shown = states[: across * height]
        margin = " " * ((width - across * (1 + spaced)) // 2)
        rows = [Text(margin) for _ in range(0, len(shown), across)]
        for y, row in enumerate(rows):
            for state, run in groupby(shown[y * across : (y + 1) * across]):
                symbol, style = _NEURONS[state]
                row.append((symbol + " " * spaced) * len(list(run)), style)
        if len(shown) < len(states):
            rows[-1] = Text(f"and {len(states) - len(shown) + across:,} more", "muted")
        return lines(*[""] * ((height - len(rows)) // 2), *rows)

    def ticket(width: int, _height: int) -> Text:
        return Text(quoted(reading.text, width * (1 if width < 100 else 2) - 2), "italic")

    key = Text("  ").join(
        Text.assemble(_NEURONS[state], f" {times[state]:,} {state}") for state in _NEURONS
    )
    title = Text.assemble("Hidden layer · ", mode_name(train_mode))
    title += f" · p {reading.dropout:g} · weights of epoch {reading.epoch}"
    return panel(title, Stacked(Fitted(ticket), Fitted(draw)), key)


def scaling_panel(reading: Reading, train_mode: bool) -> Panel:
    one = reading.passes[0]

    def draw(width: int, height: int) -> Text:
        strongest = sorted(enumerate(one.before.tolist()), key=lambda n: -n[1])[
            : max(0, height - 1)
        ]
        rows: list[list[str | Text]] = []
        for neuron, before in sorted(strongest):
            after = float(one.after[neuron])
            shown = Text("× 0", "bad") if before and not after else Text(number(after, 2))
            rows.append([f"#{neuron + 1}", number(before, 2), shown])
        return table(["neuron", "before", "after"], rows, "*rr", width, gap=1)

    scale = f"× 1/(1-p) = {1 / (1 - reading.dropout):.3g}" if train_mode else "Nothing scaled"
    return panel(scale, Fitted(draw))


def teams_panel(reading: Reading) -> Panel:
    def draw(width: int, height: int) -> Text:
        likeliest = reading.passes[0].likeliest_teams()[:height]
        if len(likeliest) == len(reading.teams):
            likeliest.sort()  # all fit, so each keeps its row from pass to pass
        names = [plain(reading.teams[team], max(4, width - 12)) for team, _ in likeliest]
        room = max(1, width - 7 - max((Text(name).cell_len for name in names), default=0))
        rows: list[list[str | Text]] = [
            [
                name,
                bar(p, room, "good" if team == reading.passes[0].team else "muted"),
                number(p, 3),
            ]
            for name, (team, p) in zip(names, likeliest, strict=True)
        ]
        return table([], rows, "llr", gap=1) if rows else Text()

    return panel("This pass", Fitted(draw))


def spread_panel(reading: Reading) -> Panel:
    spread = reading.spread
    passes, team = len(spread.probabilities), reading.teams[spread.steady.team]

    def draw(width: int, height: int) -> Text:
        bins, steady = max(1, width - 2), spread.steady.probability
        tally = spread.histogram(bins)
        bars = columns([n / max(tally) for n in tally], max(1, height - 2))
        at = min(bins - 1, int(steady * bins)) if 0 <= steady <= 1 else 0
        axis = Text.assemble(
            f"0{'─' * at}", ("↑", "good"), f"{'─' * (bins - at - 1)}1", style="muted"
        )
        label = Text(f"↑ eval: {plain(team, max(2, width - 14))} {number(steady, 3)}", "good")
        return lines(*(Text(f" {row}", "valid") for row in bars), axis, label)

    flips = f"team flips in {spread.flips} ({spread.flips / passes:.0%})"
    return panel(f"{passes} TRAIN passes", Fitted(draw), flips)


def scores_view(scores: "dict[bool, Sequence[Answers]]") -> Fitted:
    """Accuracy and loss of the whole validation set, each time in each mode."""

    def draw(width: int, _height: int) -> Text:
        rows: list[list[str | Text]] = [
            [
                Text.assemble(" ", mode_name(train_mode)),
                *(
                    f"{percent(a.accuracy)} {number(a.mean_loss)}"
                    for a in times[: (width - 12) // 15]
                ),
            ]
            for train_mode, times in scores.items()
        ]
        return table([], rows, "l" * len(rows[0]), gap=3)

    return Fitted(draw)
