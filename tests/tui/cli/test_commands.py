import csv
import json
import math
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from safetensors.numpy import save_file

from support.runs import QUICK_FLAGS, finish, json_lines, ticketlab
from support.samples import small_rows, write_rows
from support.stored import command, objects_of
from support.terminal import TICKETLAB
from ticketlab.core.reading.load import load_dataset


@pytest.fixture
def saved(dataset, store):
    return finish(dataset, store=store)


def read_csv(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_train_prints_the_documented_lines_and_runs_show_repeats_them(folder, dataset, store):
    history = finish(dataset).history
    start, *epochs, end = lines = json_lines("train", "--data", folder, *QUICK_FLAGS)
    assert list(start) == ["event", "train", "valid", "test", "teams", "vocabulary", "parameters"]
    assert epochs == [{"event": "epoch"} | record.to_json() for record in history.records]
    assert end == {
        "event": "end",
        "reason": "patience",
        "best_epoch": history.best.epoch,
        "run": store.find().id,
    }
    assert json_lines("runs", "show", "last") == lines


def test_a_diverged_run_is_reported_and_has_no_router(folder):
    _, epoch, end = json_lines("train", "--data", folder, "--lr", "1e30")
    assert (epoch["valid_loss"], end["reason"], end["best_epoch"]) == (None, "diverged", None)
    assert "kept no router" in ticketlab("route", "last", "hello", status=2).stderr


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "needs a terminal"),
        ("--dropout 1", "--dropout must be"),
        ("--data nowhere", "no file or folder"),
        ("--hidden 8 train", "after the command"),
        ("--guide nothing.toml", "Cannot read"),
        ("train --hiden 3", "--hidden"),
        ("train --data larkfield", "data get larkfield"),
        ("train --hidden 1000000", "TICKETLAB_MEMORY_GB"),
        ("train --label-column nope", "Its columns: id, text, team, style"),
        ("resume", "no run in"),
        ("data show ~nobody-at-all/a.csv", "no file or folder"),
        ("data show /dev/stdin", "must be a file"),
        ("route nothing hello", "no run 'nothing'"),
        ("route last hi --unsure-below 80", "from 0 to 1"),
        ("compare --vary depth=2", "NAME=A,B"),
        ("compare --seeds 100 --vary seed=1,2,3,4,5,6,7,8,9,10,11", "limit is 1,000"),
        ("augment --kinds synonyms --out a.csv", "--kinds takes"),
        ("data get imagenet", "imagenet"),
    ],
)
def test_bad_input_exits_2_with_a_short_message_and_without_torch(command, cause):
    timed = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = ticketlab(*command.split(), status=2, env=timed)
    message = [line for line in done.stderr.splitlines() if not line.startswith("import time")]
    assert cause in " ".join(message)
    assert (len(message) <= 2, done.stdout) == (True, "")
    assert " torch\n" not in done.stderr


