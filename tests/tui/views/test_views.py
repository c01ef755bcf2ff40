import math
import unicodedata
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from support.runs import made_up_history
from ticketlab import tui
from ticketlab.core.guide.file import TABS, VIEWS
from ticketlab.tui import main_screen
from ticketlab.tui.state import comparison_table as compare
from ticketlab.tui.tabs.tickets import tab as tickets
from ticketlab.tui.terminal.ascii import to_ascii
from ticketlab.tui.views.curves import KINDS, run_chart
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.plot import Plot
from ticketlab.tui.views.runs import as_plain_text

LOSSES = st.lists(
    st.floats(0, 3.5e38) | st.floats(0, 2) | st.sampled_from([math.nan, math.inf]),
    min_size=1,
    max_size=45,
)


@settings(max_examples=300)
@given(
    LOSSES, LOSSES, st.sampled_from(KINDS), st.booleans(), st.integers(1, 150), st.integers(1, 45)
)
def test_plotext_only_ever_gets_points_on_its_canvas(
    monkeypatch, valid, train, kind, log, width, height
):
    def checked(plot):
        points = list(real(plot))
        assert all(0 < x < plot.columns and 0 < y < plot.rows for *_, (x, y) in points)
        return points

    history, real = made_up_history(valid, train * 45), Plot._points
    with monkeypatch.context() as patch:
        patch.setattr(Plot, "_points", checked)
        drawn = as_plain_text(run_chart(kind, history, len(history), log), width, height)
    assert len(drawn.split("\n")) == height


def test_a_mark_is_drawn_where_its_epoch_and_value_are_labelled():
    history = made_up_history([0.4, 0.3, 0.25, 0.2, 0.3, 0.4], [0.1] * 6, patience=2)
    *rows, _, epochs = as_plain_text(run_chart("Loss", history, 6), 70, 15).split("\n")
    [best] = [row for row in rows if "●" in row]
    ticks = {float(row.partition("┤")[0]): n for n, row in enumerate(rows) if "┤" in row}
    rows_per_loss = (ticks[0] - ticks[max(ticks)]) / max(ticks)
    assert rows.index(best) == round(ticks[0] - 0.2 * rows_per_loss)
    assert best.index("●") == epochs.index(" 4 ") + 1
    assert next(row for row in rows if "stop" in row).index("stop│") + 4 == epochs.index(" 6 ") + 1
    assert "·" in "".join(rows)


@given(st.text())
def test_no_control_character_gets_through_plain(text):
    assert not [c for c in plain(text) if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp")]


def test_every_glyph_that_we_draw_has_an_ascii_stand_in():
    source = "".join(file.read_text() for file in Path(tui.__file__).parent.rglob("*.py"))
    assert {
        glyph for glyph in to_ascii(source) if not (glyph.isascii() or glyph.isalpha())
    } == set()


def test_a_guide_can_name_every_tab_and_view():
    assert tuple(main_screen.TABS) == TABS
    assert set(VIEWS) == {*KINDS, *compare.VIEWS, *tickets.VIEWS, "Answers", "Swap"}
