"""Every screen: as a student meets it, and with the worst that can be put on it."""

import random
import unicodedata

import pytest

from support.pilot import open_lab
from support.runs import QUICK
from support.samples import small_rows, write_rows
from ticketlab.tui.state.lab import Request

HOSTILE = "[/b] [link=x \x1b[2J\x1b]0;title\x07 \x9b :smile: `k` {0} \u202e 宽字符"
TOUR = [
    ("Train", ["1"], "Patience"),
    ("Dropout", ["2", "m"], "TRAIN mode"),
    ("Compare", ["3", "g"], r"[╌-] [\w-]+ baseline \d\.\d{4}"),
    ("Verdict", ["v"], "Verdict"),
    ("Decay", ["v", "down"], "Weight size"),
    ("Accuracies", ["v"], "Validation accuracy"),
    ("By loss", ["4"], "-ln p"),
    ("Best and now", ["v"], "Mistakes"),
    ("Unsure", ["v"], "Unsure below"),
    ("Memorising", ["v"], "no planted|by heart"),
    ("Suspects", ["v"], "likeliest"),
    ("Augment", ["5"], "Rule 1 of"),
    ("Swap", ["["], "Teams of the"),
    ("Guide", ["6"], "Task 1/"),
    ("Code", ["7"], "Your own code"),
    ("Settings", ["s"], "Presets"),
    ("Help", ["escape", "question_mark"], "Help: "),
    ("Data", ["escape", "d"], "Vocabulary"),
    ("Runs", ["escape", "o"], "Saved runs .* state"),
]


async def tour(student):
    for name, keys, pattern in TOUR:
        await student.press(*keys)
        await student.see(pattern)
        await student.settle()
        yield name, student.screen


@pytest.mark.parametrize("size", [(80, 24), (140, 40)], ids=["80x24", "140x40"])
async def test_each_screen_looks_as_it_should(folder, snapshot, size):
    (folder / "split_manifest.json").write_text('{"noisy_train_ids": [1, 2, 3]}')
    async with open_lab(folder, size=size) as student:
        await student.see("paused")
        await student.see("team from")
        await student.settle()
        assert student.screen == snapshot(name="Start")
        await student.train_to_the_stop()
        async for name, screen in tour(student):
            if name not in ("Data", "Runs"):  # these show a path and the time
                assert screen == snapshot(name=name)


@pytest.mark.parametrize("teams", [2, 150])
async def test_users_text_stays_text_with_few_teams_or_many(tmp_path, teams):
    rows = [
        (
            f"{HOSTILE} {text} w{n % teams}",
            f"{HOSTILE} a very long name of a team {n % teams}",
            HOSTILE,
        )
        for n, (text, _) in enumerate(small_rows(max(100, 12 * teams)))
    ]
    file = write_rows(tmp_path / "[red]\x1b[1m.csv", rows, ("text", "team", "id"))
    async with open_lab(file, QUICK.changed({"epochs": 2, "batch_size": 64})) as student:
        await student.press("space", "space")
        await student.see(r"Epoch 2/2 .*“\[/b\] \[link=x")
        async for name, screen in tour(student):
            controls = {c for c in screen if unicodedata.category(c) in ("Cc", "Cf")}
            assert controls == {"\n"}, name


@pytest.mark.parametrize("lr", [1e30, 1e12])
async def test_a_diverging_run_says_so_on_every_screen_without_harm(folder, lr):
    async with open_lab(folder, QUICK.changed({"lr": lr, "patience": 0, "epochs": 4})) as student:
        await student.press("space")
        await student.see(
            "Diverged at epoch 1, with no epoch to keep" if lr > 1e20 else "Diverging"
        )
        await student.press(*"p+++lvvvvm2ea3gvvvv4vvvv5")
        await student.see("Rule 1 of")
        await student.press("3")
        await student.see(r"[╌-] [\w-]+ baseline \d\.\d{4}")
        assert "nan" not in student.screen


async def test_ascii_mode_draws_nothing_else(tmp_path):
    rows = [(text.replace("é", "e"), team) for text, team in small_rows()]
    async with open_lab(write_rows(tmp_path / "a.csv", rows), ascii=True) as student:
        await student.train_to_the_stop()
        async for name, screen in tour(student):
            assert screen.isascii(), name


@pytest.mark.parametrize("seed", range(3))
async def test_any_keys_at_any_window_size_are_harmless(folder, seed):
    chance = random.Random(seed)
    keys = [*"123456123456pcbmavvvlrgwnuhxeykz[]+-", "enter", "escape", "up", "down", "left", "end"]
    keys += ["space"] * 6 + ["escape"] * 4 + ["s", "t", "o", "d", "f", "pagedown", "Y", "T"]
    async with open_lab(folder, QUICK.changed({"epochs": 6})) as student:
        for _ in range(12):
            size = chance.choice(
                [(1, 1), (50, 14), (57, 17), (79, 23), (80, 24), (250, 70), (300, 3)]
            )
            await student.pilot.resize_terminal(*size)
            await student.press(*chance.choices(keys, k=15))
        await student.press("escape", "escape", "1")
        await student.pilot.resize_terminal(40, 10)
        await student.see("needs 50×14")
        await student.pilot.resize_terminal(60, 16)
        student.lab.open(Request(student.lab.request.source, QUICK, epochs=1))
        await student.see("Epoch 1/20 .* Patience 0/3")
