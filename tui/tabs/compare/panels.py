"""What the Compare tab shows in each of its places: for rows, for a sweep, or for nothing yet."""

from dataclasses import dataclass, replace

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from ticketlab.core.comparing.sweep_results import SweepResult
from ticketlab.tui.state.comparison_table import ComparisonTable
from ticketlab.tui.tabs.compare.pages import ready_sweeps, ways_in, words_to_know
from ticketlab.tui.views.comparison import Row, results_table
from ticketlab.tui.views.comparison_charts import decay_panel, overlay_panel
from ticketlab.tui.views.coverage import coverage_sentence
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.shapes import Fitted, panel, with_keys
from ticketlab.tui.views.sweep import QUESTIONS, sweep_panel, sweep_table
from ticketlab.tui.views.sweep_reading import point_sentence, sweep_reading
from ticketlab.tui.views.verdict import row_verdict, verdict

FIGURES = {"Curves": "valid_loss", "Accuracies": "valid_acc"}


@dataclass(frozen=True)
class Panels:
    main: RenderableType
    beside: RenderableType | None = None
    table: RenderableType | None = None
    table_height: int = 0
    words: RenderableType | None = None
    words_height: int = 0
    sentence: str = ""


def empty_panels(large: bool) -> Panels:
    if not large:
        return Panels(ways_in())
    return Panels(ways_in(), ready_sweeps(), words=words_to_know(), words_height=13)


def row_panels(table: ComparisonTable, rows: list[Row], large: bool, log: bool) -> Panels:
    assert table.comparison
    comparison, at = table.comparison, table.cursor.within(len(rows))
    chosen, baseline = rows[at], comparison.baseline
    baselines = [each for each in comparison.baselines if large or each is baseline]
    said = verdict(rows, baseline, comparison.coverage)
    sentence = f"{coverage_sentence(comparison.coverage)} {row_verdict(chosen, rows)}"

    def view(name: str, note: str | Text = "") -> RenderableType:
        if name == "Verdict":
            return panel("Verdict", Text("\n".join(map(plain, said))), note)
        if name == "Decay":
            return decay_panel(chosen, table.result(chosen.result.variant.without_decay), note)
        return overlay_panel(rows, baseline, FIGURES[name], chosen, log, note)

    main = view(table.view, _progress(table))
    listing = Fitted(lambda width, _: results_table(rows, baselines, width, at))
    listed = 1 + len(rows) + len(baselines)
    if not large:  # the table has no border, which leaves two more rows for the chart
        shown = None if table.view == "Verdict" else Padding(listing, (0, 1))
        return Panels(main, table=shown, table_height=listed, sentence=sentence)
    return Panels(
        main,
        view("Accuracies" if table.view == "Curves" else "Curves"),
        panel(f"At the best epoch │ at the {'stop' if table.until_stop else 'last'}", listing),
        listed + 2,
        None if table.view == "Verdict" else view("Verdict"),
        words_height=min(len(rows) + 5, 9),
        sentence=sentence,
    )


def sweep_panels(table: ComparisonTable, result: SweepResult, large: bool, log: bool) -> Panels:
    assert table.comparison
    at = table.sweep_cursor.within(len(result.points))
    chosen, other = result.points[at], replace(result, by_accuracy=not result.by_accuracy)
    reading = " ".join(sweep_reading(result))
    note = _progress(table)
    if not note and result.sweep.seeds == 1:
        note = with_keys("one seed: `n` trains five")
    listing = panel("The points", Fitted(lambda width, _: sweep_table(result, width, at)))
    return Panels(
        sweep_panel(result, chosen, log),
        sweep_panel(other, chosen, log) if large else None,
        listing if large else None,
        len(result.points) + 3,
        panel(QUESTIONS.get(result.sweep.setting, "What it shows"), Text(reading), note),
        words_height=5 if large else 6,
        sentence=f"{coverage_sentence(table.comparison.coverage)} {point_sentence(result, chosen)}",
    )


def _progress(table: ComparisonTable) -> Text:
    done, runs, share = table.progress()
    if done == runs:
        return Text("fitting the baselines" if table.fitting else "")
    if table.cancelled:
        return with_keys("cancelled: `esc` goes on")
    return Text(f"training: {done} of {runs} runs done, {share:.0%}", "title")
