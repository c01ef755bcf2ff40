"""The lab, through a pseudo-terminal."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median, quantiles

from bench.contestant import peak_megabytes
from bench.training import race
from support.terminal import TICKETLAB, Terminal


def milliseconds(terminal, keys, pattern):
    sent_at = terminal.type(keys)
    terminal.expect(pattern, timeout=600)
    return (terminal.heard_at - sent_at) * 1000


def _cpu_seconds(pid):
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def start_up():
    frames, imports, quits = [], [], []
    for wait in 0, 0.3, 0.7, 1.2, 3:
        with Terminal(TICKETLAB) as lab:
            lab.expect("Epoch 0/40")
            frames.append(lab.heard_at - lab.started_at)
            lab.type("p++++")
            lab.listen(wait)
            sent_at = lab.type("q")
            lab.exit_status()
            quits.append(lab.ended_at - sent_at)
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import os, torch; os._exit(0)"], check=True)
        imports.append(time.perf_counter() - began)
    with Terminal(TICKETLAB, signals=False) as lab:
        lab.type("p++++")
        lab.expect("Epoch 2/")
        began = time.perf_counter()
        lab.hang_up()
        lab.exit_status()
        print(f"a hang-up with no signal, to exit: {(lab.ended_at - began) * 1000:.0f} ms")
    share = median(frames) / median(imports)
    print(f"first frame: {median(frames) * 1000:.0f} ms, {share:.2f} of `import torch`")
    print(f"q, at five moments of start-up and training: at most {max(quits) * 1000:.0f} ms")


def stepping(place):
    plain = race("plain", place, epochs=3)["seconds"] * 1000
    with Terminal(TICKETLAB, "--data", place, "--epochs", 400) as lab:
        lab.expect("paused")
        times, sizes = [], []
        for epoch in range(1, 12):
            lab.listen(0.8)
            before = len(lab.output)
            times.append(milliseconds(lab, " ", f"Epoch {epoch}/"))
            lab.listen(0.2)
            sizes.append(len(lab.output) - before)
        print(
            f"space to painted epoch: {median(times):.0f} ms, 1/{plain / median(times):.0f} plain"
        )
        print(f"bytes per step: median {median(sizes):,.0f}, most {max(sizes):,}")

        lab.listen(1)
        before, cpu = len(lab.output), _cpu_seconds(lab.process.pid)
        lab.listen(10)
        busy = (_cpu_seconds(lab.process.pid) - cpu) / 10
        print(f"idle: {len(lab.output) - before} bytes, {busy:.1%} CPU")

        lab.type("rs" + "\x1b[6~" * 3 + "\x1b[B" * 2)
        lab.expect("▸ patience")
        lab.type("0\r")
        lab.expect("Patience off")
        lab.type("p++++")
        lab.expect("Epoch 3/")
        times = []
        for mode in ["TRAIN mode", "EVAL mode"] * 30:
            times.append(milliseconds(lab, "m", mode))
            lab.listen(0.07)
        print(f"a key at full speed: {quantiles(times, n=20)[-1]:.0f} ms at the 95th percentile")
        print(f"peak memory: {peak_megabytes(lab.process.pid):.0f} MB")


def tabs(name, place):
    moves = [
        ("Dropout", "2", "Hidden layer"),
        ("new pass", "m", "TRAIN mode"),
        ("Compare", "3", "Add any settings"),
        ("Tickets", "4", "Validation tickets"),
        ("filter", "w", "wrong only"),
        ("confusion", "v", "Mistakes"),
        ("suspects", "vvv", "likeliest"),
        ("Augment", "5", "numbers"),
        ("Guide", "6", "Task 1/"),
        ("Code", "7", "Your own code"),
        ("data", "d", "Vocabulary"),
    ]
    with Terminal(TICKETLAB, "--data", place) as lab:
        lab.type("  ")
        lab.expect("Epoch 2/", timeout=600)
        timed = []
        for what, keys, pattern in moves:
            lab.listen(3 if not timed else 0.3)
            timed.append(f"{what} {milliseconds(lab, keys, pattern):,.0f}")
        print(f"{name}, in ms: {', '.join(timed)}; {peak_megabytes(lab.process.pid):.0f} MB")
