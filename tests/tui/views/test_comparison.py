import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.runs import made_up_history
from ticketlab.core.analysis.coverage import Coverage
from ticketlab.core.comparing.results import Baseline, VariantResult
from ticketlab.core.variants import Variant
from ticketlab.tui.views.comparison import make_rows
from ticketlab.tui.views.comparison_charts import overlay_chart, overlay_panel
from ticketlab.tui.views.runs import as_plain_text
from ticketlab.tui.views.verdict import row_verdict, verdict


@pytest.mark.parametrize(
    ("baseline_wrong", "words"),
    [
        (2, "baseline wins by 9 tickets:"),
        (10, "wins by 1 ticket, within noise"),
        (40, "loses by 29"),
    ],
)
def test_the_verdict_names_noise_and_the_baseline(baseline_wrong, words):
    def result(dropout, loss, wrong):
        histories = [
            made_up_history([0.5, loss + seed / 1000, 0.6], wrong=wrong, epochs=3, dropout=dropout)
            for seed in range(3)
        ]
        return VariantResult(Variant(histories[0].settings), tuple(histories))

    rows = make_rows([result(0, 0.2, 12), result(0.5, 0.1, 11)])
    said = " ".join(verdict(rows, Baseline(0.3, 0.9, baseline_wrong), Coverage(600)))
    assert "no control: the validation loss turns upward after epoch 2, 2, 2" in said
    assert "0.1000 lower (3 of 3 seeds), so it helps; 1 fewer wrong ticket, within noise" in said
    assert "share one validation set" in said
    assert words in said


def row_of(losses, seeds=1, **settings):
    histories = [
        made_up_history([loss + seed / 50 for loss in losses], epochs=len(losses), **settings)
        for seed in range(seeds)
    ]
    return VariantResult(Variant(histories[0].settings), tuple(histories))


def test_a_steady_lead_on_two_seeds_is_too_few_seeds_and_not_noise():
    def result(dropout, wrongs):
        histories = [made_up_history([0.2], wrong=n, epochs=1, dropout=dropout) for n in wrongs]
        return VariantResult(Variant(histories[0].settings), tuple(histories))

    rows = make_rows([result(0, [70, 70]), result(0.5, [40, 34])])
    assert "33 fewer wrong tickets, but too few seeds to tell" in row_verdict(rows[1], rows)


def test_the_chart_spends_its_rows_where_the_runs_differ():
    start = [1.5, 0.6, 0.2, 0.16, 0.15]
    plain = row_of([*start, 0.15, 0.19, 0.23, 0.27], dropout=0)
    rows = make_rows([plain, row_of([*start, 0.15, 0.16, 0.17, 0.18], dropout=0.5)])
    chart = overlay_panel(rows, Baseline(0.9, 0.9, 9), "valid_loss", rows[1])
    lines = as_plain_text(chart, 80, 13).split("\n")
    [a], [b] = ([n for n, line in enumerate(lines) if name in line] for name in ("A no", "B drop"))
    assert b - a >= 4
    assert "↑ TF-IDF baseline 0.900" in lines[1]


def test_only_the_chosen_run_is_strong_and_has_a_band():
    rows = make_rows([row_of([0.5, 0.2, 0.3], 3, dropout=p) for p in (0, 0.5)])
    chart = overlay_chart(rows, None, "valid_loss", rows[1])
    assert [(c.style, c.strong) for c in chart.curves] == [("muted", False), (rows[1].style, True)]
    [band] = chart.bands
    assert (band.lower[1], band.upper[1]) == pytest.approx((0.2, 0.24))


@given(
    st.lists(
        st.lists(st.floats(0, 1e38) | st.just(math.nan), min_size=1, max_size=6),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from(["valid_loss", "valid_acc"]),
    st.booleans(),
)
def test_any_losses_can_be_drawn(runs, figure, log):
    rows = make_rows([row_of(losses, seed=n) for n, losses in enumerate(runs)])
    chart = overlay_panel(rows, Baseline(0.3, 0.9, 9), figure, rows[0], log)
    assert len(as_plain_text(chart, 80, 12).split("\n")) == 12
