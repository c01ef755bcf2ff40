import math
from xml.etree import ElementTree

import pytest

from support.runs import made_up_history
from ticketlab.core.comparing.results import Baseline, VariantResult
from ticketlab.core.errors import LabError
from ticketlab.core.training.student_code import StudentCode
from ticketlab.core.variants import Variant
from ticketlab.tui.pictures import comparison_picture, picture_bytes, run_picture, save_picture
from ticketlab.tui.views.comparison import make_rows
from ticketlab.tui.views.curves import KINDS

HISTORY = made_up_history([0.5, 0.2, 0.3, 0.4], patience=2, epochs=4)


def svg(picture):
    return ElementTree.fromstring(picture_bytes(picture, "svg"))


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_the_suffix_gives_the_format_and_no_file_is_replaced(tmp_path, name, start):
    assert save_picture(run_picture(HISTORY), tmp_path / name).read_bytes().startswith(start)
    with pytest.raises(LabError, match="exists already"):
        save_picture(run_picture(HISTORY), tmp_path / name)


def test_a_run_s_picture_names_its_axes_and_curves():
    words = set(svg(run_picture(HISTORY)).itertext())
    assert {"epoch", "Loss", "training", "validation", "best", "early stop"} <= words


@pytest.mark.parametrize("kind", KINDS)
def test_a_diverged_run_can_be_drawn(kind):
    diverged = made_up_history([math.inf], [math.nan])
    assert kind in set(svg(run_picture(diverged, kind, log=True)).itertext())


def test_runs_differ_by_more_than_colour_and_their_names_stay_text():
    codes = None, StudentCode("_$a$<b>.py", "")
    rows = make_rows([VariantResult(Variant(HISTORY.settings, code=c), (HISTORY,)) for c in codes])
    drawn = svg(comparison_picture(rows, Baseline(0.9, 0.8, 3)))
    assert {"_$a$<b>.py", "TF-IDF baseline 0.900"} <= {text.strip() for text in drawn.itertext()}
    styles = {path.get("style", "") for path in drawn.findall(".//{*}path")}
    curves = [style for style in styles if "stroke-width: 1.5" in style]
    assert sorted("dasharray" in style for style in curves) == [False, True]
