import re

from support.pilot import open_lab
from support.runs import finish
from support.samples import small_rows, write_rows
from ticketlab.tui.state.lab import Request


async def test_the_mask_changes_in_train_mode_and_vanishes_in_eval_mode(folder):
    def grid():
        return re.findall(r"(?:[■×·] ){15}[■×·]", student.screen)

    async with open_lab(folder) as student:
        await student.train_to_the_stop()
        await student.press("2")
        await student.see(" 0 dropped")
        await student.press("m")
        await student.see(r"1/\(1-p\) = 2 ")
        first = grid()
        assert len(first) == 2 and "×" in first[0]
        await student.press("a")
        await student.until(lambda: grid() != first)
        await student.press("]", "]", "]", "down")
        await student.see(r"p 0\.8 .* 1/\(1-p\) = 5 .* model\.eval\(\)")


async def test_the_tickets_follow_the_epoch_under_review_and_the_filters(folder, dataset):
    history = finish(dataset).history
    async with open_lab(folder) as student:
        await student.train_to_the_stop()
        await student.press("4", "w")
        await student.see(f"{history.last.wrong} of 60 · wrong only")
        await student.see(rf"-ln p\(\w+\) = -ln \S+ = {history.last.worst_loss:.2f}")
        await student.press("home")
        await student.see(f"= {history.records[0].worst_loss:.2f} It adds")
        await student.press("w", "f", *"ship", "enter", "slash", *"PARCEL", "enter")
        matching = [t for t in dataset.valid if t.team == "shipping" and "parcel" in t.text.lower()]
        await student.see(f"{len(matching)} of 60 · shipping")
        await student.press("end", "v")
        await student.see(f"wrong tickets {history.best.wrong} wrong tickets {history.last.wrong} ")
        await student.press("v", *"]" * 9)
        await student.see("to the wrong team 0 0 .* --unsure-below 1 ")
        await student.press("V", "V", "enter")
        await student.see("Hidden layer")
        assert student.lab.asked.chosen in [ticket.text for ticket in matching]


async def test_a_long_ticket_can_be_read_to_its_end(tmp_path):
    rows = [
        (f"{text}\n[/b]{' and more' * 300} the end of {number}", team)
        for number, (text, team) in enumerate(small_rows())
    ]
    async with open_lab(write_rows(tmp_path / "long.csv", rows)) as student:
        await student.press("space", "4")
        await student.see("Epoch 1/")
        for view in "By loss", "Suspects":
            chosen = await student.see(r"Ticket \d+ ─+╮ “(.*? (\d{5}))\. ")
            assert "the end of" not in student.prose, view
            await student.press("i")
            await student.see(rf"The whole ticket .*{chosen[1]}\. \[/b\] and more")
            await student.press("pagedown")
            await student.see(f"the end of {int(chosen[2]) - 10000} ")
            await student.press("escape", "V")


async def test_one_key_trains_without_the_suspects_and_the_file_is_untouched(folder, store):
    before = (folder / "train.csv").read_bytes()
    async with open_lab(folder) as student:
        await student.press("4", "V")
        await student.see("The 2 likeliest wrong labels of 150")
        await student.press("]", "x")
        await student.see("without 12 suspects against plain: best loss")
        await student.see("stopped")
    assert store.find().origin.sizes.train == 138
    assert (folder / "train.csv").read_bytes() == before


async def test_only_accepted_copies_are_trained_on_and_the_run_resumes_with_them(
    folder, dataset, store
):
    (folder / "mine.txt").write_text("kettle > hammock\n")
    async with open_lab(folder) as student:
        await student.press("5")
        await student.see("Rule 1 of")
        for _ in range(4):
            await student.press("N", "]")
        await student.press("x")
        await student.see("No copy is in use")
        await student.press("w")
        await student.type("van > spaceship")
        await student.see("Held: “spaceship” is in 0 training tickets")
        await student.press("y", "n", "y", "f")
        await student.type(str(folder / "mine.txt"))
        await student.see("kettle → hammock")
        await student.press("N", "x")
        await student.see(r"\+2 copies against plain")
        await student.see("stopped")
    stored = store.find()
    assert ["spaceship" in copy.text.lower() for copy in stored.copies()] == [True, True]
    resumed = finish(dataset, stored.settings, store, resumed=stored)
    assert (resumed.history, resumed.replay_difference) == (stored.history, False)
    async with open_lab(request=Request.to_resume(stored)) as student:
        await student.press("r", "5")
        await student.see(" 2 copies in use")
