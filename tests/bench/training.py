"""Epochs: alone, and four at once."""

import json
import subprocess
import sys
from statistics import median


def race(way, place, hidden=512, dropout=0.5, epochs=7, at_once=1, release=None):
    """The slowest contestant's figures."""
    python = release.python if release else sys.executable
    command = [python, "-m", "bench.contestant", way, place, hidden, dropout, epochs]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    pipes["env"] = release.environment if release else None
    processes = [subprocess.Popen(list(map(str, command)), **pipes) for _ in range(at_once)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    results = [json.loads(process.communicate()[0]) for process in processes]
    return max(results, key=lambda result: result["seconds"])


def epochs(sets):
    print("| Tickets | Epoch | Memory | × plain | × fused | Plain's memory |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, place in sets.items():
        rounds, ours, dense = (1, 5, 1) if name == "large" else (3, 11, 3)
        ways = {"ticketlab": ours, "plain": dense, "fused": dense}
        races = [[race(way, place, epochs=n) for way, n in ways.items()] for _ in range(rounds)]
        seconds = median(each[0]["seconds"] for each in races)
        plain, fused = (median(r[n]["seconds"] / r[0]["seconds"] for r in races) for n in (1, 2))
        print(
            f"| {name} | {seconds * 1000:,.0f} ms | {races[0][0]['megabytes']:,.0f} MB "
            f"| {plain:.1f} | {fused:.1f} | {races[0][1]['megabytes']:,.0f} MB |"
        )


def against_the_release(sets, release):
    """They take turns, so that the machine's drift hits both alike."""
    for name, place in sets.items():
        rounds, count = (3, 5) if name == "large" else (5, 15)
        races = [
            [race("ticketlab", place, epochs=count, release=which) for which in (None, release)]
            for _ in range(rounds)
        ]
        ratio = median(now["seconds"] / then["seconds"] for now, then in races)
        now, then = (median(each[n]["megabytes"] for each in races) for n in (0, 1))
        print(f"{name}: an epoch takes {ratio:.2f} of 0.1.1's, in {now:.0f} MB against {then:.0f}")


def crowd(place):
    for way, count in ("ticketlab", 15), ("plain", 2):
        alone, crowded = (race(way, place, epochs=count, at_once=n)["seconds"] for n in (1, 4))
        print(f"{way}, four at once: {crowded * 1000:,.0f} ms, {crowded / alone:.1f}× slower")
