import gzip
import json
import random
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.samples import (
    small_rows,
    team_sizes,
    tickets_in,
    write_json_array,
    write_json_lines,
    write_ods,
    write_parquet,
    write_rows,
    write_workbook,
)
from ticketlab.core.errors import LabError
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.reading.rows import CUT_OFF
from ticketlab.core.tickets import Source

HEADER = ("text", "team")
ROWS = [*small_rows(60), ('She said "no",\nthen left, it’s £5', "billing")]
WRITERS = {
    "a.csv": write_rows,
    "a.jsonl": write_json_lines,
    "a.json": write_json_array,
    "a.parquet": write_parquet,
    "a.ods": write_ods,
    "a.xlsx": lambda path, rows: write_workbook(path, Tickets=[HEADER, *rows]),
}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def gzipped(path):
    packed = path.with_name(f"{path.name}.gz")
    packed.write_bytes(gzip.compress(path.read_bytes(), mtime=0))
    return packed


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_tickets_also_when_packed(tmp_path, name):
    file = WRITERS[name](tmp_path / name, ROWS)
    members = {"README.txt": "Hello", f"__MACOSX/._{name}": "x", f"in/{name}": file.read_bytes()}
    for each in file, gzipped(file), zipped(tmp_path / "a.zip", members):
        assert tickets_in(each) == sorted(ROWS)


def test_a_file_is_read_as_what_it_is_whatever_its_name(tmp_path):
    book = WRITERS["a.xlsx"](tmp_path / "a.xlsx", ROWS)
    assert tickets_in(book.rename(tmp_path / "book.csv")) == sorted(ROWS)
    assert tickets_in(write_rows(tmp_path / "report.xls", ROWS, delimiter="\t")) == sorted(ROWS)


SENTENCES = {
    "cp1250": ("Proszę o zwrot pieniędzy, przesyłka nie dotarła", "Płatności"),
    "cp1251": ("Где моя посылка, она опять потерялась", "Доставка"),
    "cp1252": ("Le colis est arrivé très abîmé, déjà ouvert", "Réclamations"),
    "cp1253": ("Το δέμα μου δεν έχει φτάσει ακόμα στο σπίτι", "Αποστολή"),
    "cp1254": ("Siparişim hâlâ ulaşmadı, ödeme iki kez alındı", "Dağıtım"),
    "cp932": ("注文した荷物がまだ届いていません", "配送"),
    "cp949": ("주문한 택배가 아직 도착하지 않았습니다", "배송"),
    "gb18030": ("我的包裹到现在还没有送到，请帮我查一下", "物流"),
    "big5hkscs": ("我的包裹到現在還沒有送到，請幫我查一下", "運送"),
}


@pytest.mark.parametrize("encoding", SENTENCES)
def test_the_encodings_that_excel_saves_are_found(tmp_path, encoding):
    sentence, team = SENTENCES[encoding]
    rows = [(f"{sentence} {n}", team if n % 2 else "other") for n in range(24)]
    file = write_rows(tmp_path / "a.csv", rows, encoding=encoding)
    assert tickets_in(file) == sorted(rows)
    assert load_dataset(file).files["a.csv"].encoding == encoding


def test_utf_8_is_found_when_its_first_accent_straddles_a_block(tmp_path):
    for block in 2**16, 2**20:
        rows = [("x" * (block - len("text,team\r\n") - 1) + "é", "billing"), *ROWS]
        assert tickets_in(write_rows(tmp_path / "a.csv", rows)) == sorted(rows)


