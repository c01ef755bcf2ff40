"""The wheel, installed into an environment of its own, away from the checkout."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from support.terminal import Terminal

ROOT = Path(__file__).parents[1]


def test_the_installed_wheel_runs_from_a_course_folder_with_its_own_data(tmp_path):
    source, env, course = tmp_path / "source", tmp_path / "env", tmp_path / "course"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "saved", "*.egg-info", "build")
    )
    pip = [sys.executable, "-m", "pip", "-q"]
    alone = ["--no-deps", "--no-index"]
    subprocess.run([*pip, "wheel", *alone, "--no-build-isolation", source], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", env], check=True)
    [wheel] = tmp_path.glob("*.whl")
    subprocess.run([*pip, "--python", env / "bin" / "python", "install", *alone, wheel], check=True)

    [packages] = env.glob("lib/*/site-packages")
    for folder in "core", "data", "tui":
        files = {
            f.relative_to(source) for f in (source / folder).rglob("*.*") if f.suffix != ".pyc"
        }
        assert [file for file in files if not (packages / "ticketlab" / file).exists()] == []
    shutil.rmtree(source)

    # The libraries are borrowed. The checkout is not: its hook is a .pth, and those don't nest.
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    (course / "data").mkdir(parents=True)
    for name in "data/__init__.py", "core.py", "tui.py":
        (course / name).write_text("raise SystemExit('the course folder was imported')")
    with Terminal(env / "bin" / "ticketlab", "--hidden", 8, cwd=course) as lab:
        lab.type(" ")
        lab.expect("Epoch 1/40")
        lab.type("6")
        lab.expect("Task 1/")
