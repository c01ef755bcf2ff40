"""Whole commands, from start to exit."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from itertools import pairwise
from statistics import median

import psutil

from bench.contestant import peak_megabytes
from bench.training import race
from support.runs import json_lines
from support.samples import large_rows, write_rows
from support.solutions import solution, written
from support.terminal import TICKETLAB
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.storage.store import Store

_PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}


def timed(*command):
    """Seconds, and peak megabytes."""
    began = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([str(word) for word in command], **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def subcommands(name, place, scratch):
    data = ["--data", place]
    rows = ((ticket.text, ticket.team) for ticket in load_dataset(place).valid)
    labelled = write_rows(scratch / f"{name}-labelled.csv", rows)
    commands = {
        "--help": ["--help"],
        "data show": ["data", "show", place],
        "train, 3 epochs": ["train", *data, "--epochs", 3],
        "runs list": ["runs", "list"],
        "runs show": ["runs", "show", "last"],
        "runs export": ["runs", "export", "last", "--out", scratch],
        "route": ["route", "last", "where is my parcel"],
        "test": ["test", "last"],
        "test --on": ["test", "last", "--on", labelled],
        "runs threshold": ["runs", "threshold", "last", "--accuracy", 0.9],
        "hand-in": ["hand-in", "--out", scratch / f"{name}.json"],
        "suspects": ["suspects", *data],
        "augment": ["augment", *data, "--kinds", "typos", "--out", scratch / f"{name}-copies.csv"],
        "compare, 3 epochs": ["compare", *data, "--epochs", 3],
        "compare again": ["compare", *data, "--epochs", 3],
        "with --plot": ["compare", *data, "--epochs", 3, "--plot", scratch / f"{name}.png"],
    }
    times = (f"{what} {timed(TICKETLAB, *words)[0]:.2f}" for what, words in commands.items())
    print(f"{name}, in seconds: {', '.join(times)}")


def routing(place, scratch):
    timed(TICKETLAB, "train", "--data", place)
    tickets, run = load_dataset(place).train, Store.at().find().folder
    file = scratch / "to-route.csv"
    ours = TICKETLAB, "route", "last", "--file", file, "--json"
    plain = sys.executable, "-m", "bench.contestant", "route", run, file
    for count in 400_000, 100_000:
        write_rows(file, ([tickets[n % len(tickets)].text] for n in range(count)), header=["text"])
        print(f"route {count:,}: {timed(*ours)[1]:.0f} MB")
    races = [(timed(*ours)[0], timed(*plain)[0]) for _ in range(5)]
    print(
        f"100,000 in {median(a for a, _ in races):.1f} s; plain PyTorch "
        f"{median(b for _, b in races):.1f} s, {median(b / a for a, b in races):.1f}× as long"
    )


def own_code(sets, scratch):
    """A finished solution with the lesson's network, beside the same network in plain PyTorch."""
    file = written(solution(), scratch)
    print(f"code check: {timed(TICKETLAB, 'code', 'check', file)[0]:.1f} s")
    for name, place in sets.items():
        count = 2 if name == "large" else 7
        command = [TICKETLAB, "train", "--data", place, "--code", file, "--epochs", count, "--json"]
        process, moments, peaks = psutil.Popen(list(map(str, command)), **_PIPES), [], {}
        for line in process.stdout:
            moments += [time.perf_counter()] * ('"event": "epoch"' in line)
            with suppress(OSError, TypeError, psutil.Error):  # it may just have ended
                peaks |= {p.pid: peak_megabytes(p.pid) for p in (process, *process.children())}
        seconds = median(after - before for before, after in pairwise(moments))
        plain = race("plain", place, epochs=count)["seconds"]
        print(
            f"{name}: an epoch in {seconds:.2f} s, {plain / seconds:.2f}× as fast as plain "
            f"PyTorch, and {sum(peaks.values()):.0f} MB in {len(peaks)} processes"
        )


def suspects(place, release):
    now, then = (
        timed(each, "suspects", "--data", place) for each in (TICKETLAB, release.ticketlab)
    )
    print(
        f"suspects: {now[0]:.1f} s and {now[1]:.0f} MB, {then[0] / now[0]:.1f}× as fast as 0.1.1 "
        f"({then[1]:.0f} MB)"
    )


def tuning(sets):
    for name, place in sets.items():
        seconds, megabytes = timed(TICKETLAB, "tune", "--data", place)
        best, [score] = Store.at().find().history.best, json_lines("test", "last")
        print(
            f"{name}: validation loss {best.valid_loss:.4f}, "
            f"test accuracy {score['accuracy']:.2%}, {seconds:.0f} s, {megabytes:,.0f} MB"
        )


def scale(scratch):
    for count in 5_000, 50_000, 500_000:
        file = write_rows(scratch / "scale.csv", large_rows(count))
        reading = timed(TICKETLAB, "data", "show", file)
        training = timed(TICKETLAB, "train", "--data", file, "--epochs", 1)
        print(
            f"{count:,} tickets: data show {reading[0]:.1f} s, {reading[1]:,.0f} MB; "
            f"train for one epoch {training[0]:.1f} s, {training[1]:,.0f} MB"
        )
