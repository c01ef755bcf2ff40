import pytest

from support.pilot import open_lab
from support.runs import QUICK, finish
from support.samples import small_rows, write_rows
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.tickets import Copy, Source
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
