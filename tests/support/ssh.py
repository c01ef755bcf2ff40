"""An sshd of our own, on loopback, with throwaway keys."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")


@dataclass
class Server:
    process: psutil.Popen
    port: int
    keys: Path

    def command(self, port=None):
        options = {
            "UserKnownHostsFile": self.keys / "known",
            "StrictHostKeyChecking": "accept-new",
            "IdentityFile": self.keys / "user",
            "IdentitiesOnly": "yes",
            "BatchMode": "yes",
            "LogLevel": "ERROR",
            "Port": port or self.port,
        }
        return ["ssh", "-t", "-F", "none", *(f"-o{n}={v}" for n, v in options.items()), "127.0.0.1"]


@contextmanager
def ssh_server(keys):
    for name in "host", "user":
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", keys / name], check=True
        )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # sshd wants it when it runs as root
    options = {
        "ListenAddress": f"127.0.0.1:{port}",
        "HostKey": keys / "host",
        "AuthorizedKeysFile": keys / "user.pub",
        "AuthenticationMethods": "publickey",
        "StrictModes": "no",
        "PidFile": "none",
    }
    command = [SSHD, "-D", "-f", os.devnull, *(f"-o{n}={v}" for n, v in options.items())]
    process = psutil.Popen(command)
    try:
        while not process.net_connections():
            assert process.poll() is None, "sshd did not start"
            time.sleep(0.05)
        yield Server(process, port, keys)
    finally:
        process.terminate()
        process.wait()
