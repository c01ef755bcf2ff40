"""The installed command on a pseudo-terminal, ended in every way."""

import random
import re
import signal

import pytest
import torch

from support.runs import QUICK, QUICK_FLAGS, finish
from support.terminal import TICKETLAB, Terminal
from ticketlab.core.routing import load_router

LEAVES_THE_SCREEN, SHOWS_THE_CURSOR = b"\x1b[?1049l", b"\x1b[?25h"


def lab_on(folder, *flags, **options):
    return Terminal(TICKETLAB, "--data", folder, *QUICK_FLAGS, *flags, **options)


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
    with Terminal(TICKETLAB, "resume") as lab:
        lab.expect("Epoch 2/20")
        lab.type(" " * 20)
        lab.expect("Stopped at")
    assert [run.history for run in store.runs()] == [finish(dataset).history]


@pytest.mark.parametrize("seed", range(10))
def test_after_kill_9_at_any_moment_resuming_gives_the_uninterrupted_run(
    folder, dataset, store, seed
):
    # Slow enough that every epoch is a new best, and so writes weights.
    settings = QUICK.changed({"lr": 0.0002, "hidden": 256, "epochs": 60})
    with lab_on(folder, "--lr", 0.0002, "--hidden", 256, "--epochs", 60) as lab:
        lab.type(" " * 60)
        lab.expect("Epoch [1-9]")
        lab.listen(random.Random(seed).uniform(0, 0.3))
        lab.process.kill()
        lab.exit_status()
        shown = int(re.search(r"Epoch (\d+)/", lab.text)[1])
    [stored] = store.runs()
    assert len(stored.history) >= shown
    whole, resumed = finish(dataset, settings), finish(dataset, settings, store, resumed=stored)
    assert (resumed.run_id, store.find().history) == (stored.id, whole.history)
    torch.testing.assert_close(load_router().arrays(), whole.kept.arrays(), atol=0, rtol=0)


def test_a_model_over_the_limit_ends_the_lab_with_its_cause():
    with Terminal(TICKETLAB, "--hidden", 1_000_000) as lab:
        assert lab.exit_status() == 2
        assert b"TICKETLAB_MEMORY_GB" in lab.output.rpartition(LEAVES_THE_SCREEN)[2]


@pytest.mark.parametrize("env", [{"TERM": "linux"}, {"LC_ALL": "C"}], ids=str)
def test_ascii_is_the_default_where_glyphs_would_not_show(env):
    with Terminal(TICKETLAB, "--hidden", 8, env=env) as lab:
        lab.type("  ")
        lab.expect("Epoch 2/40")
        assert lab.output.isascii()


def test_no_color_sends_no_colour(folder):
    with lab_on(folder, env={"NO_COLOR": "1"}) as lab:
        lab.type(" " * 20)
        lab.expect("Stopped at")
        assert not re.search(rb"[\[;][34]8;[25];", lab.output)


def test_sixteen_colours_dim_the_terminals_own_colour_in_place_of_its_greys(folder):
    with lab_on(folder, env={"TERM": "xterm", "COLORTERM": ""}) as lab:
        lab.type(" " * 20)
        lab.expect("Stopped at")
        lab.type("?")
        lab.expect("Help")
        styles = re.findall(rb"\x1b\[([\d;]+)m", lab.output)
        codes = {int(code) for style in styles for code in style.split(b";")}
        assert {2, 32} <= codes  # dim, and green
        assert not codes & {37, 38, 90}  # light grey, one of 256, dark grey


def test_train_shows_a_progress_bar_and_ctrl_c_says_how_to_go_on(folder, store):
    flags = "--epochs", 9000, "--patience", 0, "--batch-size", 1
    with Terminal(TICKETLAB, "train", "--data", folder, *flags) as terminal:
        terminal.expect(r"Epoch [2-9]\d*/9000 ━")
        terminal.type("\x03")
        assert terminal.exit_status() == 130
        assert f"--resume {store.find().id}" in terminal.text
