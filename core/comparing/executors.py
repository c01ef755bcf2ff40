"""Where a comparison's runs are trained: here, in local processes, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from ticketlab.core.comparing.jobs import OTHER_CODE
from ticketlab.core.errors import LabError
from ticketlab.core.storage.origin import computed_by
from ticketlab.core.tickets import Dataset

_MOST_THREADS = 512  # the pool starts one only for a run that is handed to it
_SECONDS_WITHOUT_WORKERS = 15  # long enough for Dask to restart one that has died


@dataclass(frozen=True)
class Pool:
    executor: Executor
    dataset: Any  # the tickets, or what stands for them on this executor
    in_process: bool = False  # then runs can be watched, and stopped half-way
    check: Callable[[], None] = lambda: None  # raises LabError once no run can finish any more


OpenPool = Callable[[Dataset], AbstractContextManager[Pool]]


@contextmanager
def this_process(dataset: Dataset) -> Iterator[Pool]:
    """Python threads, which share one copy of torch. It lets go of the GIL while it computes."""
    # Only now: a comparison whose runs are all stored never loads torch.
    import torch  # noqa: PLC0415

    callers_threads = torch.get_num_threads()
    try:
        with ThreadPoolExecutor(_MOST_THREADS) as executor:
            yield Pool(executor, dataset, in_process=True)
    finally:
        torch.set_num_threads(callers_threads)  # a run's own setting is also every new thread's


@contextmanager
def processes(jobs: int, dataset: Dataset) -> Iterator[Pool]:
    """They talk over pipes, so no other user of the machine can reach them."""
    others = set(multiprocessing.active_children())
    executor = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_the_parent)
    try:
        yield Pool(executor, dataset)
    finally:
        for child in set(multiprocessing.active_children()) - others:
            child.terminate()
        executor.shutdown(cancel_futures=True)


def _follow_the_parent() -> None:
    def end_with(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl+C
    threading.Thread(target=end_with, args=[multiprocessing.parent_process()], daemon=True).start()


@contextmanager
def cluster(address: str, dataset: Dataset) -> Iterator[Pool]:
    try:
        from distributed import Client  # noqa: PLC0415 - Dask is optional
    except ImportError:
        raise LabError(
            "--scheduler needs Dask. In ticketlab's folder, run: pip install '.[cluster]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise LabError(f"No Dask scheduler answers at {address!r}. Is it running?") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=30)
        except TimeoutError:
            raise LabError(f"The scheduler at {address} has no workers.") from None
        _refuse_other_code(client)
        # As a task's result, the tickets stay with the scheduler, and outlive any worker.
        tickets = client.submit(_same, dataset, pure=False)
        yield Pool(client.get_executor(pure=False), tickets, check=_WorkerWatch(client, address))


def _refuse_other_code(client: Any) -> None:
    answers = client.run(computed_by, on_error="return")
    if others := [worker for worker, code in answers.items() if code != computed_by()]:
        raise LabError(f"{OTHER_CODE}\nThe workers: {', '.join(others)}.")


class _WorkerWatch:
    """Without a worker, Dask would wait for ever."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address, self._seen_at = client, address, time.monotonic()

    def __call__(self) -> None:
        with suppress(OSError):  # the scheduler is gone too
            if self._client.status == "running" and self._client.nthreads():
                self._seen_at = time.monotonic()
        if time.monotonic() - self._seen_at > _SECONDS_WITHOUT_WORKERS:
            raise LabError(
                f"The cluster at {self._address} has lost its last worker.\n"
                "The finished runs are stored: start a worker, and repeat the command."
            )


def _same(dataset: Dataset) -> Dataset:
    return dataset
