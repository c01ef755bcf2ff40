import errno
import os
from pathlib import Path

from support.runs import QUICK_FLAGS, finish
from support.samples import small_rows, write_rows
from support.stored import command, train_for
from ticketlab.core.storage.writer import Writer


def disk_fills_after(epochs, monkeypatch):
    stage = Writer.stage

    def stage_if_there_is_room(self, history, weights):
        if len(history) > epochs:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        stage(self, history, weights)

    monkeypatch.setattr(Writer, "stage", stage_if_there_is_room)


def test_on_a_full_disk_the_last_line_says_how_far_the_run_is_saved(folder, store, monkeypatch):
    disk_fills_after(1, monkeypatch)
    done = command("train", "--data", folder, *QUICK_FLAGS, status=1)
    last = done.output.splitlines()[-1]
    assert last.startswith("Not saved: No space left")
    assert f"run {store.find().id} ends at epoch 1, with the router of epoch 1" in last
    assert "Saved as" not in done.output


def test_a_run_that_is_not_saved_at_all_warns_of_the_older_one(folder, dataset, store, monkeypatch):
    older = finish(dataset, store=store).run_id
    disk_fills_after(0, monkeypatch)
    done = command("train", "--data", folder, "--epochs", 1, "--json", status=1)
    assert done.output.endswith(f"on the disk. `last` is another run, {older}.\n")
    assert '"run": null' in done.stdout


def every_report(*flags):
    trained = command("train", "--epochs", 1, *flags).output
    page = next(n for n in command("runs", "export", "last").stdout.split() if n.endswith(".md"))
    later = "runs show last", "runs show last --json", "test last", "test last --json"
    return [trained, Path(page).read_text(), *(command(*words.split()).output for words in later)]


def test_every_report_says_that_a_set_is_tiny_and_lacks_teams(tmp_path):
    write_rows(tmp_path / "shop" / "train.csv", small_rows())
    for split in "valid", "test":
        write_rows(tmp_path / "shop" / f"{split}.csv", small_rows(1, seed=1))
    for report in every_report("--data", "shop"):
        assert " ticket, and 2 teams have none: too few to judge by." in report


def test_every_report_says_what_was_taken_from_the_training_tickets(folder):
    flags = "--train-share", 0.5, "--label-noise", 0.07, "--word-dropout", 0.25
    for report in every_report("--data", folder, *flags):
        assert all(
            words in report for words in ("only 50%", "7% of the labels", "25% of the words")
        )


def test_a_plain_run_on_a_sound_set_has_no_caution_and_names_its_columns(folder):
    reports = every_report("--data", folder)
    assert not any(words in "".join(reports) for words in ("Trained with", "too few", "have no"))
    assert "text from “text”, team from “team”" in reports[0]


def test_train_prints_a_table_and_can_save_nothing(folder, dataset, store):
    history = finish(dataset).history
    printed = command("train", "--data", folder, *QUICK_FLAGS, "--no-save").stdout
    assert f"{history.last.valid_loss:.4f}" in printed
    assert f"Stopped at epoch {len(history)}, kept epoch {history.best.epoch}" in printed
    assert not store.root.exists()


def test_a_resumed_train_prints_every_epoch_from_the_first(folder, dataset, store, monkeypatch):
    train_for(dataset, store, 1)
    monkeypatch.chdir("/")
    resumed = command("train", "--resume", "last", "--json").stdout
    assert resumed == command("train", "--data", folder, *QUICK_FLAGS, "--json").stdout
