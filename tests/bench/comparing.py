"""Groups of runs, each from an empty store. `released` is the path of 0.1.1's `ticketlab`."""

import resource
import tempfile
import time
from statistics import median

from bench.commands import timed
from bench.contestant import peak_megabytes
from bench.training import race
from support.terminal import TICKETLAB, Terminal
from ticketlab.core.comparing.sweeps import READY


def _processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _five_runs(ticketlab, place):
    """Seconds, and processor seconds."""
    with tempfile.TemporaryDirectory() as saved:
        compare, before = (
            (ticketlab, "compare", "--data", place, "--saved", saved),
            _processor_seconds(),
        )
        seconds, _ = timed(*compare)
        more, _ = timed(*compare, "--dropout", 0, "--vary", "weight-decay=0.5,5")
        return seconds + more, _processor_seconds() - before


def five_runs(place, released, rounds=2):
    """The lesson's five runs of 40 epochs, with start-up and the baselines."""
    races = [(*_five_runs(TICKETLAB, place), *_five_runs(released, place)) for _ in range(rounds)]
    seconds, processor, old_seconds, old_processor = map(median, zip(*races, strict=True))
    print(
        f"five runs: {seconds:.1f} s and {processor:.1f} CPU s; {old_seconds / seconds:.2f}× as "
        f"fast as 0.1.1, in {processor / old_processor:.2f} of its CPU time"
    )
    began = time.perf_counter()
    for dropout in 0, 0.5, 0, 0, 0:
        race("plain", place, dropout=dropout, epochs=40)
    plain = time.perf_counter() - began
    print(f"plain PyTorch: {plain:.0f} s, {plain / seconds:.1f}× as long")


def _on_compare(lab):
    lab.expect("paused")
    lab.listen(3)  # a student reads, while the lab loads torch
    lab.type("3")
    lab.expect("Add any settings")


def _five_seeds(ticketlab, place):
    with (
        tempfile.TemporaryDirectory() as saved,
        Terminal(ticketlab, "--data", place, "--saved", saved) as lab,
    ):
        _on_compare(lab)
        began = lab.type("n")
        lab.expect("training: ")
        lab.expect(r"(?s)\A(?!.*esc cancel).*baseline +\d", timeout=900)
        return lab.heard_at - began


def five_seeds(place, released):
    """Of the three controls, in the lab, until the baselines are there too."""
    seconds, old_seconds = _five_seeds(TICKETLAB, place), _five_seeds(released, place)
    print(f"five seeds: {seconds:.1f} s, {old_seconds / seconds:.1f}× as fast as 0.1.1")


def sweeps(place="bundled", settings=tuple(READY)[:6]):
    """The sweeps of the causes and the cures, in the lab, with one seed."""
    for setting in settings:
        with (
            tempfile.TemporaryDirectory() as saved,
            Terminal(TICKETLAB, "--data", place, "--saved", saved) as lab,
        ):
            _on_compare(lab)
            lab.type("k")
            lab.expect("Sweep which setting")
            lab.type("\x1b[B" * list(READY).index(setting) + "\r")
            lab.expect("use it")
            began = lab.type("\r")
            lab.expect(r"(?s)● best.*┤.*[+●]", timeout=900)
            begun = lab.heard_at - began
            lab.expect(r"(?s)● best.*●", timeout=900)
            first = lab.heard_at - began
            lab.expect("n trains five", timeout=900)
            print(
                f"{setting}: first point {begun:.1f} s, finished {first:.1f} s, "
                f"all {lab.heard_at - began:.1f} s, {peak_megabytes(lab.process.pid):.0f} MB"
            )
