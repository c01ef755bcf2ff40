import errno
import json
import os
import shutil
import stat
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from support.dense import DenseRouter, dense_inputs
from support.runs import QUICK, finish
from support.samples import small_rows, write_rows
from support.stored import contents, edit_json, lengths, stepped, train_for
from ticketlab.core.analysis.scoring import score_on_test_set
from ticketlab.core.errors import LabError
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.routing import TrainedRouter, load_router
from ticketlab.core.run import Run
from ticketlab.core.storage.layout import Unreadable
from ticketlab.core.storage.store import Store
from ticketlab.core.tickets import Copy
from ticketlab.core.training.student_code import StudentCode


def test_a_resumed_run_is_exactly_the_one_that_was_never_interrupted(dataset, store):
    settings = QUICK.changed({"augment": "numbers,typos"})
    whole, first = finish(dataset, settings), train_for(dataset, store, 2, settings)
    resumed = finish(dataset, settings, store, resumed=store.find())
    assert (resumed.history, resumed.run_id) == (whole.history, first.run_id)
    assert store.find().history == whole.history
    torch.testing.assert_close(load_router().arrays(), whole.kept.arrays(), atol=0, rtol=0)


def test_a_run_carried_past_its_stop_resumes_past_it(dataset, store):
    train_for(dataset, store, len(finish(dataset).history) + 1)
    assert len(finish(dataset, QUICK, store, resumed=store.find()).history) == QUICK.epochs


def test_a_restart_stores_no_second_copy_and_never_shortens_the_first(dataset, store):
    first = train_for(dataset, store, 4).run_id
    other = train_for(dataset, store, 1, QUICK.changed({"seed": 1})).run_id
    assert train_for(dataset, store, 2).run_id == store.find().id == first
    assert lengths(store) == {first: 4, other: 1}
    train_for(dataset, store, 5)
    assert lengths(store) == {first: 5, other: 1}


def test_a_run_that_a_live_lab_holds_goes_on_under_a_new_id(dataset, store):
    with stepped(dataset, store, 2) as old:
        held = store.find()
        before = contents(held.folder)
        new = train_for(dataset, store, 4, resumed=held)
        assert contents(held.folder) == before
        with pytest.raises(LabError, match="open in another"):
            store.delete(held.id)
        old.step()
    assert lengths(store) == {held.id: 3, new.run_id: 4}


def test_two_labs_that_start_together_get_a_folder_each(dataset, store):
    with Run(dataset, QUICK, store) as one, Run(dataset, QUICK, store) as other:
        for run in one, other, one:
            run.step()
    assert lengths(store) == {one.state.run_id: 2, other.state.run_id: 1}


def test_a_replay_that_differs_goes_on_as_a_new_run(dataset, store):
    train_for(dataset, store, 3)
    file = store.find().folder / "epochs.jsonl"
    elsewhere = [json.loads(line) for line in file.read_text().splitlines()]
    elsewhere[1]["train_loss"] += 1e-9
    file.write_text("".join(f"{json.dumps(epoch)}\n" for epoch in elsewhere))
    before, state = contents(file.parent), finish(dataset, QUICK, store, resumed=store.find())
    assert state.replay_difference
    assert state.run_id != file.parent.name
    assert contents(file.parent) == before


def test_changed_tickets_are_refused_by_name_but_saving_them_again_is_no_change(
    folder, dataset, store
):
    train_for(dataset, store, 1)
    write_rows(
        folder / "valid.csv",
        [(f" {t.upper()}", team) for t, team in small_rows(60, 1)],
        encoding="utf-16",
        delimiter=";",
    )
    assert not train_for(load_dataset(folder), store, 2, resumed=store.find()).replay_difference
    write_rows(folder / "valid.csv", small_rows(59, 1))
    with pytest.raises(LabError, match=r"since: valid\.csv in"):
        Run(load_dataset(folder), QUICK, store, resumed=store.find())


def test_a_run_learns_where_its_tickets_have_moved(folder, dataset, store):
    finish(dataset, store=store)
    moved = folder.rename(folder.with_name("moved"))
    finish(load_dataset(moved), store=store)
    assert [run.origin.source.place for run in store.runs()] == [str(moved)]


@pytest.mark.parametrize("epochs_before", [0, 1])
@pytest.mark.parametrize("failing", ["fsync", "replace"])
def test_a_full_disk_is_told_harms_nothing_and_is_got_over(
    dataset, store, monkeypatch, failing, epochs_before
):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with stepped(dataset, store, epochs_before) as run:
        before = {run.id: contents(run.folder) for run in store.runs()}
        with monkeypatch.context() as patch:
            patch.setattr(os, failing, full)
            assert "No space left" in run.step().save_problem
        assert {f.name: contents(f) for f in store.root.iterdir()} == before
        state = run.step()
    assert (state.save_problem, store.find().history) == (None, state.history)
    torch.testing.assert_close(load_router().arrays(), state.kept.arrays())


def test_a_folder_removed_under_a_run_is_made_again(dataset, store):
    with stepped(dataset, store, 1) as run:
        shutil.rmtree(store.root)
        assert not run.step().save_problem
        run.train_ahead()
        shutil.rmtree(store.root)
        assert not run.step().save_problem
    assert store.find().history == run.state.history


