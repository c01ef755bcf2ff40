import json
import re
import threading
from pathlib import Path

import pytest

from support.pilot import open_lab
from support.runs import QUICK, finish
from support.solutions import solution, written
from support.walk import GOAL, OLD_TASK, WRITTEN, do_the_task, write_guide
from ticketlab.core.guide.file import BUILT_IN, read_guide
from ticketlab.core.training import trainer
from ticketlab.core.variants import CONTROLS
from ticketlab.tui.state.lab import Request

TASKS = read_guide().tasks


def only(*ids):
    """A guide file with these tasks of the built-in one."""
    tables = [f"[[task]]{text}" for text in BUILT_IN.read_text().split("[[task]]")[1:]]
    return write_guide(*(tables[[task.id for task in TASKS].index(id)] for id in ids))


async def open_the_guide(student):
    await student.until(lambda: student.lab.guidance)
    await student.press("6")
    await student.see(r"Task \d+/\d+ ·")


def is_whole(student, *texts):
    """Whether each is on the screen to its last word."""
    return all(" ".join(text.replace("`", "").split()) in student.prose for text in texts)


@pytest.fixture
def held_training(monkeypatch):
    """No epoch is trained until this event is set."""
    go, train_epoch = threading.Event(), trainer.train_epoch
    monkeypatch.setattr(trainer, "train_epoch", lambda *args: (go.wait(20), train_epoch(*args)))
    yield go
    go.set()


