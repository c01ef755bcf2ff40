"""Made-up tickets of any size, and the way to the reference data."""

import csv
import os
import random
import string
from itertools import accumulate
from pathlib import Path

REFERENCE = Path(
    os.environ.get("TICKETLAB_REFERENCE") or Path(__file__).parents[3] / "shared" / "data"
)
TOPICS = {
    "billing": "invoice charge card price receipt discount",
    "repairs": "broken fault spare motor crack leak",
    "shipping": "parcel courier late tracking depot van",
}
_FILLER = "the my please today kettle hammock order again still thanks help café"


def small_rows(count=150, seed=0, topics=TOPICS, wrong_labels=0.15):
    """(text, team) pairs, noisy enough for a router to overfit."""
    chance, teams = random.Random(seed), list(topics)
    everything = " ".join([*topics.values(), _FILLER, _FILLER]).split()
    rows = []
    for number in range(count):
        team = teams[number % len(teams)]
        words = chance.choices(topics[team].split(), k=2) + chance.choices(everything, k=7)
        chance.shuffle(words)
        text = f"{' '.join(words[:4]).capitalize()}, {' '.join(words[4:])} {10000 + number}."
        rows.append((text, chance.choice(teams) if chance.random() < wrong_labels else team))
    return rows


def large_rows(count, columns=10_000, words=45, teams=5):
    """Words by Zipf's law, as in real text; a few in each ticket belong to its team."""
    chance = random.Random(0)
    known = ["".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(columns)]
    weights = list(accumulate(1 / rank for rank in range(1, columns + 1)))
    for _ in range(count):
        team = chance.randrange(teams)
        own = chance.choices(known[100 + team : 100 + 40 * teams : teams], k=2)
        yield (
            " ".join(chance.choices(known, cum_weights=weights, k=words - 2) + own),
            f"team {team}",
        )


def write_rows(path, rows, header=("text", "team"), encoding="utf-8", **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, **dialect)
        writer.writerows([header] if header else [])
        writer.writerows(rows)
    return path


def write_folder(folder, topics=TOPICS, count=150):
    for seed, split in enumerate(["train", "valid", "test"]):
        write_rows(folder / f"{split}.csv", small_rows(60 if seed else count, seed, topics))
    return folder
