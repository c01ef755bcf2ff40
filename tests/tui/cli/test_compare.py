import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import partial

import psutil
import pytest

from support.runs import QUICK, QUICK_FLAGS, json_lines, ticketlab
from support.terminal import TICKETLAB
from ticketlab.core.comparing import executors
from ticketlab.core.comparison import Comparison
from ticketlab.core.errors import LabError
from ticketlab.core.variants import Variant

GRID = ["--vary", "dropout=0,0.5", "--vary", "hidden=8,32", "--seeds", "2"]


def results(lines):
    runs = [line for line in lines if line["event"] == "run"]
    return sorted(runs, key=lambda run: str(run["settings"]))


def start(*words, **options):
    command = [TICKETLAB, "compare", *map(str, words), "--json"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def test_a_repeated_comparison_trains_nothing(folder):
    words = "compare", "--data", folder, *QUICK_FLAGS
    first = ticketlab(*words).stdout
    assert [
        part in first for part in ("weight decay 0.05", "TF-IDF baseline", "●", "against no")
    ] == [True] * 4
    again = ticketlab(*words, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert again.stdout == first
    assert " torch\n" not in again.stderr
    assert " sklearn\n" not in again.stderr


def test_processes_agree_with_one_and_open_no_port(folder):
    words = "--data", folder, *QUICK_FLAGS, *GRID
    serial = json_lines("compare", *words, "--saved", "elsewhere")
    with start(*words, "--jobs", 2) as process:
        first = process.stdout.readline()
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children()]
        assert len(family) >= 3
        assert not [port for member in family for port in member.net_connections()]
        lines = [json.loads(line) for line in [first, *process.stdout]]
    assert len(results(serial)) == 8
    assert results(lines) == results(serial)
    assert [line["event"] for line in lines[8:]] == ["baseline", "other_baseline", *["summary"] * 4]


def test_a_failed_run_is_reported_beside_the_rest(folder):
    lines = json_lines(
        "compare", "--data", folder, "--epochs", 2, "--vary", "hidden=99999999,8", status=1
    )
    assert [line["event"] for line in lines[:3]] == ["failed", "run", "baseline"]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_comparison_leaves_no_process_and_keeps_its_runs(folder, store, jobs, how):
    # The first run diverges, and so it ends at once.
    grid = "--vary", "lr=1e36,0.001,0.002", "--epochs", 9000, "--jobs", jobs
    with start("--data", folder, *grid, start_new_session=True) as process:
        process.stdout.readline()
        children = psutil.Process(process.pid).children()
        process.send_signal(how)
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    _, alive = psutil.wait_procs(children, timeout=3)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert len(list(store.root.rglob("*.json"))) == 1


def test_one_numeric_setting_gives_a_sweep_and_its_picture(folder, tmp_path):
    words = "compare", "--data", folder, *QUICK_FLAGS, "--vary", "train-share=1,0.2", "--until-stop"
    assert ".png, .svg or .pdf" in ticketlab(*words, "--plot", "a.gif", status=2).stderr
    assert "Loss at the kept epoch" in ticketlab(*words, "--plot", "a.svg").stdout
    assert "by train share" in (tmp_path / "a.svg").read_text()
    *lines, sweep = json_lines(*words)
    runs = results(lines)
    assert [run["last"]["epoch"] for run in runs] == [r["stop_epoch"] or 20 for r in runs]
    assert sweep["best"] == [min(runs, key=lambda r: r["valid_loss"])["settings"]["train_share"]]


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two workers."""

    def dask(*words):
        command = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
        process = subprocess.Popen([*command, "--scheduler-file", file], stderr=subprocess.DEVNULL)
        running.callback(process.wait)
        running.callback(process.kill)
        return process

    file, web = tmp_path / "scheduler.json", ("--dashboard-address", "127.0.0.1:0")
    with ExitStack() as running:
        dask("scheduler", "--port", "0", *web)
        workers = [dask("worker", "--nthreads", "1", "--no-nanny", *web) for _ in range(2)]
        for _ in range(600):
            if file.exists() and file.read_text().rstrip().endswith("}"):
                break
            time.sleep(0.1)
        yield json.loads(file.read_text())["address"], workers


def test_a_dask_cluster_agrees_even_if_a_worker_is_killed_midway(folder, tmp_path, cluster):
    (address, workers), words = cluster, ["--data", folder, *QUICK_FLAGS, *GRID, "--epochs", 60]
    serial = json_lines("compare", *words, "--saved", "elsewhere")
    with start(*words, "--scheduler", address) as process:
        first = process.stdout.readline()
        folder.rename(tmp_path / "gone")  # no worker may need the files
        workers[0].kill()
        lines = [json.loads(line) for line in [first, *process.stdout]]
    assert process.returncode == 0
    assert results(lines) == results(serial)


def test_a_cluster_with_other_code_or_without_its_workers_is_an_error(
    dataset, store, cluster, monkeypatch
):
    (address, workers), run = cluster, Variant(QUICK).changed(epochs=10_000)
    train = partial(Comparison(dataset, store).train, [run], partial(executors.cluster, address))
    with monkeypatch.context() as patch:
        patch.setattr(executors, "computed_by", os.getpid)  # which differs on every worker
        with pytest.raises(LabError, match=r"(?s)another version.*tcp://127"):
            next(train())

    @contextmanager
    def losing_its_workers(dataset):
        with executors.cluster(address, dataset) as pool:
            for worker in workers:
                worker.kill()
            yield pool

    monkeypatch.setattr(executors, "_SECONDS_WITHOUT_WORKERS", 0.5)
    with pytest.raises(LabError, match="lost its last worker"):
        next(Comparison(dataset, store).train([run], losing_its_workers))
