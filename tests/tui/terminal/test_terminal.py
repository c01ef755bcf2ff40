"""The installed command on a pseudo-terminal, ended in every way."""

import os
import random
import re
import signal

import pytest
import torch

from support.runs import QUICK, QUICK_FLAGS, finish
from support.terminal import TICKETLAB, Terminal
from ticketlab.core.errors import LabError
from ticketlab.core.routing import load_router
from ticketlab.tui.terminal.launch import wait_for_hang_up

LEAVES_THE_SCREEN, SHOWS_THE_CURSOR = b"\x1b[?1049l", b"\x1b[?25h"
# The 16 colours as ink and as background; 38 and 48 start all others.
COLOUR_CODES = {*range(30, 39), *range(40, 49), *range(90, 98), *range(100, 108)}


def style_codes(output):
    styles = re.findall(rb"\x1b\[([\d;]+)m", output)
    return {int(code) for style in styles for code in style.split(b";")}


def lab_on(folder, *flags, **options):
    return Terminal(TICKETLAB, "--data", folder, *QUICK_FLAGS, *flags, forked=True, **options)


def test_the_bare_command_opens_the_lab_before_torch_loads_and_is_silent_when_idle():
    with Terminal(TICKETLAB) as lab:
        lab.expect("Epoch 0/40")
        lab.type("  ")
        lab.expect("Epoch 2/40")
        lab.listen(1)
        before = lab.output
        lab.listen(1.5)
        assert lab.output == before
    with Terminal(TICKETLAB, env={"PYTHONPROFILEIMPORTTIME": "1"}) as lab:
        lab.type(" ")
        while b" torch\r\n" not in lab.output:
            assert lab.process.poll() is None
            lab.listen(0.1)
        assert 0 < lab.output.find(b"Epoch 0/40") < lab.output.find(b" torch._C")


@pytest.mark.parametrize(
    ("how", "status"), [("q", 0), ("\x03", 0), (signal.SIGTERM, 143), (signal.SIGINT, 130)]
)
def test_leaving_puts_the_terminal_back_and_keeps_what_was_shown(folder, store, how, status):
    with lab_on(folder) as lab:
        lab.type("  ")
        lab.expect("Epoch 2/20")
        lab.type(how) if isinstance(how, str) else lab.process.send_signal(how)
        assert lab.exit_status() == status
        assert lab.modes() == lab.first_modes
        assert SHOWS_THE_CURSOR in lab.output.rpartition(LEAVES_THE_SCREEN)[2]
    assert len(store.find().history) == 2


@pytest.mark.parametrize("signals", [True, False], ids=["with SIGHUP", "with no signal"])
def test_a_hang_up_ends_the_process_and_resume_finishes_the_run(folder, dataset, store, signals):
    with lab_on(folder, signals=signals) as lab:
        lab.type("  ")
        lab.expect("Epoch 2/20")
        lab.hang_up()
        assert lab.exit_status() == 128 + signal.SIGHUP
    with Terminal(TICKETLAB, "resume", forked=True) as lab:
        lab.expect("Epoch 2/20")
        lab.type(" " * 20)
        lab.expect("Stopped at")
    assert [run.history for run in store.runs()] == [finish(dataset).history]


def test_after_kill_9_at_any_moment_resuming_gives_the_uninterrupted_run(folder, dataset, store):
    # Slow enough that every epoch is a new best, and so writes weights.
    settings = QUICK.changed({"lr": 0.0002, "hidden": 256, "epochs": 30})
    whole, chance = finish(dataset, settings), random.Random(0)
    for _ in range(10):
        with lab_on(folder, *settings.flags()) as lab:
            lab.type(" " * 30)
            lab.expect("Epoch [1-9]")
            lab.listen(chance.uniform(0, 0.3))
            lab.process.kill()
            lab.exit_status()
            shown = int(re.search(r"Epoch (\d+)/", lab.text)[1])
        [stored] = store.runs()
        assert len(stored.history) >= shown
        resumed = finish(dataset, settings, store, resumed=stored)
        assert (resumed.run_id, store.find().history) == (stored.id, whole.history)
        torch.testing.assert_close(load_router().arrays(), whole.kept.arrays(), atol=0, rtol=0)
        store.delete(stored.id)


def test_a_latin_1_key_is_typed_and_a_pasted_ticket_keeps_every_line(folder):
    with lab_on(folder) as lab:
        lab.type(b"\xe9 ")
        lab.expect("Epoch 1/20")
        lab.type("t")
        lab.expect("use it")
        lab.type(b"caf\xe9 " + "größer ".encode())
        lab.expect("café größer")
        lab.type("\x1b[200~one\rtwo\r\nthree\x1b[201~")
        lab.expect("café größer one two three")


