"""Made-up tickets of any size, and the way to the reference data."""

import csv
import json
import os
import random
import string
import zipfile
from collections import Counter
from itertools import accumulate
from pathlib import Path
from xml.sax.saxutils import escape

from ticketlab.core.reading.load import load_dataset
from ticketlab.core.tickets import Source

REFERENCE = Path(
    os.environ.get("TICKETLAB_REFERENCE") or Path(__file__).parents[3] / "shared" / "data"
)
TOPICS = {
    "billing": "invoice charge card price receipt discount",
    "repairs": "broken fault spare motor crack leak",
    "shipping": "parcel courier late tracking depot van",
}
_FILLER = "the my please today kettle hammock order again still thanks help café"


def small_rows(count=150, seed=0, topics=TOPICS, wrong_labels=0.15):
    """(text, team) pairs, noisy enough for a router to overfit."""
    chance, teams = random.Random(seed), list(topics)
    everything = " ".join([*topics.values(), _FILLER, _FILLER]).split()
    rows = []
    for number in range(count):
        team = teams[number % len(teams)]
        words = chance.choices(topics[team].split(), k=2) + chance.choices(everything, k=7)
        chance.shuffle(words)
        text = f"{' '.join(words[:4]).capitalize()}, {' '.join(words[4:])} {10000 + number}."
        rows.append((text, chance.choice(teams) if chance.random() < wrong_labels else team))
    return rows


def large_rows(count, columns=10_000, words=45, teams=5):
    """Words by Zipf's law, as in real text; a few in each ticket belong to its team."""
    chance = random.Random(0)
    known = ["".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(columns)]
    weights = list(accumulate(1 / rank for rank in range(1, columns + 1)))
    for _ in range(count):
        team = chance.randrange(teams)
        own = chance.choices(known[100 + team : 100 + 40 * teams : teams], k=2)
        yield (
            " ".join(chance.choices(known, cum_weights=weights, k=words - 2) + own),
            f"team {team}",
        )


def write_rows(path, rows, header=("text", "team"), encoding="utf-8", **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, **dialect)
        writer.writerows([header] if header else [])
        writer.writerows(rows)
    return path


def write_folder(folder, topics=TOPICS, count=150):
    for seed, split in enumerate(["train", "valid", "test"]):
        write_rows(folder / f"{split}.csv", small_rows(60 if seed else count, seed, topics))
    return folder


def write_json_lines(path, rows, header=("text", "team")):
    path.write_text("".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows))
    return path


def write_json_array(path, rows, header=("text", "team")):
    objects = [dict(zip(header, row, strict=True)) for row in rows]
    path.write_text(json.dumps(objects, indent=1, ensure_ascii=False))
    return path


def write_parquet(path, rows, header=("text", "team"), metadata=None):
    from arro3 import core, io  # noqa: PLC0415 - most tests write only CSV

    path.parent.mkdir(parents=True, exist_ok=True)
    kinds = {str: core.DataType.string(), int: core.DataType.int64()}
    arrays = [core.Array(list(each), kinds[type(each[0])]) for each in zip(*rows, strict=True)]
    table = core.Table.from_arrays(arrays, names=list(header))
    io.write_parquet(table, path, compression="snappy", key_value_metadata=metadata)
    return path


def write_ods(path, rows, header=("text", "team")):
    """A cell given as (text, n) is merged over n rows, and None is one that it covers."""

    def cell(value):
        if value is None:
            return "<table:covered-table-cell/>"
        text, height = value if isinstance(value, tuple) else (value, 1)
        span = f' table:number-rows-spanned="{height}"' * (height > 1)
        lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in text.split("\n"))
        return f'<table:table-cell office:value-type="string"{span}>{lines}</table:table-cell>'

    kind, urn = "application/vnd.oasis.opendocument.spreadsheet", "urn:oasis:names:tc:opendocument"
    spaces = " ".join(f'xmlns:{n}="{urn}:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = "".join(
        f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in [header, *rows]
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", kind)
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Tickets">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def write_workbook(path, **sheets):
    import openpyxl  # noqa: PLC0415 - most tests write only CSV

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def tickets_in(place, **how):
    """The (text, team) pairs of all splits, sorted."""
    dataset = load_dataset(Source(str(place), **how))
    return sorted(ticket[1:] for ticket in dataset.train + dataset.valid + dataset.test)


def team_sizes(dataset):
    return Counter(ticket.team for ticket in dataset.train + dataset.valid + dataset.test)
