import csv
import json
import random

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.samples import small_rows, write_folder, write_rows, write_workbook
from ticketlab.core.analysis.data_summary import data_summary
from ticketlab.core.errors import LabError
from ticketlab.core.reading.columns import UnclearColumns
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.reading.table import open_table
from ticketlab.core.settings import Settings
from ticketlab.core.tickets import Source

ROWS = [*small_rows(90), ('She said "no";\nthen | left,\tit’s £5', "billing")]
HEADER = ("text", "team")


def seen(place, *columns):
    dataset = load_dataset(Source(str(place), *columns))
    splits = dataset.train, dataset.valid, dataset.test
    return dataset.teams, [[ticket[1:] for ticket in split] for split in splits]


@pytest.fixture
def clean(tmp_path):
    return seen(write_rows(tmp_path / "clean.csv", ROWS))


def entries(path):
    with open_table(path, Source()) as table:
        return list(table.entries(*table.chooser.choose(labelled=True)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    ("name", "delimiter"), [("a.csv", ","), ("a.CSV", ";"), ("a.tsv", "\t"), ("a.txt", "|")]
)
def test_any_separator_and_encoding_gives_the_clean_files_tickets(
    tmp_path, clean, encoding, name, delimiter
):
    assert seen(write_rows(tmp_path / name, ROWS, encoding=encoding, delimiter=delimiter)) == clean


FORMS = {
    "title rows": [["Tickets, March"], [], ["Exported by", "admin"], HEADER, *ROWS],
    "a title that is a column's name": [["Summary"], HEADER, *ROWS],
    "empty rows": [[], HEADER, ["", ""], *ROWS[:9], [], [" ", ""], *ROWS[9:], []],
    "other case and spaces": [[" TEXT ", "Team"], *([f" {t}", f"{team} "] for t, team in ROWS)],
    "columns the other way": [row[::-1] for row in [HEADER, *ROWS]],
    "an empty first column": [["", *row] for row in [HEADER, *ROWS]],
    "repeated names": [[*row, row[0], "note", "note"] for row in [HEADER, *ROWS]],
    "the header again": [HEADER, *ROWS[:40], HEADER, *ROWS[40:]],
    "a footer": [HEADER, *ROWS, [], ["91 records"]],
    "Zendesk": [["Status", "Subject", "Group"], *(["open", *row] for row in ROWS)],
    "a body under another name": [["Message", "Intent"], *ROWS],
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_as_people_save_it_gives_the_clean_files_tickets(tmp_path, clean, form):
    assert seen(write_rows(tmp_path / "a.csv", FORMS[form], header=None, delimiter=";")) == clean
    assert (
        seen(write_workbook(tmp_path / "a.xlsx", Notes=[["hello"]], Tickets=FORMS[form])) == clean
    )


def test_json_lines_give_the_clean_files_tickets(tmp_path, clean):
    lines = [json.dumps({"Label": team, "extra": [1], "body": text}) for text, team in ROWS]
    (tmp_path / "a.jsonl").write_text("\n\n".join(lines))
    assert seen(tmp_path / "a.jsonl") == clean


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_may_come_late_in_a_long_file(tmp_path, encoding):
    rows = [(text.replace("é", "e"), team) for text, team in small_rows(3000)] + ROWS[-1:]
    late = write_rows(tmp_path / "a.csv", rows, encoding=encoding)
    assert entries(late)[-1].text == ROWS[-1][0]


@given(
    st.lists(
        st.text("ab ,;|\t\"\n'é€\x1b\\", min_size=1).filter(str.strip), min_size=1, max_size=8
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_wrote_is_read_back(tmp_path, texts, delimiter, quoting):
    rows = [(text, "one") for text in texts]
    file = write_rows(tmp_path / "a.csv", rows, delimiter=delimiter, quoting=quoting)
    tabs_per_line = ([line.count("\t") for line in f"{text}\t".split("\n")] for text in texts)
    if delimiter == "\t" and any(len(tabs) > 1 and set(tabs) == {1} for tabs in tabs_per_line):
        with pytest.raises(LabError, match="one quoted ticket or several"):
            entries(file)
    else:
        assert [e.text for e in entries(file)] == [t.strip() for t in texts]


def test_a_very_long_cell_is_read_whole(tmp_path):
    file = write_rows(tmp_path / "a.csv", [("word, " * 100_000, "billing"), *ROWS])
    assert len(entries(file)[0].text) == 599_999


def test_quotation_marks_in_a_tsv_without_quoting_are_text(tmp_path):
    texts = ['"Great" it is not', 'a 5" pan', '"urgent', "plain"]
    (tmp_path / "a.tsv").write_text("text\tteam\n" + "".join(f"{t}\tone\n" for t in texts))
    assert [entry.text for entry in entries(tmp_path / "a.tsv")] == texts


@pytest.mark.parametrize(
    "header",
    [
        ("Summary", "Description", "Issue Type"),
        ("short_description", "description", "assignment_group"),
    ],
)
def test_subject_and_body_are_joined(tmp_path, header):
    file = write_rows(
        tmp_path / "a.csv", [("Late", "Where is it?", "a"), ("Only", "", "b")], header
    )
    assert [e.text for e in entries(file)] == ["Late\nWhere is it?", "Only"]


@pytest.mark.parametrize(
    ("header", "flag"),
    [
        (("what", "team", "x"), "--text-column"),
        (("text", "category", "queue"), "--label-column"),
        (("body", "team", "message"), "--text-column"),
        (("text", "team", "team"), "--label-column"),
    ],
)
def test_unclear_columns_are_never_guessed(tmp_path, clean, header, flag):
    file = write_rows(tmp_path / "a.csv", [(*row, f"x{len(row[0]) % 3}") for row in ROWS], header)
    with pytest.raises(UnclearColumns, match=f"{flag} NAME") as unclear:
        load_dataset(file)
    assert unclear.value.samples[header[0]][0] == ROWS[0][0]
    assert seen(file, (header[0].upper(),), header[1]) == clean


def test_labels_that_differ_in_case_or_spaces_are_one_team_in_its_usual_spelling(tmp_path):
    spellings = ["Zoo", "Zoo", " zoo. ", "ＺＯＯ", "apes"]
    rows = [(f"ticket {n}", spellings[n % 5]) for n in range(100)]
    assert load_dataset(write_rows(tmp_path / "a.csv", rows)).teams == ("Zoo", "apes")


def test_only_the_lessons_five_teams_get_its_order_and_are_not_cut(tmp_path):
    teams = ["account", "Delivery", "payment", "returns", "warranty"]
    rows = [(f"ticket {n}", teams[n % 5]) for n in range(100)]
    lesson = load_dataset(write_rows(tmp_path / "a.csv", rows))
    other = load_dataset(write_rows(tmp_path / "b.csv", [*rows, ("more", "other")]))
    assert (lesson.teams[:3], lesson.token_limit) == (("Delivery", "returns", "payment"), None)
    assert (other.teams[:3], other.token_limit) == (("Delivery", "account", "other"), None)


def test_rows_that_cannot_be_used_are_counted_and_flaws_are_found(tmp_path):
    folder = write_folder(tmp_path / "shop")
    write_rows(
        folder / "train.csv", [*ROWS, ("", "billing"), ("x", ""), ("y", " "), ("Twin", "billing")]
    )
    write_rows(folder / "valid.csv", [("twin ", "repairs"), ("new", "unheard of")])
    found = data_summary(load_dataset(folder), Settings())
    assert found.dataset.left_out == {"no text": 1, "no label": 2, "a team that training lacks": 1}
    assert found.conflicts == {"twin": ["billing", "repairs"]}
    assert found.shared == {("train", "valid"): 1}


def test_ids_are_the_files_own_or_else_row_numbers(tmp_path):
    own = write_rows(tmp_path / "a.csv", [("T-7", "a", "b")], ("Ticket_ID", "text", "team"))
    assert [e.id for e in entries(own)] == ["T-7"]
    assert [e.id for e in entries(write_rows(own, ROWS[:2]))] == ["1", "2"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"\n\n ,\n", "is empty"),
        ("a.csv", b"text,team\n", "no row"),
        ("a.csv", random.Random(0).randbytes(5000), "not text"),
        ("a.csv", b"text,team\n" + b"a,one\nb,One\n" * 20, "two or more"),
        ("a.csv", b"text,team\na,one\nb,two\n", "too few"),
        ("a.csv", b'text,team\na,one\n"b,two\nc,one\n', "line 3: a quotation mark"),
        ("a.csv", b"text,team\na,one\nb, c,two\n", "line 3 has 3 cells"),
        ("a.csv", b"text,team\n" + b"".join(b"a,%d\n" % n for n in range(1001)), "wrong column"),
        ("a.csv", b"my parcel is late,one\nit broke,two\n", "header row"),
        ("a.tsv", b'text\tteam\n"urgent\tone\na screen of 27"\ttwo\n', "lines 2 to 3"),
        ("a.jsonl", b'{"text": "a", "team": "b"}\n[1]\n', "line 2: not a JSON object"),
        ("a.xlsx", b"text,team\n", "xlsx workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(LabError, match=cause):
        load_dataset(tmp_path / name)


def test_input_past_a_limit_is_refused(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(513 * 2**20)
    with pytest.raises(LabError, match="limit is 512 MB"):
        load_dataset(tmp_path / "huge.csv")
    monkeypatch.setattr("ticketlab.core.reading.labelled.MOST_TICKETS", 50)
    with pytest.raises(LabError, match="over 50 tickets"):
        load_dataset(write_rows(tmp_path / "a.csv", ROWS))
    book = write_workbook(tmp_path / "a.xlsx", Tickets=[HEADER, *[("a " * 9000, "b")] * 3])
    monkeypatch.setattr("ticketlab.core.reading.size.MOST_BYTES", book.stat().st_size + 1)
    with pytest.raises(LabError, match="MB of text"):  # it counts unpacked
        load_dataset(book)


def test_a_stray_cell_in_the_far_corner_of_a_workbook_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(HEADER)
    book.active["XFD1048576"] = "oops"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(LabError, match="too many cells"):
        load_dataset(tmp_path / "a.xlsx")


def test_two_likely_sheets_or_two_training_files_are_not_chosen_between(tmp_path, folder):
    with pytest.raises(LabError, match="May, June"):
        load_dataset(write_workbook(tmp_path / "a.xlsx", May=[HEADER, *ROWS], June=[HEADER, *ROWS]))
    write_rows(folder / "Train.tsv", ROWS, delimiter="\t")
    with pytest.raises(LabError, match="has both"):
        load_dataset(folder)


def test_a_long_read_tells_its_progress(tmp_path):
    said = []
    load_dataset(write_rows(tmp_path / "a.csv", small_rows(10_000)), said.append)
    assert said == ["Reading a.csv: 10,000 tickets"]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_long_pasted_log_does_not_hide_the_separator(tmp_path, delimiter):
    log = "\n".join(f"12:00:{n}, ERROR | failed\0; again" * (n % 2 + 1) for n in range(3000))
    file = write_rows(tmp_path / "a.csv", [(log, "billing"), *ROWS], delimiter=delimiter)
    assert [e.text for e in entries(file)] == [log, *(text for text, _ in ROWS)]


def test_a_hidden_sheet_is_not_read(tmp_path, clean):
    file = write_workbook(tmp_path / "a.xlsx", Old=[HEADER, *ROWS[:20]], New=[HEADER, *ROWS])
    book = openpyxl.load_workbook(file)
    book["Old"].sheet_state, book.active = "hidden", 1
    book.save(file)
    assert seen(file) == clean


def test_a_json_key_that_first_comes_late_is_read(tmp_path):
    lines = [{"subject": "a", "team": "b"}] * 1500 + [{"subject": "a", "body": "c", "team": "b"}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert entries(tmp_path / "a.jsonl")[-1].text == "a\nc"
