"""What a stored run keeps of its source, and how its tickets are found again."""

import json
from dataclasses import asdict

import openpyxl
import pytest

from support.samples import small_rows, write_json_lines, write_parquet, write_rows, write_workbook
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.reading.unlabelled import open_unlabelled
from ticketlab.core.tickets import Source

ROWS = small_rows(60, wrong_labels=0)


def title_and_details(folder):
    rows = [(f"Question {n}", *row) for n, row in enumerate(ROWS)]
    return write_rows(folder / "a.csv", rows, ("Title", "Details", "Team"))


def unknown_body(folder):
    rows = [(f"Question {n}", *row, "x") for n, row in enumerate(ROWS)]
    return write_rows(folder / "a.csv", rows, ("Title", "Anliegen", "Team", "Type"))


def polish(folder):
    rows = [(f"Proszę o zwrot pieniędzy {n}", ["Płatności", "Wysyłka"][n % 2]) for n in range(40)]
    return write_rows(folder / "a.csv", rows, encoding="cp1250")


def lists(folder):
    rows = [(text, [team]) for text, team in ROWS] + [("a", []), ("b", [1, 2]), ("c", float("nan"))]
    return write_json_lines(folder / "a.jsonl", rows)


def floats_and_a_cut_label(folder):
    file = write_rows(folder / "a.csv", [*ROWS, ("a", "1.0"), ("b", "1"), ("c", "billing")])
    file.write_bytes(file.read_bytes()[:-4])
    return file


def joined_pages(folder):
    file = write_rows(folder / "a.csv", ROWS, encoding="utf-8-sig")
    file.write_bytes(file.read_bytes() * 2)
    return file


def merged_labels(folder):
    book = openpyxl.load_workbook(write_workbook(folder / "a.xlsx", A=[("text", "team"), *ROWS]))
    book.active.merge_cells("B2:B5")
    book.save(folder / "a.xlsx")
    return folder / "a.xlsx"


def a_file_of_a_new_format(folder):
    write_parquet(folder / "set" / "test.parquet", ROWS)
    return write_rows(folder / "set" / "train.csv", ROWS).parent


def stored_in_format_1(place):
    return Source.from_json({"place": str(place), "text_columns": [], "label_column": None})


# The fingerprints are those that ticketlab 0.1.1 gave these files.
FORMAT_1 = {
    title_and_details: "7d7226edf41b9956",
    unknown_body: "7d7226edf41b9956",
    polish: "c88177f2918c617a",
    lists: "fa0f759bf21f4de4",
    floats_and_a_cut_label: "8efaa4e0130498b9",
    joined_pages: "bc9708e7f6815523",
    merged_labels: "673e5f96b924eeb9",
    a_file_of_a_new_format: "aa2a89fd5e5185e8",
}


@pytest.mark.parametrize("write", FORMAT_1)
def test_a_run_of_format_1_finds_the_tickets_that_it_was_trained_on(tmp_path, write):
    dataset = load_dataset(stored_in_format_1(write(tmp_path)))
    for each in dataset, load_dataset(dataset.source):
        assert [file.fingerprint for file in each.files.values()] == [FORMAT_1[write]]


def test_a_run_of_format_1_routes_and_repeats_by_the_columns_that_it_read(tmp_path):
    old = stored_in_format_1(title_and_details(tmp_path))
    with open_unlabelled(Source(old.place).like(old)) as file:
        assert file.text_columns == ("Title",)
    flags = load_dataset(old).source.flags()
    assert flags[2:] == ["--text-column", "Title", "--label-column", "Team"]


def test_a_source_comes_back_from_json_and_gives_its_flags(tmp_path):
    file = write_rows(tmp_path / "a.csv", ROWS, None, encoding="cp850")
    source = load_dataset(Source(str(file), ("1",), "2", "cp850", no_header=True)).source
    assert Source.from_json(json.loads(json.dumps(asdict(source)))) == source
    flags = "--text-column 1 --label-column 2 --encoding cp850 --no-header"
    assert source.flags() == ["--data", str(file), *flags.split()]


def test_flags_without_a_place_leave_the_tickets_where_they_are():
    stored = Source("here", ("a",), "b")
    assert stored.overridden_by(Source(encoding="big5")) == Source("here", ("a",), "b", "big5")
    assert stored.overridden_by(Source("there")) == Source("there", ("a",), "b")
