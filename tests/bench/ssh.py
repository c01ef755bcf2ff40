"""The lab through a real sshd on loopback: directly, inside tmux, and over a slow link."""

import os
import queue
import shutil
import socket
import threading
import time
from contextlib import suppress
from statistics import median

from bench.lab import milliseconds
from support.ssh import SSHD, ssh_server
from support.terminal import TICKETLAB, Terminal

ROUND_TRIP_SECONDS, BYTES_A_SECOND = 0.2, 256_000 / 8


def _carry(source, target):
    under_way = queue.Queue()

    def deliver():
        with suppress(OSError):
            for due, data in iter(under_way.get, None):
                time.sleep(max(0, due - time.monotonic()))
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    threading.Thread(target=deliver, daemon=True).start()
    sent = 0
    with suppress(OSError):
        while data := source.recv(1400):
            sent = max(sent, time.monotonic()) + len(data) / BYTES_A_SECOND
            under_way.put((sent + ROUND_TRIP_SECONDS / 2, data))
    under_way.put(None)


def _slow_link_to(port):
    """A relay for one connection. Gives its port."""
    listener = socket.create_server(("127.0.0.1", 0))

    def relay():
        with listener:
            near, far = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
        for ends in (near, far), (far, near):
            ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=_carry, args=ends, daemon=True).start()

    threading.Thread(target=relay, daemon=True).start()
    return listener.getsockname()[1]


def sessions(place, scratch):
    if not SSHD:
        print("skipped: there is no sshd")
        return
    lab = TICKETLAB, "--saved", os.environ["TICKETLAB_SAVED"], "--data", place, "--patience", 0
    with ssh_server(scratch) as server:
        ways = {"ssh": server.command(), "slow link": server.command(_slow_link_to(server.port))}
        if shutil.which("tmux"):
            ways["tmux"] = [*server.command(), "tmux", "-u", "-S", scratch / "tmux", "new"]
        for way, command in ways.items():
            with Terminal(*command, *lab, size=(80, 25 if way == "tmux" else 24)) as session:
                session.expect("paused")
                steps = []
                for epoch in range(1, 9):
                    session.listen(1)
                    steps.append(milliseconds(session, " ", f"Epoch {epoch}/"))
                session.type("p++++")
                session.expect("Epoch 2")
                pause = milliseconds(session, "p", "paused")
                session.type("q")
                session.exit_status()
            print(f"{way}: a step {median(steps):.0f} ms; a pause at full speed {pause:.0f} ms")
