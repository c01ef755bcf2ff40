"""The lab through a real sshd on loopback, and a connection that is cut."""

import os

import psutil
import pytest

from support.runs import QUICK_FLAGS, finish
from support.ssh import SSHD, ssh_server
from support.terminal import TICKETLAB, Terminal


@pytest.mark.skipif(not SSHD and not os.environ.get("CI"), reason="openssh-server is not installed")
def test_a_cut_connection_loses_nothing(tmp_path, folder, dataset, store):
    ticketlab = TICKETLAB, "--saved", store.root
    with ssh_server(tmp_path) as server:
        with Terminal(*server.command(), *ticketlab, "--data", folder, *QUICK_FLAGS) as session:
            session.expect("Epoch 0/20")
            session.type("  ")
            session.expect("Epoch 2/20")
            labs = [p for p in server.process.children(recursive=True) if TICKETLAB in p.cmdline()]
            session.process.kill()
        assert labs
        _, left = psutil.wait_procs(labs, timeout=5)
        assert [lab for lab in left if lab.status() != psutil.STATUS_ZOMBIE] == []

        with Terminal(*server.command(), *ticketlab, "resume") as session:
            session.expect("Epoch 2/20")
            session.type(" " * 20)
            session.expect("Stopped at")
            session.type("q")
            assert session.exit_status() == 0
    assert [run.history for run in store.runs()] == [finish(dataset).history]