async def test_the_whole_guide_by_keys_with_each_screen_whole(folder, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ana")
    easier = write_guide(BUILT_IN.read_text().replace("valid_loss < 0.3", "dropout > 0"))
    written(solution())
    async with open_lab(folder, QUICK.changed({"epochs": 8}), guide=easier) as student:
        await open_the_guide(student)
        guidance = student.lab.guidance
        for task in TASKS:
            assert guidance.task.id == task.id
            assert is_whole(student, task.intro), student.screen
            if task.check == "code":
                await student.press("enter")
                await student.see("To pass: stops, restores")
                await student.press("enter")
                await student.see(r"Task \d+/\d+: Done")
            else:
                await do_the_task(student)
            await student.press("6")
            assert "more: page" not in student.prose, student.screen
            if task.check not in ("name_the_run", "read"):
                assert is_whole(student, task.intro, guidance.answer.explanation, task.lesson)
            await student.press("]")
        await student.press("e")
        await student.see("Wrote ana.json to hand in, and ana.md")
        plain = next(
            r for r in student.lab.store.runs() if r.settings.epochs == 8 == len(r.history)
        )
    answers = json.loads(Path("ana.json").read_text())["answers"]
    assert all(answers[task.id]["explanation"] for task in TASKS)
    assert (answers["stopping"]["right"], answers["gap"]["right"]) == (True, False)
    page = Path("ana.md").read_text()
    assert f"has done {len(TASKS)} of {len(TASKS)} tasks" in page
    assert f"| {plain.history.best.valid_loss:.4f} |" in page
    assert "look 1 at the test set" in page


async def test_enter_follows_the_core_path_and_then_the_extra_tasks(folder):
    async with open_lab(folder, guide=only("why-loss", "why-valid", "why-challenge")) as student:
        await open_the_guide(student)
        for place in 1, 3, 2:
            await student.see(f"Task {place}/3")
            await do_the_task(student)
            await student.see("One good answer")
            await student.press("enter")
        await student.see("Core path: 2 of 2 done. e writes the file")


async def test_progress_survives_and_the_first_answer_is_handed_in(folder, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ana")
    guide = only("gap", "stopping")
    async with open_lab(folder, guide=guide) as student:
        await open_the_guide(student)
        await student.press("n", "enter", *"1x", "enter")
        await student.see("Type two epochs from 1 to 10")
        first = student.lab.guidance.puzzle
        dialog = re.sub(r"[^\n║]*║([^\n]*)║[^\n]*|[^\n]+", r"\1", student.screen)
        assert " ".join(f"{loss:.2f}" for loss in first.losses) in " ".join(dialog.split())
        await student.press(*" 1", "enter")
        await student.see("Not this time")
    async with open_lab(folder, guide=guide) as student:
        await student.see("Task 2/2: Be the stopping rule")
        await student.press("6")
        await student.see("You said: Stop after 1, keep 1")
        await student.press("x")
        assert student.lab.guidance.puzzle != first
        await do_the_task(student)
        await student.see("You were right")
        await student.press("e")
    answer = json.loads(Path("ana.json").read_text())["answers"]["stopping"]
    assert (answer["prediction"], answer["right"]) == ("Stop after 1, keep 1.", False)


async def test_an_instructors_text_stays_text_and_scrolls_if_it_is_long(folder):
    long = WRITTEN.replace("Say why", "Übung [b]").replace("Why did", "word {0} " * 200 + "Why did")
    async with open_lab(folder, guide=write_guide(long)) as student:
        await open_the_guide(student)
        await student.see(r"Task 1/1 · Übung \[b\].*more: page down")
        await student.press("pagedown")
        await student.see("more: page up.*Why did it work")


async def test_a_draft_survives_escape_and_an_empty_answer_is_refused(folder):
    async with open_lab(folder, guide=write_guide(WRITTEN)) as student:
        await open_the_guide(student)
        await student.press("enter", "enter")
        await student.see("Write your answer first")
        await student.press(*"q1", "escape", "enter")
        await student.type("\nand\x1b[31m more")
        await student.see("You said: q1 and�.31m more")


async def test_a_reconnect_in_the_middle_of_a_task_shows_the_way_back(folder):
    async with open_lab(folder) as student:
        await open_the_guide(student)
        await student.press("enter", "space")
        await student.see("Epoch 1/20")
    async with open_lab(folder) as student:
        await student.see(r"Task 1/\d+: It needs other settings")
        await student.press("6", "enter", *"p+++")
        await student.see(r"Task 1/\d+: Done")


async def test_a_resumed_run_of_one_task_gives_its_noise_to_no_other(folder, store):
    guide = only("noisy", "gap")
    async with open_lab(folder, guide=guide) as student:
        await open_the_guide(student)
        await student.press("enter")
        await student.see("Epoch 15/15")
    async with open_lab(request=Request.to_resume(store.find()), guide=guide) as student:
        await open_the_guide(student)
        await student.press("]", "enter")
        assert student.lab.settings == QUICK.changed({"dropout": 0, "patience": 0})


async def test_a_task_says_that_it_waits_and_counts_the_keys_meanwhile(folder, held_training):
    async with open_lab(folder, guide=write_guide(OLD_TASK)) as student:
        await open_the_guide(student)
        await student.press("enter")
        await student.see("Waiting for training")
        await student.press("v", "v")  # to the gap, and past it
        held_training.set()
        await student.see("Task 1/1: Done")


async def test_the_lab_trains_ahead_while_a_task_is_read_and_only_then(folder):
    guide = only("why-loss", "dropout", "decay")
    async with open_lab(folder, guide=guide) as student:
        lab = student.lab
        await student.until(lambda: lab.guidance and not lab.doing)
        comparison = lab.comparison_table.comparison
        rows = [row.changed(patience=5) for row in lab.with_controls([*CONTROLS, "weight decay 5"])]
        await student.press("space")
        await student.see("Epoch 1/")
        assert not lab.comparison_table.preparing
        assert not any(map(comparison.history, rows))
        await open_the_guide(student)
        await student.until(lambda: all(map(comparison.is_settled, rows[:3])))
        assert not lab.comparison_table.rows
        assert not comparison.is_settled(rows[3])  # that is two tasks away


async def test_leaving_the_guide_ends_the_training_ahead(folder, held_training):
    async with open_lab(folder, guide=only("dropout")) as student:
        await open_the_guide(student)
        await student.see("While you read, the lab trains")
        await student.press("1")
        assert not student.lab.comparison_table.preparing
        held_training.set()


async def test_the_test_set_is_opened_once_for_a_router_and_only_after_a_yes(folder, store):
    async with open_lab(folder, guide=only("test")) as student:
        await open_the_guide(student)
        await student.press("enter", "T")
        await student.see("First train a router.* T test")
        await student.press("1")
        await student.train_to_the_stop()
        await student.see("Press 6, and T to test it|press 6, and T to test it")
        await student.press("6", "T")
        await student.see(f"one look.*It keeps epoch {student.lab.playback.history.best_epoch}")
        await student.press("enter", "T", "n")
        assert not list(store.side_folder("looks").iterdir())
        await student.press("T", "y", "T", "y")
        await student.see("look 1 at the test set")
    assert len(list(store.side_folder("looks").glob("*-*"))) == 1


async def test_a_goal_shows_the_closest_run_and_is_met_from_another_terminal(
    folder, dataset, store
):
    async with open_lab(folder, QUICK.changed({"lr": 1e-6}), guide=write_guide(GOAL)) as student:
        await open_the_guide(student)
        await student.press("enter", "space")
        await student.see(r"Goal: valid_loss < 0.95. Closest so far: valid_loss 1\.")
        best = finish(dataset, QUICK, store).history.best
        await student.press("6")
        await student.see(f"Your run has valid_loss {best.valid_loss:.4g} at epoch {best.epoch}")


async def test_a_large_screen_shows_the_list_and_the_chart_and_a_small_one_on_a_key(folder):
    async with open_lab(folder, size=(140, 40)) as student:
        await open_the_guide(student)
        assert is_whole(student, "Cure it", "Name that run: A", "How a task goes")
        await do_the_task(student)
        await student.see("Loss ⠤ train ⠶ valid")
        await student.press("enter")
        await student.see("What you have found so far")
        await student.press("?")
        await student.see("a wrong prediction costs nothing")
    async with open_lab(folder) as student:
        await open_the_guide(student)
        await student.press("v", "down", "down")
        await student.see("Cause it")
        await student.press("enter")
        await student.see(r"Task 4/\d+ ·")