@pytest.mark.parametrize(
    ("file", "harm", "state"),
    [
        ("run.json", lambda content: content[:50], "damaged: run.json"),
        ("run.json", lambda content: b"[]", "damaged: run.json"),
        ("run.json", lambda c: c.replace(b'"hidden": 32', b'"hidden": -1'), "damaged: run.json"),
        ("run.json", lambda c: c.replace(b'"format": 2', b'"format": 3'), "newer"),
        ("run.json", None, "run.json is missing"),
        ("vocabulary.json", lambda content: b"", "damaged: vocabulary.json"),
        ("weights-1.safetensors", lambda content: content[:-4], "damaged: weights-1"),
    ],
)
def test_a_bad_run_is_named_hides_no_other_and_is_left_alone(dataset, store, file, harm, state):
    good = train_for(dataset, store, 1, QUICK.changed({"seed": 1})).run_id
    bad = store.root / train_for(dataset, store, 1).run_id
    if harm:
        (bad / file).write_bytes(harm((bad / file).read_bytes()))
    else:
        (bad / file).unlink()
    before = contents(bad)
    again = train_for(dataset, store, 2).run_id
    assert {run.id for run in store.runs() if not isinstance(run, Unreadable)} == {good, again}
    with pytest.raises(Unreadable, match=state):
        store.find(bad.name)
    assert contents(bad) == before
    store.delete(bad.name)
    assert len(list(store.runs())) == 2


def test_only_a_run_can_be_deleted(folder, store):
    for not_a_run in folder, "..", "":
        with pytest.raises(LabError, match="no run"):
            store.delete(not_a_run)


def test_everything_stored_is_private(dataset, store):
    score_on_test_set(finish(dataset, store=store).kept, dataset, store)
    for path in store.root, *store.root.rglob("*"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_runs_live_in_saved_if_it_is_here_and_else_in_the_users_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("TICKETLAB_SAVED")
    assert Store.at().root.is_relative_to(tmp_path / "home")
    (tmp_path / "saved").mkdir()
    assert Store.at().root == tmp_path / "saved"


def test_the_weights_load_into_a_plain_pytorch_network(dataset, store):
    finish(dataset, store=store)
    run, (_, (x, y)) = store.find(), dense_inputs(dataset)
    model = DenseRouter(x.shape[1], QUICK.hidden, len(dataset.teams), 0.5).eval()
    model.load_state_dict(load_file(next(run.folder.glob("*.safetensors"))))
    loss = torch.nn.functional.cross_entropy(model(x), y).item()
    assert loss == pytest.approx(run.history.best.valid_loss, abs=1e-6)


def test_a_loaded_router_is_steady_and_needs_no_tickets(folder, dataset, store):
    finish(dataset, store=store)
    shutil.rmtree(folder)
    answers = load_router().route(["late parcel depot"] * 3 + ["zzz 1 .", ""], unsure_below=0.1)
    assert [answer.unsure for answer in answers] == [False, False, False, True, True]
    assert answers[0].team == "shipping"
    assert answers[0].probability == pytest.approx(answers[2].probability, abs=1e-6)
    assert load_router().route("late parcel depot", unsure_below=1)[0].unsure


def test_a_router_loads_though_a_live_lab_has_replaced_the_weights(dataset, store):
    with stepped(dataset, store, 1) as live:
        found = store.find()
        assert TrainedRouter.stored_in(found).epoch == 1
        assert live.step().kept.epoch == 2
        assert TrainedRouter.stored_in(found).epoch == 2


def test_a_run_removed_while_a_restart_leans_on_it_is_stored_again(dataset, store):
    train_for(dataset, store, 3)
    with stepped(dataset, store, 1) as again:
        shutil.rmtree(store.find().folder)
        again.step()
        again.step()
    assert lengths(store) == {again.state.run_id: 3}


def test_a_new_best_past_the_stop_is_stored_once_and_so_is_the_stopped_run(dataset, store):
    every = (QUICK.changed({"patience": 1, "seed": seed, "epochs": 8}) for seed in range(50))
    settings, stopped = next(
        (settings, whole.at_stop)
        for settings in every
        if (whole := train_for(dataset, None, 8, settings).history).best != whole.at_stop.best
    )
    for _ in range(3):
        train_for(dataset, store, 8, settings)
    assert sorted(lengths(store).values()) == [len(stopped), 8]
    assert load_router(finish(dataset, settings, store).run_id).epoch == stopped.best.epoch


def test_stored_epochs_serve_only_the_same_tickets_settings_and_code(dataset, store, monkeypatch):
    history = train_for(dataset, store, 3).history
    assert store.histories(dataset, QUICK.changed({"epochs": 2, "patience": 0})) == [history]
    assert not store.histories(dataset, QUICK.changed({"seed": 1}))
    assert not store.histories(replace(dataset, train=dataset.train[1:]), QUICK)
    assert not store.histories(dataset, QUICK, [Copy("1", "late", "shipping", "typos")])
    assert not store.histories(dataset, QUICK, code=StudentCode("a.py", ""))

    edit_json(store.find().folder / "run.json", lambda run: run.update(computed_by="other code"))
    train_for(dataset, store, 2)
    assert not store.histories(dataset, QUICK)
    train_for(dataset, store, 3)  # now this code has given every one of its epochs
    assert store.histories(dataset, QUICK) == [history]
