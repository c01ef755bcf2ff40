"""The lab's charts as pictures for slides and reports. They can be told apart in grey."""

import logging
import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

from rich.style import Style

from ticketlab.core.comparing.results import Baseline, VariantResult
from ticketlab.core.comparing.sweep_results import SweepResult
from ticketlab.core.errors import LabError
from ticketlab.core.training.history import History
from ticketlab.tui.exports import check_free, new_binary_file
from ticketlab.tui.views.chart import Chart, Values
from ticketlab.tui.views.comparison import Row, drawn_rows
from ticketlab.tui.views.comparison_charts import FIGURE_NAMES, decay_chart, overlay_chart
from ticketlab.tui.views.curves import run_chart
from ticketlab.tui.views.formatting import settings_line
from ticketlab.tui.views.sweep import axis_name, figure_name, setting_name, sweep_chart
from ticketlab.tui.views.theme import STYLES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("png", "svg", "pdf")
_DASHES = ("-", "--", "-.", ":")
_MARKERS = "os^vDPX"  # seven, against four dashes: 28 curves all differ
_RUN_CURVES = {
    "Loss": ("training", "validation"),
    "Gap": ("validation loss minus training loss",),
    "Accuracy": ("training", "validation"),
    "Confidence": ("when right", "when wrong"),
}
_DRAWING = threading.Lock()  # matplotlib's settings are global


@dataclass(frozen=True)
class Picture:
    chart: Chart
    names: Sequence[str]  # of its curves
    title: str
    y_label: str
    x_label: str = "epoch"
    range_label: str = ""


def run_picture(
    history: History, kind: str = "Loss", log: bool = False, title: str = ""
) -> Picture:
    chart = run_chart(kind, history, len(history), log)
    return Picture(chart, _RUN_CURVES[kind], title or settings_line(history.settings), kind)


def comparison_picture(
    rows: Sequence[Row], baseline: Baseline | None, figure: str = "valid_loss", log: bool = False
) -> Picture:
    drawn, name = drawn_rows(rows), FIGURE_NAMES[figure]
    seeds = max((len(row.result.shown) for row in drawn), default=1)
    chart = overlay_chart(rows, baseline, figure, log=log)
    names = [row.name for row in drawn]
    return Picture(chart, names, f"{name} of each run", name, range_label=_range_of(seeds))


def decay_picture(row: Row, without_decay: VariantResult) -> Picture:
    chart = decay_chart(row, without_decay)
    names = [row.name, "no decay"][: len(chart.curves)]
    return Picture(chart, names, "Weight size", "Root mean square of all weights")


def sweep_picture(result: SweepResult, log: bool = False) -> Picture:
    sweep = result.sweep
    return Picture(
        sweep_chart(result, log=log),
        ("training", "validation"),
        f"{figure_name(result)}, by {setting_name(sweep.setting)}",
        "Accuracy" if result.by_accuracy else "Loss",
        axis_name(sweep),
        _range_of(sweep.seeds),
    )


def _range_of(seeds: int) -> str:
    return f"range of {seeds} seeds"


def check_picture_path(path: Path) -> None:
    """Call it before long work too, so that a refusal does not come at the end."""
    if _format_of(path) not in FORMATS:
        raise LabError(f"A picture's name must end in .png, .svg or .pdf, and {path} does not.")
    check_free(path)


def _format_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def save_picture(picture: Picture, path: Path) -> Path:
    check_picture_path(path)
    content = picture_bytes(picture, _format_of(path))
    with new_binary_file(path) as file:
        file.write(content)
    return path


def picture_bytes(picture: Picture, format: str) -> bytes:
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # its notes would spoil the screen
    # It takes half a second and 30 MB, which most sessions never need.
    from matplotlib import rc_context  # noqa: PLC0415
    from matplotlib.figure import Figure  # noqa: PLC0415

    content = BytesIO()
    # Text stays text: it can be searched and edited, and a $ in a name starts no formula.
    with _DRAWING, rc_context({"svg.fonttype": "none", "text.parse_math": False, "font.size": 12}):
        figure = Figure(figsize=(9, 5), layout="constrained")
        axes = figure.add_subplot(xlabel=picture.x_label, ylabel=picture.y_label)
        axes.set_title(picture.title, wrap=True)
        _draw(axes, picture)
        _scale(axes, picture.chart)
        figure.legend(loc="outside lower center", ncols=3, frameon=False, handlelength=3)
        figure.savefig(content, format=format, dpi=150)
    return content.getvalue()


def _draw(axes: "Axes", picture: Picture) -> None:
    chart = picture.chart

    def xs(values: Values) -> Values:
        return chart.xs or range(1, len(values) + 1)

    looks = zip(cycle(_DASHES), cycle(_MARKERS))
    for curve, name in zip(chart.curves, picture.names, strict=True):
        dashes, marker = ("--", "x") if curve.dashed else next(looks)
        axes.plot(
            xs(curve.values),
            curve.values,
            label=" " * name.startswith("_") + name,  # or the legend would leave it out
            color=_colour(curve.style),
            linestyle=dashes,
            marker=marker,
            markersize=5,
            markevery=1 if chart.xs else math.ceil(len(curve.values) / 12) or 1,
        )
    for band in chart.bands:
        colour = _colour(band.style)
        axes.fill_between(xs(band.lower), band.lower, band.upper, color=colour, alpha=0.2, lw=0)
    if chart.bands:
        axes.fill_between([], [], color="grey", alpha=0.3, lw=0, label=picture.range_label)
    if best := [mark for mark in chart.marks if mark.symbol == "●"]:
        places = [mark.x for mark in best], [mark.value for mark in best]
        axes.plot(*places, "*", color="black", markersize=13, label="best")
    for level in chart.levels:
        axes.axhline(level.value, color="grey", linestyle=(0, (8, 4)), lw=1, label=level.label)
    if chart.stop:
        axes.axvline(chart.stop, color="grey", linestyle=":", label="early stop")


def _scale(axes: "Axes", chart: Chart) -> None:
    from matplotlib.ticker import MaxNLocator, PercentFormatter  # noqa: PLC0415 - as above

    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    if chart.log_x:  # symlog has a place for 0
        axes.set_xscale("symlog", linthresh=min(x for x in chart.xs if x))
    if chart.xs:
        axes.set_xticks(chart.xs, [f"{x:g}" for x in chart.xs])
        axes.set_xticks([], minor=True)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if chart.percent:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    held = [v for v in (*chart.scale, *(level.value for level in chart.levels)) if math.isfinite(v)]
    if chart.log:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter("")
    elif held and (margin := (max(held) - min(held)) / 15):
        axes.set_ylim(min(held) - margin, max(held) + margin)


def _colour(style: str) -> str:
    colour = Style.parse(STYLES[style]).color
    return colour.get_truecolor().hex if colour else "black"