@pytest.mark.parametrize("command", ["--help", "runs list", "runs show last", "data show"])
def test_looking_never_loads_torch(saved, command):
    imports = ticketlab(*command.split(), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert " click\n" in imports
    assert " torch\n" not in imports


def test_route_takes_texts_stdin_lines_or_a_table(saved, tmp_path):
    texts = ["late parcel, depot", "", "a broken motor"]
    answers = enumerate(saved.kept.route(texts, 0.2), 1)
    routed = [{"id": str(n), **vars(answer)} for n, answer in answers]
    (tmp_path / "a.txt").write_text("\n".join(texts), encoding="utf-16")
    table = write_rows(tmp_path / "a.csv", enumerate(texts), ("n", "Body"), delimiter=";")
    route = "route", "last", "--unsure-below", 0.2
    assert json_lines(*route, input="\r\n".join(texts)) == routed
    for given in texts, ["--file", "a.txt"], ["--file", table]:
        assert objects_of(*route, *given) == routed
    assert "--file" in ticketlab(*route, input=table.read_text(), status=2).stderr


def test_route_gives_json_whatever_the_teams_are_called_and_the_weights_hold(tmp_path, store):
    rows = [(text, f'null "{team}" {{é}}\\') for text, team in small_rows()]
    kept = finish(load_dataset(write_rows(tmp_path / "a.csv", rows)), store=store).kept
    assert objects_of("route", "last", "late") == [{"id": "1", **vars(kept.route("late")[0])}]
    [file] = store.find().folder.glob("*.safetensors")
    save_file({name: array * math.inf for name, array in kept.arrays().items()}, file)
    [answer] = objects_of("route", "last", "late")
    assert (answer["probability"], answer["unsure"]) == (None, True)


def test_route_answers_a_pipe_line_by_line(saved):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([TICKETLAB, "route", "last", "--json"], **pipes) as process:
        print("late parcel depot", file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["team"] == "shipping"


def test_csv_output_keeps_formulas_as_text_and_replaces_no_file(saved):
    texts = ["=1+1", "+x", "-y", "@z", "\t=a", "plain = fine"]
    command("route", "last", "--out", "out.csv", "--", *texts)
    assert [row["text"] for row in read_csv("out.csv")] == [*(f"'{t}" for t in texts[:5]), texts[5]]
    assert "exists" in ticketlab("route", "last", "x", "--out", "out.csv", status=2).stderr
    assert len(read_csv("out.csv")) == 6


def test_no_command_passes_an_escape_sequence_on_or_fails_on_a_glyph(tmp_path):
    hostile = "[/b]\x1b[2J é"
    rows = [(f"{hostile} {text}", f"{hostile}{team}") for text, team in small_rows()]
    data = "--data", write_rows(tmp_path / f"a{hostile[4:]}.csv", rows)
    for words in (
        ["train", *data, *QUICK_FLAGS],
        ["data", "show", *data],
        ["suspects", *data],
        ["route", "last", hostile],
        ["test", "last"],
        ["runs", "list"],
        ["runs", "show", "last"],
    ):
        done = ticketlab(*words, env=os.environ | {"PYTHONIOENCODING": "ascii"})
        assert done.stdout
        assert "\x1b" not in done.stdout + done.stderr


def test_the_list_names_a_damaged_run_beside_the_others_and_delete_removes_one(saved, store):
    shutil.copytree(store.find().folder, store.root / "broken")
    (store.root / "broken" / "run.json").write_text("{")
    listing = ticketlab("--saved", store.root, "runs", "list", env={}).stdout
    assert [word in listing for word in ("damaged", saved.run_id, " kB")] == [True] * 3
    ticketlab("runs", "delete", saved.run_id)
    assert [run["run"] for run in json_lines("runs", "list")] == ["broken"]


def test_suspects_are_listed_by_score(folder, dataset):
    found = objects_of("suspects", "--data", folder, "--top", 5)
    assert [list(line) for line in found] == [["id", "text", "label", "suggested", "score"]] * 5
    assert [line["score"] for line in found] == sorted((s["score"] for s in found), reverse=True)
    assert tuple(found[0].values())[:3] in dataset.train


def test_augment_writes_copies_with_their_sources_and_holds_back_a_risky_swap():
    kinds = "--kinds", "numbers,swap", "--swap", "parcel>refund", "--swap", "kettle>tent"
    assert "Risky" in command("augment", *kinds, "--out", "a.csv").stderr
    command("augment", *kinds, "--risky", "--out", "b.csv")
    safe, everything = ({row["rule"] for row in read_csv(name)} for name in ("a.csv", "b.csv"))
    assert (safe, everything - safe) == ({"numbers", "kettle → tent"}, {"parcel → refund"})
    assert all(row["source_id"].startswith("Q-") for row in read_csv("a.csv"))


def test_the_shell_can_complete_commands_and_flags():
    def completions(*words):
        asking = {"COMP_WORDS": " ".join(words), "COMP_CWORD": str(len(words) - 1)}
        return ticketlab(env=os.environ | asking | {"_TICKETLAB_COMPLETE": "bash_complete"}).stdout

    assert completions("ticketlab", "comp") == "plain,compare\n"
    assert completions("ticketlab", "train", "--weight-") == "plain,--weight-decay\n"


def test_route_reads_a_pipe_given_as_a_file(saved):
    assert len(json_lines("route", "last", "--file", "/dev/stdin", input="late\nbroken\n")) == 2
