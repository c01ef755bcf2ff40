"""Epochs: alone, and four at once."""

import json
import subprocess
import sys


def race(way, place, hidden=512, dropout=0.5, epochs=7, at_once=1):
    """The slowest contestant's figures."""
    command = [sys.executable, "-m", "bench.contestant", way, place, hidden, dropout, epochs]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen(list(map(str, command)), **pipes) for _ in range(at_once)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    results = [json.loads(process.communicate()[0]) for process in processes]
    return max(results, key=lambda result: result["seconds"])


def epochs(sets):
    print("| Tickets | Hidden | Dropout | Epoch | Memory | × plain | × fused | Plain's memory |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name, place in sets.items():
        grid = [(512, 0.5), (512, 0), (64, 0.5), (2048, 0.5)]
        for hidden, dropout in grid:
            few = 1 if name == "large" else 3
            ours = race("ticketlab", place, hidden, dropout, epochs=3 * few)
            plain, fused = (race(way, place, hidden, dropout, few) for way in ("plain", "fused"))
            print(
                f"| {name} | {hidden} | {dropout} | {ours['seconds'] * 1000:,.0f} ms "
                f"| {ours['megabytes']:,.0f} MB | {plain['seconds'] / ours['seconds']:.1f} "
                f"| {fused['seconds'] / ours['seconds']:.1f} | {plain['megabytes']:,.0f} MB |"
            )


def crowd(place):
    for way, count in ("ticketlab", 15), ("plain", 2):
        alone, crowded = (race(way, place, epochs=count, at_once=n)["seconds"] for n in (1, 4))
        print(f"{way}, four at once: {crowded * 1000:,.0f} ms, {crowded / alone:.1f}× slower")
