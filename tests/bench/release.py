"""Release 0.1.1, taken from git, to measure against. It borrows this environment's libraries."""

import os
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from support.samples import REFERENCE
from support.terminal import TICKETLAB

COMMIT = "e5ac5e4"


@dataclass(frozen=True)
class Release:
    folder: Path

    @property
    def ticketlab(self):
        return self.folder / "env" / "bin" / "ticketlab"

    @property
    def python(self):
        return self.ticketlab.with_name("python")

    @property
    def environment(self):
        """In which `python -m bench` is that release's own benchmark."""
        own = {"PYTHONPATH": str(self.folder / "tests"), "TICKETLAB_REFERENCE": str(REFERENCE)}
        return os.environ | own

    def bench(self, *parts):
        print("0.1.1:", flush=True)
        subprocess.run([self.python, "-m", "bench", *parts], env=self.environment, check=True)


@cache
def unpack(scratch):
    release = Release(scratch / "release")
    folder, root = release.folder, Path(__file__).parents[2]
    folder.mkdir()
    archive = subprocess.run(["git", "archive", COMMIT], cwd=root, capture_output=True, check=True)
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    [packages] = folder.glob("env/lib/*/site-packages")
    (packages / "ticketlab").mkdir()
    for part in "core", "data", "tui":
        (packages / "ticketlab" / part).symlink_to(folder / part)
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    script = Path(TICKETLAB).read_text().partition("\n")[2]
    release.ticketlab.write_text(f"#!{release.python}\n{script}")
    release.ticketlab.chmod(0o755)
    subprocess.run(
        [
            release.python,
            "-m",
            "compileall",
            "-q",
            packages / "ticketlab" / "core",
            packages / "ticketlab" / "tui",
        ],
        check=True,
    )
    return release
