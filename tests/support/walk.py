"""Small guides, and a student's way through the built-in one by keys alone."""

from pathlib import Path

GOAL = """
[[task]]
id = "low"
title = "Get it low"
intro = "Any means."
check = "goal"
goal = "valid_loss < 0.95"
settings = { hidden = 32 }
points = 2
"""
WRITTEN = """
[[task]]
id = "why"
title = "Say why"
intro = "Why did it work?"
check = "written"
"""
OLD_TASK = """
[[task]]
id = "gap"
title = "Two losses"
check = "gap"
tab = "Train"
view = "Gap"
settings = { dropout = 0, patience = 0 }
train = true
intro = "The gap is their difference."
question = "When?"
action = "Press `v`."
choices.before = "Early."
choices.after = "Late."
explain.before = "It grew from epoch {opens} on."
explain.after = "Only from epoch {opens} on."
explain.not_shown = "It never grew."
"""

# The keys that each task's action asks for, in the order of the guide.
KEYS = {
    "overfit": "p+++",
    "gap": "v",
    "sure": "vv",
    "noisy": "v",
    "suspects": "v",
    "random": "p",
    "dropout": "g",
    "train-mode": "ma",
    "decay": "w",
    "augment": "]]",
    "copies": "x",
    "seeds": "gn",
    "baseline": "gv",
}


def write_guide(*parts, name="guide.toml"):
    Path(name).write_text("\n".join(parts))
    return Path(name)


async def do_the_task(student, timeout=120):
    """From its first screen to its explanation. A prediction is always the first choice."""
    guidance = student.lab.guidance
    task = guidance.task
    if task.check == "swaps":
        await student.see(r"\(1\) \w+ → \w+")
    elif task.check == "name_the_run":
        await student.see("loss twice", timeout)
    await student.press("enter")
    if task.check == "stopping":
        await student.type(f"{guidance.puzzle.stop} {guidance.puzzle.kept}")
    elif task.check == "written":
        await student.type("In my own words.")
    elif task.check == "test_set":
        await student.see("On the Train tab")
        await student.press("T", "y")
    elif task.tab != "Guide":
        await student.see("Rule \\d of" if task.tab == "Augment" else r"Task \d+/\d+:")
        await student.press(*KEYS.get(task.id, "p" if task.goal else ""))
        await student.see(r"Task \d+/\d+: Done", timeout)
        await student.press("6")
    await student.until(lambda: guidance.answer.done, timeout)
