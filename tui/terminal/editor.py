"""The user's own editor, on the lab's terminal."""

import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

from ticketlab.core.errors import LabError

# While the editor has the terminal, Ctrl+C is meant for it, and Ctrl+Z for both programs.
_MEANWHILE = {
    signal.SIGINT: signal.SIG_IGN,
    signal.SIGQUIT: signal.SIG_IGN,
    signal.SIGTSTP: signal.SIG_DFL,
}


def editor_command(path: str, line: int) -> list[str]:
    named = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    try:
        command = shlex.split(named or ("nano" if shutil.which("nano") else "vi"))
    except ValueError:
        command = [named]
    if not shutil.which(command[0]):
        raise LabError(
            f"There is no editor {command[0]}. Set $EDITOR, or edit {path} in another terminal."
        )
    match Path(command[0]).name:
        case "code" | "codium":
            return [*command, "--goto", f"{path}:{line}"]
        case "subl" | "zed":
            return [*command, f"{path}:{line}"]
    return [*command, f"+{line}", path]


def run_editor(command: list[str]) -> str:
    """Returns when it ends, with what went wrong, if anything did."""
    try:
        editor = subprocess.Popen(command)
    except OSError as error:
        return f"Cannot start {command[0]}: {error.strerror}."
    before = {number: signal.signal(number, handler) for number, handler in _MEANWHILE.items()}
    status = editor.wait()
    for number, handler in before.items():
        signal.signal(number, handler)
    return f"The editor {command[0]} ended with status {status}." if status > 0 else ""
