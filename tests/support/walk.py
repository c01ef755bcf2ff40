"""A student's way through the whole guide, by keys alone."""

# For each task: how many choices to go down, and the keys that its action asks for.
STEPS = {
    "overfit": (1, "p+++"),
    "gap": (0, "v"),
    "sure": (2, "vv"),
    "stopping": None,
    "dropout": (1, "g"),
    "train-mode": (2, "ma"),
    "decay": (2, "w"),
    "seeds": (1, "gn"),
    "baseline": (1, "gv"),
    "augment": (1, "]]"),
    "test": (0, ""),
}


async def walk_the_guide(student, timeout=300):
    await student.press("6")
    for number, (task, step) in enumerate(STEPS.items(), 1):
        await student.see(f"Task {number}/{len(STEPS)} ·")
        guidance = student.lab.guidance
        if step is None:
            await student.press("enter")
            await student.type(f"{guidance.puzzle.stop} {guidance.puzzle.kept}")
        else:
            if task == "augment":
                await student.see(r"\(1\) \w+ → \w+")
            await student.press(*["down"] * step[0], "enter")
            await student.see("Rule 1 of" if task == "augment" else "Task|Stopped")
            await student.press(*step[1])
            if task == "test":
                await student.press("6", "T")
            else:
                await student.see("Done. Press 6|Press 6: the guide's task is done", timeout)
                await student.press("6")
        await student.see("You were right|Not this time|No answer is right")
        assert guidance.task.lesson[-25:] in student.prose  # all of it fits on the screen
        await student.press("enter")
    return guidance.progress.answers
