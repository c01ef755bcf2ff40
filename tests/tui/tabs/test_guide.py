from pathlib import Path

from support.pilot import open_lab
from support.walk import walk_the_guide
from ticketlab.core.guide.tasks import BUILT_IN
from ticketlab.core.settings import Settings


async def test_the_whole_guide_by_keys_with_right_and_wrong_answers():
    async with open_lab(settings=Settings(hidden=64, lr=0.004, epochs=15)) as student:
        answers = await walk_the_guide(student)
        plain = next(run for run in student.lab.store.runs() if not run.settings.dropout).history
        assert (
            f"{plain.best.valid_loss:.4f} at epoch {plain.best.epoch}"
            in answers["overfit"].explanation
        )
        results = {task: answer.right for task, answer in answers.items()}
        assert None not in results.values()
        assert [results[task] for task in ("overfit", "gap", "sure", "stopping", "augment")] == [
            True, False, True, True, True,
        ]  # fmt: skip
        await student.press("e")
        await student.see("Wrote ticketlab-guide.md")
    page = Path("ticketlab-guide.md").read_text()
    assert "Done: 11 of 11 tasks" in page
    assert f"{plain.last.valid_loss:.4f}" in page
    assert "look 1 at the test set" in page


async def test_progress_survives_and_tasks_can_be_skipped_and_redone(folder):
    async with open_lab(folder) as student:
        await student.see("6 opens the guide")
        await student.press("6")
        await student.see("Task 1/11")
        await student.press("n", "n", "n", "enter", *"1 1", "enter")
        await student.see("Not this time")
        first = student.lab.guidance.puzzle
    async with open_lab(folder) as student:
        await student.see("Task 4/11: Be the stopping rule")
        await student.press("6")
        await student.see("You said: Stop after 1, keep 1")
        await student.press("x", "enter")
        puzzle = student.lab.guidance.puzzle
        assert puzzle != first
        await student.type(f"{puzzle.stop}, {puzzle.kept}")
        await student.see("You were right")
        assert student.lab.guidance.answer.attempt == 2


async def test_an_instructors_guide_takes_the_place_of_the_built_in_one(folder, tmp_path):
    first_task = "[[task]]" + BUILT_IN.read_text().split("[[task]]")[1]
    (tmp_path / "mine.toml").write_text(first_task.replace("Overfit the router", "Übung [b]"))
    async with open_lab(folder, guide=tmp_path / "mine.toml") as student:
        await student.press("6")
        await student.see(r"Task 1/1 · Übung \[b\]")


async def test_a_reconnect_in_the_middle_of_a_task_shows_the_way_back(folder):
    async with open_lab(folder) as student:
        await student.press("6")
        await student.see("Task 1/11")
        await student.press("enter", "space")
        await student.see("Epoch 1/20")
    async with open_lab(folder) as student:
        await student.see("o reopens it. Task 1/11: It needs other settings")
        await student.press("6", "enter", *"p+++")
        await student.see("Task 1/11: Done")


async def test_pressing_for_the_test_set_twice_is_one_look(folder, store):
    async with open_lab(folder) as student:
        await student.train_to_the_stop()
        await student.press("6", *"n" * 10, "enter", "6", "T", "T")
        await student.see("look 1 at the test set")
        await student.press("T")
    assert len(list(store.side_folder("looks").iterdir())) == 1