@pytest.mark.parametrize(
    "broken",
    [
        "textual._xterm_parser:XTermParser.parse_mouse_code",  # on the input thread
        "ticketlab.tui.state.playback:Playback.arrive",  # on the screen's
        "ticketlab.core.run:Run.step",  # on the worker's
    ],
)
def test_a_crash_on_any_thread_exits_with_1(folder, broken):
    owner, _, method = broken.rpartition(".")
    prepare = f"import pkgutil; pkgutil.resolve_name({owner!r}).{method} = lambda *_: 1 / 0"
    with lab_on(folder, prepare=prepare) as lab:
        lab.expect("Epoch 0/20")
        lab.type("\x1b[<0;1;1M ")
        assert lab.exit_status() == 1
        assert b"ZeroDivisionError" in lab.output
        assert lab.modes() == lab.first_modes


def test_leaving_a_run_that_could_not_be_saved_says_so_and_exits_with_1(folder, store):
    store.root.write_text("a file, where the folder should be")
    with lab_on(folder) as lab:
        lab.type(" ")
        lab.expect("Epoch 1/20")
        lab.type("q")
        assert lab.exit_status() == 1
        assert b"Nothing of this run is on the disk" in lab.output.rpartition(LEAVES_THE_SCREEN)[2]


def test_a_run_that_the_lab_only_shows_cannot_be_deleted(folder, dataset, store):
    finish(dataset, store=store)
    with Terminal(TICKETLAB, "resume", forked=True) as lab:
        lab.type("r ")
        lab.expect("Epoch 1/20")
        with pytest.raises(LabError, match="open in another"):
            store.delete("last")
    assert not store.delete("last").exists()


def test_only_pollhup_is_a_hang_up():
    master, slave = os.openpty()
    os.close(master)
    assert wait_for_hang_up(slave)
    os.close(slave)
    assert not wait_for_hang_up(slave)  # POLLNVAL, as macOS gives for a live terminal


def test_a_model_over_the_limit_ends_the_lab_with_its_cause():
    with Terminal(TICKETLAB, "--hidden", 1_000_000, forked=True) as lab:
        assert lab.exit_status() == 2
        assert b"TICKETLAB_MEMORY_GB" in lab.output.rpartition(LEAVES_THE_SCREEN)[2]


def test_ascii_is_the_default_where_glyphs_would_not_show():
    with Terminal(TICKETLAB, "--hidden", 8, env={"TERM": "linux"}, forked=True) as lab:
        lab.type("  ")
        lab.expect("Epoch 2/40")
        assert lab.output.isascii()


@pytest.mark.parametrize(
    ("locale", "ascii"),
    [
        ({"LC_ALL": "C", "LC_CTYPE": "C.UTF-8"}, True),
        ({"LC_CTYPE": "C", "LANG": "C.UTF-8"}, True),
        ({"LC_CTYPE": "C.UTF-8", "LANG": "C"}, False),
        ({"LANG": "C"}, True),
    ],
    ids=str,
)
def test_lc_all_comes_before_lc_ctype_and_that_before_lang(locale, ascii):
    with Terminal(TICKETLAB, env={"LC_ALL": "", "LC_CTYPE": ""} | locale) as lab:
        lab.expect("Epoch 0/40")
        assert lab.output.isascii() == ascii


@pytest.mark.parametrize("term", ["xterm", "xterm-256color"])
@pytest.mark.parametrize(("no_color", "coloured"), [("1", False), ("", True)])
def test_no_color_sends_no_colour_unless_it_is_empty(folder, term, no_color, coloured):
    with lab_on(folder, env={"NO_COLOR": no_color, "TERM": term, "COLORTERM": ""}) as lab:
        lab.type(" " * 20)
        lab.expect("Stopped at")
        assert bool(style_codes(lab.output) & COLOUR_CODES) == coloured


def test_sixteen_colours_dim_the_terminals_own_colour_in_place_of_its_greys(folder):
    with lab_on(folder, env={"TERM": "xterm", "COLORTERM": ""}) as lab:
        lab.type(" " * 20)
        lab.expect("Stopped at")
        lab.type("?")
        lab.expect("Help")
        codes = style_codes(lab.output)
        assert {2, 32} <= codes  # dim, and green
        assert not codes & {37, 38, 90}  # light grey, one of 256, dark grey


def test_train_shows_a_progress_bar_and_ctrl_c_says_how_to_go_on(folder, store):
    flags = "--epochs", 9000, "--patience", 0, "--batch-size", 1
    with Terminal(TICKETLAB, "train", "--data", folder, *flags, forked=True) as terminal:
        terminal.expect(r"Epoch [2-9]\d*/9000 ━")
        terminal.type("\x03")
        assert terminal.exit_status() == 130
        assert f"--resume {store.find().id}" in terminal.text
