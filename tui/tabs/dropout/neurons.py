"""One forward pass from the inside, and many from the outside."""

from collections import Counter
from itertools import groupby

from rich.panel import Panel
from rich.text import Text

from ticketlab.tui.state.asked_ticket import Reading
from ticketlab.tui.views.formatting import number
from ticketlab.tui.views.modes import MARKS, mode_name, ticket_line
from ticketlab.tui.views.names import short_names
from ticketlab.tui.views.shapes import Fitted, Stacked, bar, columns, lines, panel, table

_NEURONS = {"silent": ("·", "faint"), "active": ("■", "muted"), "dropped": ("×", "train")}
_NO_LAYER = "This view needs an nn.Dropout layer in your network, or the built-in router."


def grid_panel(reading: Reading) -> Panel:
    states, question = reading.passes[0].neurons(), reading.question
    times = Counter(states)

    def draw(width: int, height: int) -> Text:
        if not states:
            return Text(f"\n{_NO_LAYER}", "muted")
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
        return lines(*[""] * ((height - len(rows) + 1) // 2), *rows)

    ticket = Fitted(lambda w, _: ticket_line(question.text, question.right_team, reading.teams, w))
    key = Text("  ").join(
        Text.assemble(_NEURONS[state], f" {times[state]:,} {state}") for state in _NEURONS
    )
    title = Text.assemble("Hidden layer · ", mode_name(reading.train_mode))
    title += f" · p {reading.dropout:g} · weights of epoch {question.router.epoch}"
    return panel(title, Stacked(ticket, Fitted(draw)), key if states else "")


def scaling_panel(reading: Reading) -> Panel:
    one = reading.passes[0]

    def draw(width: int, height: int) -> Text:
        by_strength = sorted(enumerate(one.before.tolist()), key=lambda neuron: -neuron[1])
        rows: list[list[str | Text]] = []
        for neuron, before in sorted(by_strength[: max(0, height - 1)]):
            after = float(one.after[neuron])
            shown = Text("× 0", "train") if before and not after else Text(number(after, 2))
            rows.append([f"#{neuron + 1}", number(before, 2), shown])
        return table(["neuron", "before", "after"], rows, "*rr", width, gap=1)

    scaled = reading.dropout < 1 and (one.after != one.before).any()
    title = f"× 1/(1-p) = {1 / (1 - reading.dropout):.3g}" if scaled else "Nothing scaled"
    return panel(title, Fitted(draw))


def teams_panel(reading: Reading) -> Panel:
    one = reading.passes[0]

    def draw(width: int, height: int) -> Text:
        likeliest = one.likeliest_teams()[:height]
        if len(likeliest) == len(reading.teams):
            likeliest.sort()  # all fit, so each keeps its row from pass to pass
        short = short_names(reading.teams, max(4, width - 12))
        names = [Text(short[reading.teams[team]]) for team, _ in likeliest]
        room = max(1, width - 9 - max((name.cell_len for name in names), default=0))
        rows: list[list[str | Text]] = []
        for name, (team, p) in zip(names, likeliest, strict=True):
            mark, style = MARKS[reading.is_right(team)] if team == one.team else (" ", "muted")
            rows.append([Text(mark, style), name, bar(p, room, style), number(p, 3)])
        return table([], rows, "lllr", gap=1) if rows else Text()

    return panel("This pass", Fitted(draw))


def spread_panel(reading: Reading) -> Panel:
    spread = reading.spread
    passes, steady = len(spread.probabilities), spread.steady.probability

    def draw(width: int, height: int) -> Text:
        bins = max(1, width - 2)
        tally = spread.histogram(bins)
        bars = columns([n / max(tally) for n in tally], max(1, height - 2))
        at = min(bins - 1, int(steady * bins)) if 0 <= steady <= 1 else 0
        axis = Text.assemble(
            f"0{'─' * at}", ("↑", "plain"), f"{'─' * (bins - at - 1)}1", style="muted"
        )
        team = short_names(reading.teams, width - 14)[reading.teams[spread.steady.team]]
        label = f"↑ eval: {team} {number(steady, 3)}"
        return lines(*(Text(f" {row}", "train") for row in bars), axis, label)

    flips = f"team flips in {spread.flips} ({spread.flips / passes:.0%})"
    return panel(f"{passes} TRAIN passes", Fitted(draw), flips)