def test_a_named_encoding_wins_and_a_wrong_one_is_refused(tmp_path):
    rows = [(f"ticket {n} ¤", team) for n, (_, team) in enumerate(ROWS)]
    file = write_rows(tmp_path / "a.csv", rows, encoding="latin-1")
    assert tickets_in(file, encoding="iso-8859-15")[0][0].endswith("€")
    marked = write_rows(tmp_path / "b.csv", rows, encoding="utf-8-sig", quoting=1)
    assert tickets_in(marked, encoding="utf-8") == sorted(rows)
    for encoding, cause in [("utf-8", r"ticket 0 \\xa4"), ("hex", "no encoding"), ("x", "no enc")]:
        with pytest.raises(LabError, match=cause):
            tickets_in(file, encoding=encoding)


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.pdf", b"%PDF-1.7", "a PDF document"),
        ("a.csv", b"SQLite format 3\0" + bytes(99), "sqlite3"),
        ("a.csv.bz2", b"BZh91AY&SY\x80\x01\x02", "bzip2"),
        ("a.xls", b"<html><table><tr><td>text", "a web page"),
        ("a.docx", b"PK\x03\x04", "a Word document"),
        ("a.xml", b"<tickets/>", "an XML file"),
        ("a.parquet", b"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"),
        ("a.csv.gz", gzip.compress(b"text,team\n" * 99)[:-9], "cannot be unpacked"),
        ("a.gz", gzip.compress(gzip.compress(b"text,team\n")), "another archive"),
        ("a.json", b'[{"text": "a"}, 5]', "item 2: not a JSON object"),
        ("a.json", b'[{"text": "a"}, {"text" "b"}, {}]', "item 2 is not JSON"),
        ("a.json", b'{\n"data": [{"text": "a"}]}', "nothing around it"),
        ("a.csv", b'text,team\n"a \\"b\\", c",one\nd,two\n', "backslash-escaped"),
        ("a.csv", b"team;text\none;'a; b'\n", "single quotes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_as_what_it_is(tmp_path, name, content, kind):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(LabError, match=kind):
        load_dataset(tmp_path / name)


def test_an_archive_with_two_tables_is_not_chosen_from(tmp_path):
    with pytest.raises(LabError, match=r"may\.csv, june\.csv"):
        load_dataset(zipped(tmp_path / "a.zip", {"may.csv": "a", "june.csv": "b"}))


def test_the_size_limit_counts_what_is_unpacked_across_a_folder(tmp_path, monkeypatch):
    rows = [("word " * 2000, team) for _, team in ROWS]
    plain = write_rows(tmp_path / "a.csv", rows)
    packed = gzipped(plain), zipped(tmp_path / "a.zip", {"a.csv": plain.read_bytes()})
    monkeypatch.setattr("ticketlab.core.reading.size.MOST_BYTES", 200_000)
    for split in "train", "valid":
        write_parquet(tmp_path / "set" / f"{split}.parquet", rows[:15])
    for file in *packed, write_parquet(tmp_path / "a.parquet", rows), tmp_path / "set":
        assert file.stat().st_size < 50_000
        with pytest.raises(LabError, match="the limit is"):
            load_dataset(file)


def test_a_data_hubs_numbered_labels_get_their_names(tmp_path):
    about = {"info": {"features": {"label": {"names": ["billing", "shipping"]}, "text": {}}}}
    rows = [(f"ticket {n}", n % 3 - 1) for n in range(36)]
    metadata = {"huggingface": json.dumps(about)}
    dataset = load_dataset(write_parquet(tmp_path / "a.parquet", rows, ("text", "label"), metadata))
    assert team_sizes(dataset) == {"billing": 12, "shipping": 12}
    assert dataset.left_out == {"no label": 12}


def test_a_merged_label_cell_applies_to_all_its_rows(tmp_path):
    texts = [f"café ticket {n}" for n in range(24)]
    book = openpyxl.Workbook()
    for number, text in enumerate(["text", *texts, "below the merge"], 3):
        book.active.cell(number, 2, text)
    book.active["C3"], book.active["C4"], book.active["C16"] = "team", "billing", 2
    book.active.merge_cells("C4:C15")
    book.active.merge_cells("C16:C27")
    book.save(tmp_path / "a.xlsx")
    labels = [("billing", 12), *[None] * 11, ("2", 12), *[None] * 11]
    ods = write_ods(tmp_path / "a.ods", zip(texts, labels, strict=True))
    for file in tmp_path / "a.xlsx", ods, Path(__file__).with_name("merged.xls"):
        assert tickets_in(file) == sorted(zip(texts, ["billing"] * 12 + ["2"] * 12, strict=True))


def test_a_huge_duration_or_a_stray_cell_on_a_hidden_sheet_does_no_harm(tmp_path):
    file = write_workbook(tmp_path / "a.xlsx", Tickets=[HEADER, *ROWS], Old=[["x"]])
    book = openpyxl.load_workbook(file)
    book["Old"]["XFD1048576"], book["Old"].sheet_state = "oops", "hidden"
    for row, days in (3, 1e12), (4, 2e9), (30, -1e18):
        book["Tickets"].cell(row, 3, days).number_format = "[h]:mm:ss"
    book.save(file)
    assert tickets_in(file) == sorted(ROWS)


def test_the_cell_limit_holds_however_the_xml_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr("ticketlab.core.reading.workbooks.MOST_CELLS", 1000)
    file = write_workbook(tmp_path / "a.xlsx", Tickets=[HEADER, *ROWS])
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = parts["xl/worksheets/sheet1.xml"]
    for cell in b'<c t="n" r="Z99"><v>1</v></c>', b'<x:c xmlns:x="y" r="Z99"><x:v>1</x:v></x:c>':
        stray = sheet.replace(b"</sheetData>", b'<row r="99">%s</row></sheetData>' % cell)
        with pytest.raises(LabError, match="row 99 and column 26"):
            load_dataset(zipped(file, parts | {"xl/worksheets/sheet1.xml": stray}))


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(tmp_path, name):
    file, chance, refused = WRITERS[name](tmp_path / name, ROWS), random.Random(0), 0
    whole = file.read_bytes()
    for _ in range(15):
        at = chance.randrange(len(whole))
        file.write_bytes(whole[:at] + chance.randbytes(9) + whole[at + 9 :] * chance.randrange(2))
        try:
            assert len(tickets_in(file)) <= len(ROWS)
        except LabError:
            refused += 1
    assert refused or name == "a.csv"


@given(st.sampled_from(["a.csv", "a.jsonl", "a.json"]), st.data())
def test_a_file_that_ends_inside_its_last_row_loses_only_that_row(tmp_path, name, data):
    whole = WRITERS[name](tmp_path / name, ROWS).read_bytes()
    first, last = whole.index(b"She said"), whole.rindex(b"billing") + len("billin")
    (tmp_path / name).write_bytes(whole[: data.draw(st.integers(first, last))])
    assert tickets_in(tmp_path / name) == sorted(ROWS[:-1])
    assert load_dataset(Source(str(tmp_path / name))).left_out == {CUT_OFF: 1}


def test_an_array_longer_than_one_block_is_read_whole(tmp_path):
    rows = [*small_rows(1500), ("long " * 30_000 + "end", "billing"), *ROWS]
    assert tickets_in(write_json_array(tmp_path / "a.json", rows)) == sorted(rows)
