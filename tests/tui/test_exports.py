import csv
import errno
import os

import openpyxl
import pytest

from ticketlab.core.errors import LabError
from ticketlab.tui.exports import new_binary_file, new_file, with_own_columns, write_table


@pytest.fixture(params=["links", "no links"])
def out(request, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if request.param == "no links":
        monkeypatch.setattr(os, "link", refuse)
    (tmp_path / "out").mkdir()
    return tmp_path / "out" / "a.csv"


def test_a_file_that_appears_meanwhile_is_not_replaced(out):
    with pytest.raises(LabError, match="has appeared"), new_file(out) as file:
        file.write("ours")
        out.write_text("theirs")
    assert [each.read_text() for each in out.parent.iterdir()] == ["theirs"]


@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o077, 0o600)])
def test_an_export_follows_the_umask(out, umask, mode):
    before = os.umask(umask)
    try:
        with new_binary_file(out) as file:
            file.write(b"ours")
    finally:
        os.umask(before)
    assert [each.stat().st_mode & 0o777 for each in out.parent.iterdir()] == [mode]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_failed_export_leaves_nothing(out, suffix):
    def rows():
        yield ["a"]
        raise LabError("a bad row")

    with pytest.raises(LabError, match="a bad row"):
        write_table(out.with_suffix(suffix), ["text"], rows())
    assert list(out.parent.iterdir()) == []


def test_text_stays_text_in_a_workbook(tmp_path):
    texts = ["=1+1", "007", "1e5", "https://example.org", "<r>a & b</r>", "{=A1}", "a\nb"]
    written = write_table(tmp_path / "a.xlsx", ["=x"], [*([t] for t in texts), ["x" * 40_000]])
    assert written == (8, 1)
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert [cell.value for cell in cells] == ["=x", *texts, "x" * 32_767]
    assert {cell.data_type for cell in cells} == {"s"}


def test_a_spreadsheet_runs_nothing_in_a_csv_file(tmp_path):
    write_table(tmp_path / "a.csv", ["=x", "y"], [["-2+3", "-2.5"]])
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file)) == [["'=x", "y"], ["'-2+3", "-2.5"]]


def test_a_name_of_another_format_is_refused(tmp_path):
    with pytest.raises(LabError, match=r"not \.parquet"):
        write_table(tmp_path / "a.parquet", ["text"], [])


def test_no_column_name_comes_twice():
    header = with_own_columns(["id", "team"], ["team", "input team", "Nr"])
    assert header == ["id", "team", "input input team", "input team", "Nr"]
