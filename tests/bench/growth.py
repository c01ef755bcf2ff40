"""What grows with the epochs. It uses only the documented API, so 0.1.1 can run it too."""

import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from ticketlab.core.reading.load import load_dataset
from ticketlab.core.run import Run
from ticketlab.core.settings import Settings
from ticketlab.core.storage.store import Store


def _own(file, name):
    return int(re.search(rf"{name}:\s+(\d+)", Path(f"/proc/self/{file}").read_text())[1])


def _epochs(place, saved, count):
    """For each: its seconds, the bytes that it wrote, and the megabytes held after it."""
    settings, measured = Settings(hidden=8, epochs=count, patience=0), []
    with Run(load_dataset(place), settings, Store.at(saved)) as run:
        for _ in range(count):
            began, written = time.perf_counter(), _own("io", "wchar")
            run.step()
            took, written = time.perf_counter() - began, _own("io", "wchar") - written
            measured.append((took, written, _own("status", "VmRSS") / 1024))
    return measured


def _steps(place, saved):
    epochs = _epochs(place, saved, 2000)
    early, late = epochs[10:30], epochs[-20:]
    ratios = (median(e[n] for e in late) / median(e[n] for e in early) for n in (0, 1))
    print("a step at epoch 2,000: {:.1f}× the time of one at 20, {:.1f}× the bytes".format(*ratios))


def _memory(place, saved):
    epochs = _epochs(place, saved, 400)
    print(f"100,000 validation tickets, epoch 20 to 400: {epochs[-1][2] - epochs[19][2]:+.0f} MB")


def long_runs(scratch, release):
    from support.samples import small_rows, write_rows

    small, wide = write_rows(scratch / "small.csv", small_rows(200)), scratch / "wide"
    wide.mkdir()
    write_rows(wide / "train.csv", small_rows(200))
    write_rows(wide / "valid.csv", small_rows(100_000, seed=1))
    for name, python in ("now", sys.executable), ("0.1.1", release.python):
        print(f"{name}:")
        subprocess.run(
            [python, "-P", __file__, small, wide, scratch / f"growth-{name}"], check=True
        )


if __name__ == "__main__":
    _steps(sys.argv[1], sys.argv[3])
    _memory(sys.argv[2], sys.argv[3])
