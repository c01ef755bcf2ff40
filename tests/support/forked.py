"""ticketlab in a process of its own, forked from one that has loaded torch already."""

import fcntl
import multiprocessing
import os
import pkgutil
import sys
import termios
from pathlib import Path

_SLOW_TO_LOAD = [
    "plotext",
    "pyte",
    "ticketlab.core.comparing.baseline",
    "ticketlab.core.run",
    "ticketlab.core.training.trainer",
    "ticketlab.tui.cli.opening",
]


def own_the_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


def _be_ticketlab(words, files, environment, cwd, signals, prepare):
    os.setsid()
    for number, (name, file) in enumerate(zip(("stdin", "stdout", "stderr"), files, strict=True)):
        os.dup2(os.open(file, os.O_RDWR | os.O_NOCTTY), number)
        stream = open(number, "w" if number else "r", encoding="utf-8", closefd=False)  # noqa: SIM115
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
    if signals:
        own_the_terminal()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = words
    exec(prepare, {})
    pkgutil.resolve_name("ticketlab.tui.cli.main:main")()


class Forked:
    """That saves seconds for each process. It offers as much of `Popen` as the tests use.

    `files` are the paths of stdin, stdout and stderr.
    """

    def __init__(self, words, files, environment, cwd=None, signals=False, prepare=""):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_SLOW_TO_LOAD)
        arguments = words, files, dict(environment), cwd or Path.cwd(), signals, prepare
        self._process = context.Process(target=_be_ticketlab, args=arguments)
        self._process.start()
        self.pid, self.kill, self.wait = self._process.pid, self._process.kill, self._process.join

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def send_signal(self, number):
        os.kill(self.pid, number)
