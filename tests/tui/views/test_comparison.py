import pytest

from support.runs import made_up_history
from ticketlab.core.analysis.coverage import Coverage
from ticketlab.core.comparing.results import Baseline, VariantResult
from ticketlab.core.variants import Variant
from ticketlab.tui.views.comparison import make_rows
from ticketlab.tui.views.verdict import verdict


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
