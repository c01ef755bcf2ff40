"""The built-in guide through a pseudo-terminal, and a class's hand-ins marked."""

import os
import subprocess
import time
from unittest.mock import patch

from bench.contestant import peak_megabytes
from support.terminal import TICKETLAB, Terminal
from support.walk import KEYS
from ticketlab.core.guide.file import BUILT_IN, read_guide
from ticketlab.core.guide.hand_in import make_hand_in
from ticketlab.core.guide.progress import Progress
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.run import Run
from ticketlab.core.storage.store import Store

_DONE = "You were right|Not this time|No answer is right|One good answer"
_ANSWER = {"stopping": "9 4", "written": "In my own words."}


def waits(place="bundled", reading=20, extras=False):
    """The seconds from a task's last key to its result, and the lab's peak memory.

    The code task is skipped. The challenge is one plain run, which does not meet the goal.
    """
    tasks, seconds = read_guide().tasks, {}
    with Terminal(TICKETLAB, "--data", place) as lab:
        lab.type("6")
        for number, task in enumerate(tasks, 1):
            if task.extra and not extras:
                continue
            while int(lab.expect(r"Task (\d+)/\d+ ·")[1]) != number:
                lab.type("]")
                lab.listen(0.3)
            lab.listen(reading)
            if task.check not in ("code", "read"):
                seconds[task.id] = _do(lab, task)
            follows = number < len(tasks) and not tasks[number].extra
            if task.check not in ("code", "goal") and follows:
                lab.type("\r")
                lab.listen(0.3)
        peak = peak_megabytes(lab.process.pid)
    watched = {task.id for task in tasks if task.goal or "p" in KEYS.get(task.id, "")}
    for name, ids in ("waits", seconds.keys() - watched), ("runs played at full speed", watched):
        longest = sorted(ids, key=seconds.get, reverse=True)[:4]
        print(f"longest {name}: {', '.join(f'{id} {seconds[id]:.1f} s' for id in longest)}")
    print(f"peak memory: {peak:.0f} MB")


def _do(lab, task):
    began = time.perf_counter()
    if task.check == "name_the_run":
        lab.expect("loss twice", timeout=600)
    lab.type("\r")
    if task.check in _ANSWER:
        lab.expect("Your answer")
        lab.type(f"{_ANSWER[task.check]}\r")
    elif task.check == "test_set":
        lab.expect("On the Train tab")
        lab.type("T")
        lab.expect("one look")
        lab.type("y")
    elif task.tab != "Guide":
        lab.expect(r"Rule \d of" if task.tab == "Augment" else r"Task \d+/\d+:")
        lab.type("p" if task.goal else KEYS.get(task.id, ""))
        lab.expect("Stopped at" if task.goal else r"Task \d+/\d+: Done", timeout=600)
        lab.type("6")
    lab.expect("To do" if task.goal else _DONE, timeout=600)
    return time.perf_counter() - began


def marking(scratch, place="bundled", students=30):
    """Each student has a seed of their own, so no run serves two. Half use a strong dropout."""
    file, folder = scratch / "class.toml", scratch / "handed-in"
    file.write_text(f'[class]\ndata = "{place}"\nseed = "user"\n\n{BUILT_IN.read_text()}')
    folder.mkdir()
    guide, dataset = read_guide(file), load_dataset(place)
    for number in range(students):
        with patch.dict(os.environ, LOGNAME=f"student{number}"):
            cure = {"without_suspects": 1000, "dropout": 0.9 if number % 2 else 0.5}
            settings = guide.own_settings.changed({"label_noise": 0.3, **cure})
            store = Store.at(scratch / "students" / str(number))
            with Run(dataset, settings, store) as run:
                for _ in run.epochs():
                    pass
            made = make_hand_in(guide, Progress(store, dataset.fingerprint, guide), dataset)
        (folder / f"{made.student}.json").write_text(made.to_json())
    began, before = time.perf_counter(), os.times()
    command = [TICKETLAB, "mark", folder, "--guide", file, "--saved", scratch / "instructor"]
    table = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    print(
        f"{students} hand-ins marked in {time.perf_counter() - began:.0f} s, "
        f"{cpu:.0f} CPU seconds; {table.count(' yes ')} verified"
    )
