"""What earlier versions, later versions and people's editors may have left in a run's folder."""

import json
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.runs import QUICK, finish, made_up_history
from support.stored import command, contents, edit_json, lengths, train_for
from ticketlab.core.analysis.scoring import score_on_test_set
from ticketlab.core.errors import LabError
from ticketlab.core.guide.hand_in import read_hand_in
from ticketlab.core.guide.progress import Progress
from ticketlab.core.routing import load_router
from ticketlab.core.storage.origin import identity
from ticketlab.core.storage.run_file import epoch_lines, run_json
from ticketlab.core.storage.store import Store
from ticketlab.core.training.stopping import EarlyStopping
from ticketlab.core.training.student_code import StudentCode

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
def old(store):
    shutil.copytree(FIXTURES / "format-1", store.root)
    return store.find()


@pytest.fixture
def run(dataset, store):
    finish(dataset, store=store)
    return store.find()


def test_what_was_stored_in_format_1_opens_whole(dataset):
    store = Store(FIXTURES / "format-1")
    run = store.find()
    assert (len(run.history), run.history.best.epoch, run.settings.hidden) == (4, 4, 8)
    assert run.history.best.valid_loss == pytest.approx(0.835328, abs=1e-6)
    assert len(run.copies()) == 150
    assert run.has_tickets(dataset)
    assert identity(dataset, run.settings, run.copies()).startswith(run.id)
    [answer] = load_router(run.folder).route("the courier lost my parcel")
    assert (answer.team, answer.probability) == ("shipping", pytest.approx(0.50843, abs=1e-5))
    progress = Progress(store, "tickets")
    progress.load()
    assert (progress.current, progress.answers["gap"].right) == ("gap", True)


def test_what_was_stored_in_format_2_opens_whole(dataset, store):
    shutil.copytree(FIXTURES / "format-2", store.root)
    run, history = store.find("47a15360"), store.find("47a15360").history
    assert (len(history), history.best_epoch, history.stop_epoch) == (6, 4, 6)
    assert history.best.valid_loss == pytest.approx(0.899343, abs=1e-6)
    assert (run.settings.inputs, run.settings.weighting) == ("words,pairs", "tfidf")
    assert (len(run.copies()), run.has_tickets(dataset)) == (76, True)
    assert identity(dataset, run.settings, run.copies()).startswith(run.id)
    router = load_router(run.id)
    [answer] = router.route("the courier lost my parcel")
    assert (answer.team, answer.probability) == ("shipping", pytest.approx(0.42628, abs=1e-5))
    assert (router.threshold, answer.unsure) == (0.7, True)
    score = score_on_test_set(router, dataset, store)
    assert (score.wrong, score.look) == (22, 2)

    own = store.find("a9d5c3b8")
    assert (own.code.name, own.history.best_epoch) == ("my_router.py", 2)
    assert "nn.Linear(inputs, 4)" in own.code.source
    progress = Progress(store, dataset.fingerprint)
    progress.load()
    assert (progress.current, progress.answers["gap"].runs[0].kept["epoch"]) == ("gap", 4)
    assert read_hand_in(store.root / "hand-in.json").answers == progress.answers


@pytest.mark.parametrize(("patience", "stop"), [(0, None), (1, 2), (2, 5), (3, None)])
def test_format_1_gets_the_stop_that_it_had(old, store, patience, stop):
    history = made_up_history([0.5, 0.6, 0.4, 0.4, 0.7, 0.3, 0.3], patience=patience)
    (old.folder / "weights-4.safetensors").rename(old.folder / "weights-6.safetensors")

    def change(stored):
        stored["settings"] |= {"patience": patience, "epochs": 40}
        stored |= {"best_epoch": 6, "epochs": [record.to_json() for record in history.records]}

    edit_json(old.folder / "run.json", change)
    assert (store.find().history.stop_epoch, store.find().history.best_epoch) == (stop, 6)


def test_a_run_of_format_1_resumes_as_one_new_run_and_is_left_untouched(old, dataset, store):
    edit_json(old.folder / "run.json", lambda stored: stored["settings"].update(epochs=6))
    old.keep_threshold(0.7)
    before, old = contents(old.folder), store.find()
    for _ in range(2):
        state = finish(dataset, old.settings, store, resumed=old)
    assert state.replay_difference < 1e-5
    assert lengths(store) == {old.id: 4, state.run_id: 6}
    assert contents(old.folder) == before
    assert store.find(state.run_id).threshold() == 0.7


