import pytest

from support.runs import finish
from support.samples import small_rows, write_rows
from support.stored import command, json_of
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.tickets import Source


@pytest.fixture
def saved(dataset, store):
    return finish(dataset, store=store)


def test_the_second_look_at_the_test_set_says_what_it_costs(saved):
    first, second = (command("test", "last").stdout for _ in range(2))
    assert all(words in first for words in ("95% interval", "shipping", "most confused"))
    assert ("first look" in first, "look 2" in second, "flatters" in second) == (True, True, True)


def test_the_test_file_named_with_on_gives_the_same_score_and_is_another_look(saved, folder):
    own, named = json_of("test", "last"), json_of("test", "last", "--on", folder / "test.csv")
    assert named == own | {"look": 2, "seen": 60, "trained_on": 0, "validated_on": 0}


def test_a_file_is_told_apart_into_new_trained_on_and_unknown(saved, store, tmp_path):
    rows = [*small_rows(50, seed=9), *small_rows()[:10], ("zzz", "Legal"), ("no label", "")]
    file = write_rows(tmp_path / "june.csv", [(text, team.upper()) for text, team in rows])
    store.find().keep_threshold(0.6)
    done = command("test", "last", "--on", file)
    assert "wrong of 60 tickets" in done.stdout
    assert "trained on 10 of these" in done.stdout
    assert "LEGAL (1). The threshold sends 1 of them (100.0%) to a person" in done.stdout
    assert ("fair" in done.stdout, "1 row with no label" in done.stderr) == (False, True)


def test_without_the_runs_tickets_the_overlap_is_unknown_until_they_are_named(saved, folder):
    moved = folder.rename("moved")
    test = "test", "last", "--on", moved / "train.csv"
    assert "not known" in command(*test).stdout
    assert json_of(*test)["trained_on"] is None
    assert json_of(*test, "--data", moved)["trained_on"] == 150


def test_a_file_is_read_by_the_columns_that_the_run_was_trained_on(store, tmp_path):
    def write(name, seed):
        rows = [("hello", text, team) for text, team in small_rows(seed=seed, wrong_labels=0)]
        return write_rows(tmp_path / name, rows, ("text", "was", "wer"))

    finish(load_dataset(Source(str(write("may.csv", 0)), ("was",), "wer")), store=store)
    assert json_of("test", "last", "--on", write("june.csv", 1))["accuracy"] > 0.7


def test_teams_with_long_names_that_start_alike_can_be_told_apart(store, tmp_path):
    rows = [(text, f"{'customer care / ' * 5}{team}") for text, team in small_rows()]
    finish(load_dataset(write_rows(tmp_path / "a.csv", rows)), store=store)
    printed = command("test", "last").stdout
    assert all(team in printed for team in ("billing", "repairs", "shipping"))


def test_moved_tickets_keep_the_columns_that_the_run_named(tmp_path):
    file = write_rows(tmp_path / "a.csv", small_rows(), ("was", "wer"))
    command("train", "--data", file, "--text-column", "was", "--label-column", "wer", "--epochs", 1)
    assert json_of("test", "last", "--data", file.rename("b.csv"))["tickets"] > 0
