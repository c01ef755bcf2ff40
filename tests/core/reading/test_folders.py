import pytest

from support.samples import small_rows, write_parquet, write_rows
from ticketlab.core.errors import LabError
from ticketlab.core.reading.file_rows import file_rows
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.reading.places import files_have_changed
from ticketlab.core.tickets import Source

SPLITS = [small_rows(60, seed) for seed in range(3)]


def write(path, rows):
    return (write_parquet if path.suffix == ".parquet" else write_rows)(path, rows)


@pytest.mark.parametrize(
    "layout",
    [
        "{}-00000-of-00001.parquet",
        "data/{}-00000-of-00001-9a3f.parquet",
        "{}/tickets.csv",
        "{}/0000.parquet",
        "shop_{}.csv",
    ],
)
def test_a_folder_is_read_as_data_hubs_lay_it_out(tmp_path, layout):
    for split, rows in zip(["train", "dev", "test"], SPLITS, strict=True):
        write(tmp_path / "set" / layout.format(split), rows)
    (tmp_path / "set" / "README.txt").write_text("About")
    (tmp_path / "set" / "dataset_info.json").write_text("{}")
    dataset = load_dataset(tmp_path / "set")
    splits = dataset.train, dataset.valid, dataset.test
    assert [[ticket[1:] for ticket in split] for split in splits] == SPLITS
    assert len(dataset.files) == 3


def test_shards_are_one_table_and_none_may_be_missing(tmp_path):
    write(tmp_path / "set" / "train-00000-of-00002.parquet", SPLITS[0])
    with pytest.raises(LabError, match="one of 2 files"):
        load_dataset(tmp_path / "set")
    write(tmp_path / "set" / "train-00001-of-00002.parquet", SPLITS[1])
    write(tmp_path / "set" / "valid.csv", SPLITS[2])
    dataset = load_dataset(tmp_path / "set")
    rows = enumerate(SPLITS[0] + SPLITS[1], 1)
    assert list(dataset.train) == [(str(number), *row) for number, row in rows]
    row = file_rows(dataset, {61})[61]
    assert (row.file, row.number) == ("train-00001-of-00002.parquet", 2)


@pytest.mark.parametrize("header", [("text", "id"), ("text", "team")])
@pytest.mark.parametrize("label_column", [None, "team"])
def test_a_test_file_without_labels_is_passed_over_with_a_note(folder, header, label_column):
    write_rows(folder / "test.csv", [(text, "") for text, _ in SPLITS[2]], header)
    dataset = load_dataset(Source(str(folder), label_column=label_column))
    assert (dataset.test, dataset.left_out) == ((), {})
    assert dataset.notes == ("test.csv has no labels, and was passed over.",)


def test_a_source_remembers_each_files_columns(folder):
    write_rows(folder / "valid.csv", SPLITS[1], ("Message", "Intent"))
    first = load_dataset(folder)
    rows = [(*row, "Hello", "x") for row in SPLITS[1]]
    write_rows(folder / "valid.csv", rows, ("Message", "Intent", "Subject", "Queue"))
    assert load_dataset(first.source).fingerprint == first.fingerprint
    with pytest.raises(LabError, match="not clear"):
        load_dataset(folder)


def test_an_edit_or_a_new_or_lost_file_shows_without_reading(folder):
    for change in (
        lambda: write_rows(folder / "valid.csv", SPLITS[0]),
        (folder / "test.csv").unlink,
        lambda: write_rows(folder / "test.csv", SPLITS[0]),
        (folder / "train.csv").unlink,
    ):
        dataset = load_dataset(folder)
        assert not files_have_changed(dataset)
        change()
        assert files_have_changed(dataset)
