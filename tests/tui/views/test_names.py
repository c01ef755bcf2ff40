from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from ticketlab.tui.views.names import short_names

NAMES = st.lists(st.text("ab/ 宽", min_size=1).map("Shop/Order/".__add__), unique=True, max_size=12)


@given(NAMES, st.integers(6, 30))
def test_shortened_names_fit_and_still_differ(teams, width):
    short = short_names(tuple(teams), width)
    assert len(set(short.values())) == len(teams)
    assert all(cell_len(name) <= width for name in short.values())
