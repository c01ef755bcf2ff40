"""A student's own code: its checks, its epochs and its memory. And a run's memory over time."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median

import psutil

from bench.training import race
from support.samples import small_rows
from support.solutions import solution, written
from support.terminal import TICKETLAB


def checks(scratch):
    stuck = "    network.train()\n", "    while True: pass\n"
    for name, code in {
        "a right solution": solution(),
        "an endless loop": solution("plain", stuck),
    }.items():
        began = time.perf_counter()
        subprocess.run([TICKETLAB, "code", "check", written(code, scratch)], capture_output=True)
        print(f"code check, {name}: {time.perf_counter() - began:.1f} s")


def own_epochs(name, place, scratch, count=3):
    """`train --code` with the lesson's network, against plain PyTorch. Memory is all processes'."""
    command = [TICKETLAB, "train", "--json", "--data", place, "--epochs", str(count)]
    times, megabytes = [], 0
    with psutil.Popen(
        [*command, "--code", written(solution(), scratch)], stdout=subprocess.PIPE
    ) as run:
        for line in run.stdout:
            if json.loads(line)["event"] != "end":
                times.append(time.perf_counter())
                with suppress(OSError, psutil.Error):
                    megabytes = max(megabytes, sum(map(_peak_megabytes, [run, *run.children()])))
    seconds = median(after - before for before, after in pairwise(times))
    plain = race("plain", place, epochs=count)
    print(
        f"Own code on {name}: {seconds:.2f} s an epoch in {megabytes:,.0f} MB; "
        f"plain PyTorch {plain['seconds']:.2f} s in {plain['megabytes']:,.0f} MB"
    )


def _peak_megabytes(process):
    from bench.contestant import peak_megabytes

    return peak_megabytes(process.pid)


def long_runs():
    """Each in a process of its own, whose memory holds nothing else."""
    for tickets, late in (100_000, 400), (600, 2000):
        program = f"from bench.code import _long_run; _long_run({tickets}, {late})"
        subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[1], check=True)


def _long_run(valid_tickets, late):
    from ticketlab.core.run import Run
    from ticketlab.core.settings import Settings
    from ticketlab.core.tickets import Dataset, Source, Ticket

    rows = enumerate(small_rows(150 + valid_tickets))
    tickets = tuple(Ticket(str(number), *row) for number, row in rows)
    dataset = Dataset(Source(), tuple(sorted({t.team for t in tickets})), tickets[:150], ())
    run = Run(replace(dataset, valid=tickets[150:]), Settings(hidden=8, epochs=late, patience=0))
    seconds, megabytes = [time.process_time()], []
    for _ in run.epochs():
        seconds.append(time.process_time())
        megabytes.append(psutil.Process().memory_info().rss / 1e6)
    steps = [1000 * (after - before) for before, after in pairwise(seconds)]
    print(
        f"{valid_tickets:,} validation tickets, from epoch 20 to {late:,}: memory grows by "
        f"{megabytes[-1] - megabytes[19]:.0f} MB, and an epoch goes from "
        f"{median(steps[10:30]):.1f} to {median(steps[-20:]):.1f} ms"
    )
