"""One way of doing one job, in this process. Prints its seconds and its peak memory as JSON."""

import csv
import json
import re
import sys
import tempfile
import time
from itertools import islice, pairwise
from pathlib import Path
from statistics import median

from ticketlab.core.reading.load import load_dataset
from ticketlab.core.settings import Settings
from ticketlab.core.storage.store import Store


def peak_megabytes(pid="self"):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def epochs(way, place, hidden, dropout, count):
    """The median epoch, with measuring. ticketlab's also saves, as it does for a user."""
    dataset = load_dataset(place)
    settings = Settings(hidden=hidden, dropout=dropout, epochs=count, patience=0)
    with tempfile.TemporaryDirectory() as saved:
        if way == "ticketlab":
            from ticketlab.core.run import Run

            steps = Run(dataset, settings, Store.at(saved)).epochs()
        else:
            from support.dense import dense_epochs, dense_inputs

            fused = way == "fused" or None
            steps = dense_epochs(*dense_inputs(dataset), len(dataset.teams), settings, fused=fused)
        print("ready", flush=True)
        sys.stdin.readline()  # contestants that run at once start together
        times = [time.perf_counter(), *(time.perf_counter() for _ in steps)]
    return median(after - before for before, after in pairwise(times))


def plain_route(run, file):
    """What `ticketlab route --file` does, in dense batches of 1,024."""
    import torch
    from safetensors.torch import load_file

    from support.dense import DenseRouter, bags

    weights = load_file(next(Path(run).glob("*.safetensors")))
    known = json.loads((Path(run) / "vocabulary.json").read_text())
    column = {token: n for n, token in enumerate(known["tokens"], 2)}
    model = DenseRouter(len(column) + 2, len(weights["layers.0.bias"]), len(known["teams"])).eval()
    model.load_state_dict(weights)
    with Path(file).open(newline="") as table, torch.no_grad():
        rows = csv.DictReader(table)
        while batch := list(islice(rows, 1024)):
            texts = [re.findall(r"[^\W\d_]+|\d+|\S", row["text"].lower()) for row in batch]
            top, teams = model(bags(texts, column)).softmax(1).max(1)
            for team, p in zip(teams.tolist(), top.tolist(), strict=True):
                print(json.dumps({"team": known["teams"][team], "probability": p}))


if __name__ == "__main__":
    if sys.argv[1] == "route":
        plain_route(*sys.argv[2:])
    else:
        seconds = epochs(*sys.argv[1:])
        print(json.dumps({"seconds": seconds, "megabytes": peak_megabytes()}))