def test_the_best_and_the_stop_are_trusted_when_the_rule_has_changed(run, store, monkeypatch):
    monkeypatch.setattr(EarlyStopping, "should_stop", lambda *_: True)
    edit_json(run.folder / "epochs.jsonl", lambda epoch: epoch.update(valid_loss=0.5))
    history = store.find().history
    assert (history.best_epoch, history.stop_epoch) == (run.history.best_epoch, len(history))


def test_the_same_losses_under_another_rule_are_another_run(run, dataset, store, monkeypatch):
    monkeypatch.setattr(EarlyStopping, "should_stop", lambda *_: False)  # every epoch is the best
    state = finish(dataset, store=store)
    assert lengths(store) == {run.id: len(run.history), state.run_id: QUICK.epochs}


def test_unknown_and_missing_figures_settings_and_keys_do_no_harm(run, store):
    def change(stored):
        stored["settings"]["momentum"] = stored["sizes"]["layers"] = stored["mood"] = 0
        stored["defaults"].append("momentum")
        del stored["settings"]["seed"], stored["sizes"]["teams_not_in_valid"], stored["threads"]

    edit_json(run.folder / "run.json", change)
    edit_json(run.folder / "epochs.jsonl", lambda epoch: epoch.update(f1=epoch.pop("memorised")))
    assert store.find().history == run.history
    edit_json(run.folder / "epochs.jsonl", lambda e: (e.pop("worst_loss"), e.pop("waited")))
    assert store.find().history.best.valid_loss == run.history.best.valid_loss
    assert load_router().route("late parcel depot")[0].team == "shipping"
    command("runs", "export", "last")


@pytest.mark.parametrize("name", ["activation", "weighting"])
def test_a_run_that_used_an_unknown_setting_is_shown_but_never_used(run, dataset, store, name):
    edit_json(run.folder / "run.json", lambda stored: stored["settings"].update({name: "newer"}))
    assert f"{name} newer" in command("runs", "list").stdout
    assert f"{name} newer" in command("runs", "show", "last").stderr
    for use in load_router, lambda: finish(dataset, resumed=store.find()):
        with pytest.raises(LabError, match=f"{name} newer, which this ticketlab does not know"):
            use()
    assert finish(dataset, store=store).run_id != run.id


def test_a_students_code_is_stored_as_text_and_is_part_of_the_id(run, dataset, store):
    code = StudentCode("/home/a/my_router.py", "raise SystemExit('é')\r\n")
    history = replace(run.history, restored=replace(run.history.best, valid_loss=9.0))
    (run.folder / "run.json").write_bytes(run_json(history, replace(run.origin, code=code)))
    (run.folder / "epochs.jsonl").write_bytes(epoch_lines(history.records))
    (run.folder / "student-code.txt").write_bytes(code.source.encode())
    stored, edited = store.find(), code._replace(source="")
    assert (stored.code, stored.history) == (code, history)
    assert len({identity(dataset, QUICK, (), each) for each in (None, code, edited)}) == 3
    stored.check_code(code._replace(path="moved.py"))
    with pytest.raises(LabError, match="is not the code"):
        stored.check_code(edited)
    with pytest.raises(LabError, match="needs --code FILE"):
        load_router()


ODD_VALUES = None, True, -1, 0, 1, 1.5, 10**9, 10**400, 1e308, float("nan"), "", "\0\ud800", [], {}


@settings(max_examples=30)
@given(st.data())
def test_any_hand_edited_value_works_or_gives_a_clear_error(dataset, store, data):
    if not store.root.exists():
        train_for(dataset, store, 2, QUICK.changed({"augment": "typos", "epochs": 2}))
        store.find().keep_threshold(0.5)
    edited = Store(store.root.with_name("edited"))
    shutil.rmtree(edited.root, ignore_errors=True)
    shutil.copytree(store.root, edited.root)
    folder = edited.find().folder
    names = [*["run.json"] * 4, *sorted(file.name for file in folder.glob("*.json*"))]
    file = folder / data.draw(st.sampled_from(names))
    first, *rest = file.read_text().splitlines()
    holder = whole = [json.loads(first)]
    key = 0
    while isinstance(inner := holder[key], dict | list) and inner:
        keys = list(inner) if isinstance(inner, dict) else [0, len(inner) - 1]
        holder, key = inner, data.draw(st.sampled_from(keys))
        if not data.draw(st.integers(0, 4)):
            break
    holder[key] = data.draw(st.sampled_from(ODD_VALUES))
    file.write_text("".join(f"{line}\n" for line in [json.dumps(whole[0]), *rest]))
    for words in "runs list", "runs show last", "test last", "train --resume last":
        with suppress(LabError):
            command(*words.split(), "--saved", edited.root)
