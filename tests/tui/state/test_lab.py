import gc
import threading
import weakref

import pytest

from support.pilot import open_lab
from support.runs import QUICK, finish
from support.samples import small_rows, write_rows
from ticketlab.core.comparison import Comparison
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.tickets import Copy, Source
from ticketlab.core.training.trainer import NetworkTrainer
from ticketlab.core.variants import Variant
from ticketlab.tui.state.lab import Request


@pytest.mark.parametrize("keys", [["r"], ["s", "enter"]], ids=["r", "s"])
async def test_a_restart_reads_edited_tickets_again_and_says_so(folder, keys):
    copies = [Copy("1", "an old copy", "billing", "typos")]
    async with open_lab(request=Request(Source(str(folder)), QUICK, copies)) as student:
        await student.see("text from “text”, team from “team”")
        write_rows(folder / "train.csv", small_rows(120, seed=5))
        await student.press(*keys)
        await student.see("read again: now 240. The copies of the old ones are left out")
        await student.train_to_the_stop()
        assert student.lab.state.history == finish(load_dataset(folder)).history


async def test_tickets_that_were_only_saved_again_are_not_called_changed(folder):
    async with open_lab(folder) as student:
        await student.see("paused")
        first = student.lab.plan
        write_rows(folder / "train.csv", small_rows(), delimiter=";")
        await student.press("r")
        await student.until(lambda: student.lab.plan is not first)
        assert student.lab.hint == ""


async def test_tickets_that_were_spoiled_leave_the_run_as_it_was(folder):
    async with open_lab(folder) as student:
        await student.press("space")
        await student.see("Epoch 1/")
        (folder / "train.csv").write_text("")
        await student.press("r")
        await student.see("Epoch 1/.* train.csv is empty")


async def test_a_run_that_was_compared_shows_before_it_is_trained_again(
    folder, dataset, store, monkeypatch
):
    variant, may_train = Variant(QUICK).changed(dropout=0.25), threading.Event()
    list(Comparison(dataset, store).train([variant]))
    whole, train_epoch = finish(dataset, variant.settings).history, NetworkTrainer.train_epoch

    def held_back(*arguments):
        assert may_train.wait(60)
        train_epoch(*arguments)

    async with open_lab(folder) as student:
        await student.train_to_the_stop()
        monkeypatch.setattr(NetworkTrainer, "train_epoch", held_back)
        student.lab.open_variant(variant)
        await student.see(f"Epoch {len(whole)}/20 .* dropout 0.25 .* catching up")
        may_train.set()
        await student.until(lambda: student.lab.state.kept)
    assert store.find().history == whole


async def test_a_router_that_is_no_longer_the_best_is_freed_at_once(folder):
    gc.disable()
    try:
        async with open_lab(folder) as student:
            await student.press("space")
            await student.see("weights of epoch 1")
            first = weakref.ref(student.lab.state.kept)
            await student.train_to_the_stop()
            await student.until(lambda: first() is None, timeout=5, what="the first router freed")
    finally:
        gc.enable()
