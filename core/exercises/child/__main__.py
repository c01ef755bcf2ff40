"""The other end of `CodeProcess`: it takes one call at a time, and answers it."""

import faulthandler
import os
import pkgutil
import resource
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from ticketlab.core.exercises.child.blame import as_code_error
from ticketlab.core.training.student_code import StudentCode

_GB_FOR_TORCH = 0.5


def serve(connection: Connection, make_job: Any) -> None:
    make_job.prepare()
    job: Any = None
    code = StudentCode("", "")
    while True:
        method, arguments = connection.recv()
        answer = None
        try:
            if method == "open":
                code = arguments[0]
                job = make_job(lambda share: connection.send(("progress", share)), *arguments)
            elif method != "ready":
                answer = getattr(job, method)(*arguments)
        except BaseException as error:  # also SystemExit
            connection.send(("error", as_code_error(error, code)))
        else:
            connection.send(("answer", answer))


def limit_memory(gigabytes: float) -> None:
    with suppress(ValueError, OverflowError):  # a lower limit is set already, or none is wanted
        resource.setrlimit(resource.RLIMIT_DATA, (int((gigabytes + _GB_FOR_TORCH) * 1e9),) * 2)


if __name__ == "__main__":
    job_name, connection, last_words, gigabytes = sys.argv[1:]
    del sys.argv[1:]
    faulthandler.enable(int(last_words))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash leaves no file behind
    limit_memory(float(gigabytes))
    with suppress(EOFError, ConnectionError):
        serve(Connection(int(connection)), pkgutil.resolve_name(f"{__package__}.{job_name}"))
    os._exit(0)
