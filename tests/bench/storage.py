"""Saving: a late step beside an early one, and reading many runs."""

import time
from statistics import median

import psutil

from support.samples import write_folder


def late_steps(scratch, early=20, late=2000, around=15):
    """Two runs take turns, so that the machine's drift meets both."""
    from ticketlab.core.reading.load import load_dataset
    from ticketlab.core.run import Run
    from ticketlab.core.settings import Settings
    from ticketlab.core.storage.store import Store

    dataset = load_dataset(write_folder(scratch / "tiny"))  # so that saving is most of a step
    settings = Settings(hidden=8, lr=0.05, batch_size=150, epochs=10_000, patience=0)
    runs = {n: Run(dataset, settings, Store(scratch / f"steps-{n}")) for n in (early, late)}
    for epoch, run in runs.items():
        for _ in range(epoch - 1):
            run.step()
    costs = {epoch: [] for epoch in runs}
    for _ in range(around):
        for epoch, run in runs.items():
            written, started = psutil.Process().io_counters().write_chars, time.perf_counter()
            run.step()
            seconds = time.perf_counter() - started
            costs[epoch].append((seconds, psutil.Process().io_counters().write_chars - written))
    print("| A step at epoch | Time | Bytes written |\n|--:|--:|--:|")
    for epoch, each in costs.items():
        seconds, written = map(median, zip(*each, strict=True))
        print(f"| {epoch:,} | {seconds * 1000:.1f} ms | {written:,} |")


def many_runs(scratch, runs=200):
    import shutil

    from support.runs import QUICK, finish
    from ticketlab.core.reading.load import load_dataset
    from ticketlab.core.storage.store import Store

    dataset, store = load_dataset(write_folder(scratch / "tiny")), Store(scratch / "many")
    finish(dataset, QUICK.changed({"epochs": 40, "patience": 0}), store)
    first = store.find().folder
    for number in range(2, runs + 1):
        shutil.copytree(first, f"{first}-{number}")
    for name, job in ("list", lambda: list(store.runs())), ("find the last", store.find):
        started = time.perf_counter()
        job()
        print(f"{name}, {runs} runs of 40 epochs: {(time.perf_counter() - started) * 1000:.0f} ms")
