"""Short ways to a run, through `core` and through the command."""

import json
import math
import os
import subprocess
from tempfile import NamedTemporaryFile

from support.forked import Forked
from support.terminal import TICKETLAB
from ticketlab.core.preparing.plan import make_plan
from ticketlab.core.run import Run
from ticketlab.core.settings import Settings
from ticketlab.core.training.history import History, Record
from ticketlab.core.training.stopping import EarlyStopping

# On the small made-up tickets, these overfit within a few epochs.
QUICK = Settings(hidden=32, lr=0.02, batch_size=16, epochs=20, patience=3)
QUICK_FLAGS = QUICK.flags()


def corpus_of(dataset, settings=QUICK):
    return make_plan(dataset, settings).corpus


def finish(dataset, settings=QUICK, store=None, **options):
    with Run(dataset, settings, store, **options) as run:
        return list(run.epochs())[-1]


def made_up_history(valid_losses, train_losses=None, wrong=10, **settings):
    history = History(Settings(**{"epochs": max(40, len(valid_losses))} | settings))
    rule = EarlyStopping(history.settings.patience)
    for epoch, valid_loss in enumerate(valid_losses, 1):
        train_loss = train_losses[epoch - 1] if train_losses else 0.2 / epoch
        stop = rule.should_stop(valid_loss)
        figures = epoch, train_loss, 0.99, valid_loss, 0.98, wrong, math.nan, 0.9, 3.0, rule.waited
        history = history.plus(Record(*figures, steps=10, weight_size=0.1, memorised=0), stop)
    return history


def _run_forked(command):
    with NamedTemporaryFile("r") as stdout, NamedTemporaryFile("r") as stderr:
        process = Forked(command, [os.devnull, stdout.name, stderr.name], os.environ)
        process.wait(600)
        process.kill()
        return subprocess.CompletedProcess(
            command, process.returncode, stdout.read(), stderr.read()
        )


def ticketlab(*words, status=0, **options):
    """A real process. With any option of `subprocess.run`, it also starts from nothing."""
    command = [TICKETLAB, *map(str, words)]
    if options:
        options |= {} if "input" in options else {"stdin": subprocess.DEVNULL}
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    else:
        done = _run_forked(command)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def json_lines(*words, **options):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    lines = ticketlab(*words, "--json", **options).stdout.splitlines()
    return [json.loads(line, parse_constant=refuse) for line in lines]
