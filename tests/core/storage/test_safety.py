"""Kills, missing locks, live labs and other people's files."""

import errno
import fcntl
import os
import shutil

import pytest

from support.runs import QUICK, finish
from support.stored import contents, lengths, stepped, train_for
from ticketlab.core.errors import LabError
from ticketlab.core.run import Run
from ticketlab.core.settings import Settings
from ticketlab.core.storage import files
from ticketlab.core.storage.run_file import RunFile
from ticketlab.core.storage.store import Store


def test_a_step_writes_as_many_bytes_late_in_a_run_as_early(dataset, store, monkeypatch):
    written = []
    for name in "stage", "write_from":
        write = getattr(files, name)
        monkeypatch.setattr(files, name, lambda *a, w=write: (written.append(len(a[-1])), w(*a))[1])
    with stepped(dataset, store, 1, Settings(hidden=4, lr=1e-12, patience=0, epochs=60)) as run:
        steps = []
        for _ in range(59):
            written.clear()
            run.step()
            steps.append(sum(written))
    assert 500 < steps[0] <= steps[-1] < 1.05 * steps[0]


def test_a_kill_between_any_two_writes_leaves_a_whole_run(dataset, store, tmp_path, monkeypatch):
    whole, kills = finish(dataset), []

    def copying_first(function):
        def call(*arguments, **options):
            if store.root.exists():
                kills.append((shown, shutil.copytree(store.root, tmp_path / f"kill-{len(kills)}")))
            return function(*arguments, **options)

        return call

    with monkeypatch.context() as patch, Run(dataset, QUICK, store) as run:
        for name in "fsync", "replace", "rename", "unlink":
            patch.setattr(os, name, copying_first(getattr(os, name)))
        for shown in range(2):  # noqa: B007 - the copies note it
            run.step()
    assert len(kills) > 15
    for shown, root in kills:
        left = Store(root)
        stored = next(left.runs(), None)
        assert shown <= (len(stored.history) if stored else 0) <= shown + 1
        state = train_for(dataset, left, 3, resumed=stored)
        assert left.find().history == state.history == whole.history.until(3)
        assert len(contents(left.find().folder)) == 5  # and nothing that the kill had left


def test_an_epoch_trained_ahead_is_not_stored(dataset, store):
    with stepped(dataset, store, 1) as run:
        before = contents(store.find().folder)
        run.train_ahead()
        assert len(store.find().history) == 1
    assert contents(store.find().folder) == before


def test_a_run_is_not_damaged_while_a_lab_replaces_its_weights(dataset, store, monkeypatch):
    read = RunFile.read
    with stepped(dataset, store, 1, QUICK.changed({"lr": 0.001})) as live:

        def read_and_be_overtaken(folder):
            found = read(folder)
            if len(live.state.history) < 5:
                live.step()
            return found

        monkeypatch.setattr(RunFile, "read", read_and_be_overtaken)
        assert store.find().history.best_epoch == 5


def test_without_locks_runs_are_saved_resumed_and_deleted(dataset, store, monkeypatch):
    def no_locks(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", no_locks)
    with stepped(dataset, store, 2) as live:
        other = train_for(dataset, store, 4, resumed=store.find())
        first = live.step()
    assert (first.save_problem, other.save_problem) == (None, None)
    assert lengths(store) == {first.run_id: 3, other.run_id: 4}
    assert not store.delete(first.run_id).exists()


@pytest.mark.parametrize("resumed", [False, True])
def test_a_run_that_is_only_replayed_is_safe_from_deleting_but_can_grow(dataset, store, resumed):
    train_for(dataset, store, 3)
    with stepped(dataset, store, 0 if resumed else 1, resumed=store.find() if resumed else None):
        with pytest.raises(LabError, match="open in another"):
            store.delete("last")
        train_for(dataset, store, 4)
        assert list(lengths(store).values()) == [4]
    assert not store.delete("last").exists()


@pytest.mark.parametrize("content", ['{"format": 1, "name": "my sweep"}', "{", "[" * 100_000])
def test_another_programs_folder_is_neither_listed_nor_deleted(store, content):
    theirs = store.root / "1234abcd"
    theirs.mkdir(parents=True)
    for name in "run.json", "vocabulary.json", ".lock", "thesis.txt":
        (theirs / name).write_text(content)
    before = contents(theirs)
    for name in "last", theirs.name, theirs:
        with pytest.raises(LabError, match="no run"):
            store.delete(name)
    assert (list(store.runs()), contents(theirs)) == ([], before)


def test_deleting_leaves_what_the_user_put_in_the_runs_folder(dataset, store):
    train_for(dataset, store, 1, QUICK.changed({"augment": "typos"}))
    run = store.find()
    run.keep_threshold(0.5)
    theirs = {"notes.md": b"mine", "weights-mine.safetensors": b"too"}
    for name, content in theirs.items():
        (run.folder / name).write_bytes(content)
    assert contents(store.delete(run.id)) == theirs
    assert list(store.runs()) == []
    assert train_for(dataset, store, 1, run.settings).run_id == f"{run.id}-2"


def test_what_a_killed_lab_had_staged_is_swept_but_not_a_waiting_labs(dataset, store):
    with Run(dataset, QUICK, store) as waiting:
        waiting.train_ahead()
        [staged] = store.root.iterdir()
        killed = shutil.copytree(staged, store.root / ".staged-killed")
        for folder in staged, killed:
            os.utime(folder, (0, 0))
        store.sweep()
        assert list(store.root.iterdir()) == [staged]
