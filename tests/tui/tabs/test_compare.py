from support.pilot import open_lab
from support.runs import QUICK, finish


async def test_the_comparison_fills_its_table_and_its_rows_can_be_managed(folder, dataset):
    plain = finish(dataset, QUICK.changed({"dropout": 0})).history
    async with open_lab(folder) as student:
        await student.press("3", "g")
        await student.see(r"TF-IDF baseline \d")
        assert (
            f"A no control {plain.best.epoch} {len(plain)} {plain.best.valid_loss:.4f}"
            in student.prose
        )
        await student.press("n", "v")
        await student.see("All 5 seeds share one validation set")
        await student.press("v", "down")
        await student.see(r"= 0\.999\. Each epoch of 10 steps: × 0\.99\.")
        await student.press("h")
        await student.see(r"\(weight decay 0\.05\)")
        await student.press("x", "e", "down", *"8", "enter")
        await student.see("C .*8 hidden")
        await student.press("up", "up", "up", "enter")
        await student.see(f"dropout 0 · .* Stopped at epoch {len(plain)}")


async def test_a_comparison_can_be_cancelled_and_leaves_the_other_tabs_working(folder):
    async with open_lab(folder, QUICK.changed({"epochs": 5000, "weight_decay": 1})) as student:
        await student.press("3", "u")
        await student.see("training: 0 of 1")
        await student.press("1", "space")
        await student.see("Epoch 1/5000")
        await student.press("3", "escape")
        await student.see("cancelled")
        await student.press("v", "v")  # the Decay panel
        await student.until(lambda: not student.lab.comparison_table._training)
        done = student.lab.comparison_table.progress()
        await student.settle()
        assert done == student.lab.comparison_table.progress()
        assert done.share < 1 and "cancelled" in student.screen


async def test_a_saved_run_joins_a_comparison_only_on_the_same_tickets(folder, dataset, store):
    finish(dataset, QUICK.changed({"dropout": 0.25}), store)
    for place, outcome in (folder, "A dropout 0.25"), ("bundled", "on other tickets"):
        async with open_lab(place) as student:
            await student.see("paused")
            await student.press("3", "f", "enter")
            await student.see(outcome)
