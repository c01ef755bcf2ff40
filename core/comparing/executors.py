"""Where a comparison's runs are trained: here, in local processes, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

from ticketlab.core.errors import LabError
from ticketlab.core.tickets import Dataset


@dataclass(frozen=True)
class Pool:
    executor: Executor
    dataset: Any  # the tickets, or what stands for them on this executor
    in_process: bool = False  # then runs can be watched, and stopped half-way


OpenPool = Callable[[Dataset], AbstractContextManager[Pool]]


@contextmanager
def one_thread(dataset: Dataset) -> Iterator[Pool]:
    executor = ThreadPoolExecutor(1)
    try:
        yield Pool(executor, dataset, in_process=True)
    finally:
        executor.shutdown(cancel_futures=True)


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
        from distributed import Client  # noqa: PLC0415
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
        # As a task's result, the tickets stay with the scheduler, and outlive any worker.
        tickets = client.submit(_same, dataset, pure=False)
        yield Pool(client.get_executor(pure=False), tickets)


def _same(dataset: Dataset) -> Dataset:
    return dataset
