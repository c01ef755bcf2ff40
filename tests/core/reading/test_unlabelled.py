import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.samples import write_workbook
from ticketlab.core.errors import LabError
from ticketlab.core.reading.unlabelled import arriving_lines, open_unlabelled
from ticketlab.core.tickets import Columns, Source


def entries(path, *trained_on, numbered=False):
    source = Source(str(path), columns_read=(Columns(trained_on or ("text",), "team", numbered),))
    with open_unlabelled(source) as file:
        return list(file.entries)


def texts(tmp_path, name, content, *trained_on, **options):
    (tmp_path / name).write_text(content)
    return [entry.text for entry in entries(tmp_path / name, *trained_on, **options)]


class Trickle(io.BytesIO):
    def read1(self, _size):
        return self.read(3)


def piped(stream, **how):
    return [entry[:2] for batch in arriving_lines(stream, Source(**how)) for entry in batch]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", 'Text\nslow; a|b, c\n"x,\ny"\n', ["slow; a|b, c", "x,\ny"]),
        ("a.csv", 'text\n\na\n\ntext\n""\n\n \n', ["", "a", "", "text", ""]),
        ("a.csv", 'id,text\n1,"a\nb"\n\n,\n4,c\n,\n\n', ["a\nb", "", "", "c", ""]),
        ("a.csv", "id,details\n1,a\n2,message\n", ["a", "message"]),
        ("a.csv", 'id,text\n1,a\n2,"cut o', ["a", ""]),
        ("a.jsonl", '{"text": "text"}\n\n{"text": null}\n{}\n\n', ["text", "", "", ""]),
        ("a.json", '[{"text": ""}, {"text": "a"}]', ["", "a"]),
        ("a.txt", "\na\n\nb\n\n\n", ["", "a", "", "b"]),
        ("a.txt", "March\ntext\tteam\nlate\ta\n", ["late"]),
        ("a.txt", "Nr;Subject\n1;late\n", ["late"]),
        ("a.txt", "", []),
    ],
)
def test_every_row_gives_one_ticket_to_route(tmp_path, name, content, expected):
    assert texts(tmp_path, name, content) == expected


def test_an_empty_row_in_a_workbook_is_a_row(tmp_path):
    book = write_workbook(tmp_path / "a.xlsx", A=[["Report"], [], ["text"], ["a"], [], ["b"]])
    assert [entry[:2] for entry in entries(book)] == [("1", "a"), ("2", ""), ("3", "b")]


@pytest.mark.parametrize(
    "lines",
    [
        ["Hello, message", "Hi, where is it?"],
        ["Hello,message", "Hi, where is it?"],
        ["Hello,message"],
        ["Subject, message", "Where is it?"],
        ["message", "Where is it?"],
        ["late", "New login, message, broken"],
    ],
)
def test_a_line_of_prose_is_never_a_header(tmp_path, lines):
    assert texts(tmp_path, "a.txt", "\n".join(lines)) == lines
    assert [text for _, text in piped(io.BytesIO("\n".join(lines).encode()))] == lines


def test_a_table_in_a_pipe_is_refused():
    with pytest.raises(LabError, match="is a table"):
        piped(io.BytesIO(b"id,text\n1,late\n"))


@given(st.lists(st.sampled_from(["", " ", "é b", "a,b"])), st.sampled_from(["\n", "\r\n", "\r"]))
def test_a_pipe_and_a_file_give_each_line_its_number(tmp_path, lines, end):
    content = "".join(line + end for line in lines)
    last = max((number for number, line in enumerate(lines, 1) if line.strip()), default=0)
    expected = [(str(number), line.strip()) for number, line in enumerate(lines[:last], 1)]
    assert piped(Trickle(content.encode())) == expected
    assert piped(Trickle(content.encode("utf-16")), encoding="utf-16") == expected
    (tmp_path / "a.txt").write_bytes(content.encode())
    assert [entry[:2] for entry in entries(tmp_path / "a.txt")] == expected


def test_the_columns_that_the_run_was_trained_on_win(tmp_path):
    assert texts(tmp_path, "a.csv", "title,Inhalt,text\na,b,c\n", "Inhalt") == ["b"]
    assert texts(tmp_path, "a.csv", "title,text\na,c\n", "Inhalt") == ["a\nc"]
    assert texts(tmp_path, "a.csv", "title\na\n") == ["a"]
    with pytest.raises(LabError, match=r"trained on 'Inhalt', but a\.csv has only a subject"):
        texts(tmp_path, "a.csv", "title\na\n", "Inhalt")


def test_a_run_without_a_header_routes_files_with_or_without_one(tmp_path):
    assert texts(tmp_path, "a.txt", "1\tlate\n2\tlost\n", "2", numbered=True) == ["late", "lost"]
    assert texts(tmp_path, "a.txt", "late, sadly\n", "2", numbered=True) == ["late, sadly"]
    assert texts(tmp_path, "a.csv", "text,id\nlate,1\n", "2", numbered=True) == ["late"]
