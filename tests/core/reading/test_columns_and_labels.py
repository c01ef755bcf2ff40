import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.samples import (
    small_rows,
    team_sizes,
    tickets_in,
    write_folder,
    write_json_lines,
    write_rows,
)
from ticketlab.core.errors import LabError
from ticketlab.core.reading.columns import UnclearColumns
from ticketlab.core.reading.labels import labels_in
from ticketlab.core.reading.load import load_dataset, load_labelled
from ticketlab.core.tickets import Source

ROWS = small_rows(60)


def table(path, **kinds):
    """A file whose columns hold a ticket's body, a short title, its team, or a long answer."""
    rows = [
        {"body": text, "title": f"Question {n}", "team": team, "answer": f"{text} " * 5, "no": n}
        for n, (text, team) in enumerate(ROWS)
    ]
    header = [name.replace("_", " ") for name in kinds]
    return write_rows(path, [[row[kind] for kind in kinds.values()] for row in rows], header)


@pytest.mark.parametrize(
    ("kinds", "text", "label"),
    [
        ({"Title": "title", "Details": "body", "Team": "team"}, ("Title", "Details"), "Team"),
        ({"sentence": "body", "class": "team"}, ("sentence",), "class"),
        ({"Document": "body", "Topic_group": "team"}, ("Document",), "Topic group"),
        (
            {"Ticket_Subject": "title", "Ticket_Description": "body", "TicketType": "team"},
            ("Ticket Subject", "Ticket Description"),
            "TicketType",
        ),
        (
            {"Consumer_complaint_narrative": "body", "Customer_Type": "no", "Department": "team"},
            ("Consumer complaint narrative",),
            "Department",
        ),
        ({"content": "body", "comment": "title", "topic": "team"}, ("content",), "topic"),
        # The vaguer names never displace the plain ones.
        ({"Subject": "body", "Comment": "title", "Group": "team"}, ("Subject",), "Group"),
        ({"Type": "no", "Comment": "answer", "Body": "body", "Queue": "team"}, ("Body",), "Queue"),
        ({"text": "body", "content": "answer", "class": "no", "label": "team"}, ("text",), "label"),
    ],
)
def test_columns_are_found_by_their_usual_names(tmp_path, kinds, text, label):
    file = load_dataset(table(tmp_path / "a.csv", **kinds)).files["a.csv"]
    assert (file.text_columns, file.label_column) == (text, label)


def test_a_short_title_does_not_silently_win_over_an_unknown_body(tmp_path):
    file = table(tmp_path / "a.csv", Title="title", Anliegen="body", Team="team")
    with pytest.raises(UnclearColumns, match="“Anliegen” holds far more prose than “Title”"):
        load_dataset(file)
    assert tickets_in(file, text_columns=("Anliegen",)) == sorted(ROWS)


def test_long_addresses_are_no_prose(tmp_path):
    rows = [(text, team, "https://example.org/a/b/c/d?e=f " * 20) for text, team in ROWS]
    assert tickets_in(write_rows(tmp_path / "a.csv", rows, ("title", "team", "x"))) == sorted(ROWS)


@pytest.mark.parametrize("delimiter", ",\t;|")
def test_a_first_ticket_is_never_lost_as_a_header(tmp_path, delimiter):
    file = write_rows(tmp_path / "a.txt", [row[::-1] for row in ROWS], None, delimiter=delimiter)
    for named in {}, {"text_columns": ROWS[0][:1], "label_column": ROWS[0][1]}:
        with pytest.raises(UnclearColumns, match="--no-header --text-column 2 --label-column 1"):
            tickets_in(file, **named)
    with pytest.raises(LabError, match="add --no-header"):
        tickets_in(file, text_columns=("2",), label_column="1")
    assert tickets_in(file, text_columns=("2",), label_column="1", no_header=True) == sorted(ROWS)


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        ("billing", ("billing",)),
        ("1.0", ("1",)),
        ("1.10", ("1.10",)),
        ("[]", ()),
        ("[3.0]", ("3",)),
        ("['a' 'b']", ("a", "b")),
        ("[urgent]", ("[urgent]",)),
    ],
)
def test_what_a_label_cell_means(cell, labels):
    assert labels_in(cell) == labels


@given(st.lists(st.text("aé😀,'\"\\] ").map(str.strip).filter(bool), unique=True, max_size=3))
def test_a_list_is_read_as_json_or_python_wrote_it(labels):
    assert labels_in(json.dumps(labels)) == labels_in(str(labels)) == tuple(labels)


def test_tickets_with_no_label_or_several_are_left_out_and_counted(tmp_path):
    rows = [(text, [team]) for text, team in ROWS]
    rows += [("a", []), ("b", ["billing", "repairs"]), ("c", float("nan"))]
    file = write_json_lines(tmp_path / "a.jsonl", rows)
    assert tickets_in(file) == sorted(ROWS)
    assert load_dataset(file).left_out == {"no label": 2, "several labels": 1}


@pytest.mark.parametrize("quoting", [0, 1])
def test_a_header_repeated_after_a_byte_order_mark_is_no_ticket(tmp_path, quoting):
    page = write_rows(tmp_path / "a.csv", ROWS, encoding="utf-8-sig", quoting=quoting)
    page.write_bytes(page.read_bytes() * 2)
    assert tickets_in(page) == sorted(ROWS * 2)


def test_splits_that_share_no_team_show_some_labels_of_each(tmp_path):
    folder = write_folder(tmp_path / "shop")
    write_rows(folder / "test.csv", [("a", "?")])
    assert "test.csv has '?'; train.csv has '" in load_dataset(folder).notes[0]
    write_rows(folder / "valid.csv", [("a", "0"), ("b", "1")])
    with pytest.raises(LabError, match=r"valid\.csv has '0', '1'; train\.csv has .*'billing'"):
        load_dataset(folder)


def test_a_label_saved_as_a_float_is_the_same_team(tmp_path):
    write_rows(tmp_path / "set" / "train.csv", [("a", "0.0"), ("b", "1.0")])
    write_rows(tmp_path / "set" / "valid.csv", [("c", "0"), ("d", "1")])
    assert team_sizes(load_dataset(tmp_path / "set")) == {"0": 2, "1": 2}


def test_too_few_tickets_are_refused_with_a_way_on(tmp_path):
    with pytest.raises(LabError, match=r"(?s)'billing', has 8\..*valid\.csv works"):
        load_dataset(write_rows(tmp_path / "a.csv", small_rows(22, wrong_labels=0)))


def test_another_labelled_file_is_read_by_the_same_columns_and_team_names(tmp_path):
    first = table(tmp_path / "a.csv", Title="title", Anliegen="body", Gruppe="team")
    earlier = load_dataset(Source(str(first), ("Anliegen",), "Gruppe")).source
    rows = [("x", "one", "BILLING"), ("y", "two", "new")]
    other = write_rows(tmp_path / "b.csv", rows, ("Title", "Anliegen", "Gruppe"))
    read = load_labelled(Source(str(other)).like(earlier), ["billing"])
    assert [ticket[1:] for ticket in read.tickets] == [("one", "billing"), ("two", "new")]
