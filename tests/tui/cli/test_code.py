from pathlib import Path

from support.runs import QUICK_FLAGS, json_lines, ticketlab
from ticketlab.core.exercises.catalogue import CHECK_NAMES, starter

FILE = Path("my_router.py")


def test_new_writes_the_starter_and_never_replaces_a_file():
    ticketlab("code", "new")
    assert FILE.read_text() == starter()
    FILE.write_text("mine")
    assert "exists already" in ticketlab("code", "new", status=2).stderr
    assert FILE.read_text() == "mine"


def test_check_prints_a_line_for_each_check_and_keeps_prints_out_of_them():
    FILE.write_text(f"print('hello')\n{starter().partition('class Early')[0]}")
    lines = json_lines("code", "check", FILE, status=1)
    assert all(list(line) == ["check", "passed", "why"] for line in lines)
    passed = [True, True, False, True, False, False, False, None, None]
    assert [(line["check"], line["passed"]) for line in lines] == [
        *zip(CHECK_NAMES, passed, strict=True)
    ]


def test_a_file_that_cannot_be_read_is_refused():
    assert "There is no file" in ticketlab("code", "check", FILE, status=2).stderr
    FILE.write_bytes(b"\xff\xfe\x00")
    assert "not Python text" in ticketlab("train", "--code", FILE, status=2).stderr


def test_the_starter_overfits_and_its_run_needs_the_file_named(folder):
    FILE.write_text(f"open('ran', 'a').close()\n{starter()}")
    *_, last, end = json_lines("train", "--data", folder, "--code", FILE, *QUICK_FLAGS)
    assert last["epoch"] == 20 and last["waited"] > 3 and last["gap"] > 0.3

    Path("ran").unlink()
    for command in ["route", "last", "late"], ["test", "last"], ["train", "--resume", "last"]:
        assert "--code FILE" in ticketlab(*command, status=2).stderr
    for command in ["list"], ["show", end["run"]], ["export", "last"]:
        ticketlab("runs", *command)
    assert not Path("ran").exists()
    [answer] = json_lines("route", "last", "parcel courier late", "--code", FILE)
    assert answer["team"] == "shipping"
