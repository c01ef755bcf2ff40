import ast
import re
import runpy
import sys
from pathlib import Path

import pytest

from support.runs import QUICK, finish
from support.samples import TOPICS, write_folder
from ticketlab.core.errors import LabError
from ticketlab.core.exercises.script import plain_script
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.run import Run
from ticketlab.core.settings import Settings
from ticketlab.core.training.fast.threads import torch_threads


def exported(store, dataset):
    written = plain_script(store.find(), "run", lambda: dataset)
    for name, content in written.items():
        Path(name).write_text(content, encoding="utf-8")
    return written


def printed_losses(capsys):
    """(training, validation) for each epoch, and the last line."""
    with torch_threads(1):
        runpy.run_path("run.py")
    printed = capsys.readouterr().out
    found = re.findall(r"train loss (\S+)  valid loss (\S+)", printed)
    return [float(loss) for pair in found for loss in pair], printed.splitlines()[-1]


def losses_of(history):
    return [loss for record in history.records for loss in (record.train_loss, record.valid_loss)]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"dropout": 0, "weight_decay": 0.5, "patience": 0, "epochs": 4, "seed": 3},
        {"word_dropout": 0.2, "max_vocabulary": 20, "augment": "typos", "epochs": 4},
        {"train_share": 0.5, "label_noise": 0.3, "epochs": 4},
    ],
)
def test_the_script_prints_the_runs_losses(dataset, store, capsys, changes):
    history = finish(dataset, QUICK.changed(changes), store).history
    exported(store, dataset)
    losses, last_line = printed_losses(capsys)
    assert losses == pytest.approx(losses_of(history), abs=5e-4)
    assert last_line.startswith(f"kept epoch {history.best_epoch},")


def test_it_follows_a_run_past_its_stop_in_any_language(tmp_path, store, capsys):
    topics = TOPICS | {'it\'s "odd" $hidden': "請求書が届かない नमस्ते ½ ‘quoted’ =SUM(A1)"}
    dataset = load_dataset(write_folder(tmp_path / "mixed", topics))
    with Run(dataset, QUICK.changed({"patience": 1, "epochs": 9}), store) as run:
        *_, state = run.epochs(carry_on=True)
    assert state.history.carried_on
    exported(store, dataset)
    assert printed_losses(capsys)[0] == pytest.approx(losses_of(state.history), abs=5e-4)


def test_it_needs_only_torch_and_holds_no_test_ticket(dataset, store):
    finish(dataset, store=store)
    written = exported(store, dataset)
    nodes = list(ast.walk(ast.parse(written["run.py"])))
    imported = [node.names[0].name for node in nodes if isinstance(node, ast.Import)]
    imported += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {name.split(".")[0] for name in imported} - sys.stdlib_module_names == {"torch"}
    assert written["run.py"].count("\n") < 110
    assert not any(ticket.text in "".join(written.values()) for ticket in dataset.test)


def test_settings_that_it_cannot_show_are_named(dataset, store):
    finish(dataset, QUICK.changed({"inputs": "words,pairs", "weighting": "tfidf"}), store)
    with pytest.raises(LabError, match=r"cannot show --inputs words,pairs or --weighting tfidf\."):
        exported(store, dataset)


def test_on_larkfield_it_prints_the_lessons_first_losses(larkfield, expected, store, capsys):
    finish(larkfield, Settings(epochs=1), store)
    exported(store, larkfield)
    published = expected["runs"]["dropout 0.5"]["epochs"]["1"]["valid_loss"]
    assert printed_losses(capsys)[0][1] == pytest.approx(published, abs=6e-4)
