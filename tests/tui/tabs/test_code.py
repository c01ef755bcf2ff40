import re
import shutil
from pathlib import Path

import psutil
import pytest

from support import terminal
from support.pilot import open_lab
from support.runs import QUICK, QUICK_FLAGS
from support.solutions import MISTAKES, assert_all_end, line_of, solution, written
from support.terminal import TICKETLAB, Terminal
from ticketlab.core.errors import LabError
from ticketlab.core.exercises import checking
from ticketlab.core.exercises.catalogue import CHECK_NAMES, Report, starter
from ticketlab.core.exercises.child.checking import Checking
from ticketlab.core.tickets import Source
from ticketlab.core.training.student_code import StudentCode
from ticketlab.tui.state.lab import Request
from ticketlab.tui.terminal.editor import editor_command

FILE = Path("my_router.py")


@pytest.fixture
def checked(monkeypatch):
    """The files that were run. The real checks run, but in this process, which is quicker."""
    files = []

    class InThisProcess(checking.Checker):
        def __init__(self, _waiting):
            self.close = lambda: None

        def check(self, code):
            files.append(code)
            return Report(
                code, tuple(map(Checking(lambda _: None, code).check, CHECK_NAMES)), "a\x1b[2Jb"
            )

    monkeypatch.setattr(checking, "Checker", InThisProcess)
    return files


async def test_the_tab_makes_a_file_gives_hints_and_checks_each_save(folder, checked):
    async with open_lab(folder) as student:
        await student.press("7")
        await student.see("enter writes my_router.py")
        assert re.search("7 Code +Epoch 0/20", student.screen)
        await student.press("enter")
        await student.see("3 of 9 checks passed")
        assert FILE.read_text() == starter()

        await student.press("down", "down", "down", "down")
        assert re.search(r"▸\d+│ +# TODO 5", student.screen)
        assert "On the losses 0.4, 0.5 with patience 1, yours goes on" in student.prose
        await student.press("h")
        assert "Hint 1." in student.screen and "Hint 2." not in student.screen
        await student.press("h", "h")
        assert "self.waited += 1" not in student.screen
        await student.press("h")
        assert "self.waited += 1" in student.screen
        await student.press("h", "v")
        assert "a�[2Jb" in student.screen

        FILE.unlink()
        await student.see("There is no file")
        written(solution())
        await student.see("All the checks pass")
        assert student.screen.count("passes") == 7
        assert len(checked) == 2


async def test_a_file_in_the_folder_runs_only_when_it_is_named(folder, checked):
    written(solution("by_hand"))
    async with open_lab(folder) as student:
        await student.press("7", "g", "down", "h", "v")
        await student.see("There is a my_router.py in this folder")
        assert not checked and student.lab.request.code is None
        await student.press("f")
        await student.type("")
        await student.see("9 of 9 checks passed")
        assert FILE.read_text() == solution("by_hand").source


async def test_mistakes_show_in_the_lab_and_reopening_runs_nothing(folder, store):
    noisy = "import copy", "import copy; print('loaded'); open('ran', 'a').close()"
    mistakes = MISTAKES["eval_mode"]["never set"], MISTAKES["restores"]["no copy"]
    code = StudentCode.read(written(solution("plain", noisy, ("0.001", "0.01"), *mistakes)))
    async with open_lab(request=Request(Source(str(folder)), QUICK, code=code)) as student:
        await student.train_to_the_stop()
        last = student.lab.state.history.last
        await student.see(f"kept epoch {last.epoch} .loss {last.valid_loss:.4f}")
        await student.see(f"Your restore gave epoch {last.epoch}'s weights")
        await student.see("Different answers from your predict")
        assert "loaded" in student.lab.workbench.printed
        for tab in "2", "4", "5", "3":
            await student.press(tab)
            await student.settle()

        Path("ran").unlink()
        student.lab.open(Request.to_resume(store.find()))
        await student.press("1", "space", "c")
        await student.see("--code FILE")
        assert f"Epoch {last.epoch}/20" in student.screen
        assert not Path("ran").exists()


@pytest.mark.skipif(not shutil.which("vi"), reason="it needs vi")
def test_to_a_real_editor_and_back_and_a_hang_up_in_an_endless_loop(folder, monkeypatch):
    vims_own = rb"|\x1b\[[?>][\d;]*[mr]|\x1bP.*?\x1b\\"
    unknown = re.compile(terminal._UNKNOWN_TO_PYTE.pattern + vims_own)
    monkeypatch.setattr(terminal, "_UNKNOWN_TO_PYTE", unknown)
    stuck = (
        "    network.train()\n",
        "    network.train()\n    while len(batches) == 10: print('round')\n",
    )
    todo = "nn.Dropout(0.5),", "# TODO 1:"
    code = solution("plain", stuck, todo)
    command = TICKETLAB, "--data", folder, "--code", written(code), *QUICK_FLAGS
    with Terminal(*command, env={"VISUAL": "vi", "EDITOR": "false"}) as lab:
        lab.expect("Epoch 0")
        lab.type("7")
        lab.expect("8 of 9 checks passed")
        lab.type("v")
        lab.expect("round")
        lab.type("\r")
        lab.expect("def make_network")
        lab.type("Inn.Dropout(0.5),\x1b:wq\r")
        lab.expect("All the checks pass")
        assert line_of(StudentCode.read(FILE), "nn.Dropout") == line_of(code, "TODO 1")

        started = psutil.Process(lab.process.pid).children(recursive=True)
        assert started
        lab.hang_up()
        assert lab.exit_status() == 129
        assert_all_end(started)


def test_the_editor_is_visual_then_editor_then_nano_then_vi(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in "VISUAL", "EDITOR":
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(LabError, match="There is no editor vi"):
        editor_command("/a.py", 3)
    for name in "vi", "nano":
        (tmp_path / name).touch(0o700)
        assert editor_command("/a.py", 3) == [name, "+3", "/a.py"]
    (tmp_path / "code").touch(0o700)
    monkeypatch.setenv("EDITOR", "vi -n")
    assert editor_command("/a.py", 3) == ["vi", "-n", "+3", "/a.py"]
    monkeypatch.setenv("VISUAL", "code --wait")
    assert editor_command("/a.py", 3) == ["code", "--wait", "--goto", "/a.py:3"]
