import csv
import json

import openpyxl
import pytest
from click.testing import CliRunner

from support.runs import QUICK, finish, json_lines
from support.samples import small_rows, write_rows
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.tickets import Source
from ticketlab.tui.cli.route import route

HEADER = ("Number", "Title", "Inhalt", "team")
ROWS = [(f"00{n}", "Question", *row) for n, row in enumerate(small_rows(150, wrong_labels=0))]


@pytest.fixture
def file(tmp_path, store):
    file = write_rows(tmp_path / "a.csv", ROWS, HEADER)
    finish(load_dataset(Source(str(file), ("Inhalt",))), QUICK.changed({"epochs": 3}), store)
    return file


def routed(*words):
    done = CliRunner().invoke(route, ["last", *map(str, words)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


def test_a_file_is_routed_by_the_columns_that_the_run_was_trained_on(file):
    done = routed("--file", file, "--json")
    teams = [json.loads(line)["team"] for line in done.stdout.splitlines()]
    assert sum(team == row[-1] for team, row in zip(teams, ROWS, strict=True)) > 120
    assert done.stderr == "a.csv: text from “Inhalt”.\n"


def test_each_line_of_a_pipe_gets_one_answer_with_its_id(file):
    answers = json_lines("route", "last", input="Hello, message\n\nparcel courier\n\n")
    assert [(each["id"], each["unsure"]) for each in answers[1:]] == [("2", True), ("3", False)]
    assert answers[0]["id"] == "1"


def test_both_formats_give_the_files_own_columns_back(file, tmp_path):
    routed("--file", file, "--out", "out.csv")
    routed("--file", file, "--out", "out.xlsx")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as text:
        in_csv = list(csv.reader(text))
    in_workbook = list(openpyxl.load_workbook("out.xlsx").active.values)
    for header, *rows in in_csv, in_workbook:
        assert " ".join(header) == "id text team probability unsure Number Title Inhalt input team"
        assert [tuple(row[5:]) for row in rows] == ROWS
    assert in_workbook[1][3] == pytest.approx(float(in_csv[1][3]))


def test_a_stored_threshold_counts_unless_another_is_given(file, store):
    store.find().keep_threshold(1)
    done = routed("parcel courier", "--json")
    assert json.loads(done.stdout)["unsure"]
    assert "Unsure below 1, the threshold stored" in done.stderr
    assert not json.loads(routed("parcel courier", "--json", "--unsure-below", 0).stdout)["unsure"]


def test_long_team_names_still_differ(tmp_path, store):
    rows = [(text, f"{'Catalogue > ' * 9}{team}") for text, team in small_rows(wrong_labels=0)]
    finish(load_dataset(write_rows(tmp_path / "a.csv", rows)), QUICK, store)
    lines = routed("invoice charge", "parcel courier").stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["…billing", "…shipping"]
