from support.pilot import open_lab
from support.runs import QUICK, finish
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.training.student_code import StudentCode
from ticketlab.core.variants import CONTROLS, Goal


async def test_the_comparison_fills_its_table_and_its_rows_can_be_managed(folder, dataset):
    plain = finish(dataset, QUICK.changed({"dropout": 0})).history
    async with open_lab(folder) as student:
        await student.press("3", "g")
        await student.see(r"baseline \d")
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
        await student.press("x", "e")
        await student.fill_in(hidden=8)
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


async def test_a_sweep_is_asked_for_read_opened_and_saved(folder, dataset, tmp_path):
    half = finish(dataset, QUICK.changed({"train_share": 0.5})).history
    async with open_lab(folder) as student:
        await student.see("paused")
        await student.press("3", "k", "enter")
        await student.see("0.05, 0.1, 0.25, 0.5, 1")
        await student.type("0.5, 2")
        await student.see("train-share must be a number")
        await student.press("ctrl+u")
        await student.type("1 0.5 0.2")
        await student.see("More tickets")
        await student.press("right")
        await student.see(
            f"0.5, at epoch {half.best.epoch}. Validation: loss {half.best.valid_loss:.4f}"
        )
        await student.press("z", "y")
        await student.see("Accuracy at the last epoch .* More tickets .* at epoch 20")
        await student.press("question_mark")
        await student.see("Compare: Sweep")
        await student.press("escape", "i")
        await student.type("curve.svg")
        await student.see("Saved")
        assert "by train share" in (tmp_path / "curve.svg").read_text()
        await student.press("enter")
        await student.see(f"Stopped at epoch {len(half)}")


async def test_what_was_trained_ahead_is_there_at_once(folder):
    async with open_lab(folder) as student:
        await student.see("paused")
        table, rows = student.lab.comparison_table, student.lab.with_controls(CONTROLS)
        table.train_ahead([Goal(row) for row in rows], baselines=True)
        assert table.preparing and not table.working
        await student.until(lambda: not table.preparing)
        table.show_only(rows)
        assert table.comparison.baseline and not table.working


async def test_a_stored_run_of_a_student_s_code_is_shown_and_never_run(folder, store, tmp_path):
    code = StudentCode("mine.py", f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    history = finish(load_dataset(folder), QUICK, store, code=code).history
    (tmp_path / "ran").unlink()
    async with open_lab(folder) as student:
        await student.see("paused")
        await student.press("3", "f", "enter")
        await student.see(
            rf"A mine.py, run \w+ {history.best.epoch} .*{history.best.valid_loss:.4f}"
        )
        await student.press("n", "v", "v", "enter")
        await student.see("only the figures")
        assert student.lab.comparison_table.progress() == (1, 1, 1)
    assert not (tmp_path / "ran").exists()
