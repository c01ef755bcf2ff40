"""Weights that a student's network once had, as the rest of ticketlab asks them questions."""

import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from ticketlab.core.errors import LabError
from ticketlab.core.exercises.process import CodeProcess, Listener
from ticketlab.core.inputs.counts import Counts, Floats
from ticketlab.core.routing import TrainedRouter
from ticketlab.core.settings import Settings
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.training.protocol import Pass
from ticketlab.core.training.student_code import StudentCode

Weights = Mapping[str, Floats]


class Answerer:
    """A process apart from the one that trains, so that no question can change the training.

    It starts when it is needed, and ends when it is closed or dropped. Any thread may ask.
    """

    def __init__(
        self, code: StudentCode, settings: Settings, inputs: int, teams: int, listener: Listener
    ) -> None:
        self._opening, self._listener = (code, settings, inputs, teams), listener
        self._lock = threading.RLock()
        self._process: CodeProcess | None = None
        self._loaded: Weights | None = None

    def start(self) -> CodeProcess:
        with self._lock:
            if not (self._process and self._process.alive):
                self._process = CodeProcess("answering:Answering", self._listener)
                self._loaded = None
            return self._process

    def ask(self, weights: Weights, method: str, *arguments: object) -> Any:
        with self._lock:
            process = self.start()
            if self._loaded is None:
                process.open(*self._opening)
            if weights is not self._loaded:
                process.call("load", weights)
                self._loaded = weights
            return process.call(method, *arguments)

    def close(self) -> None:
        """A question under way is answered first, and its asker then drops this."""
        if self._lock.acquire(blocking=False):
            if self._process:
                self._process.close()
            self._lock.release()


@dataclass(frozen=True, eq=False)
class StudentModel:
    """Meets the `Model` protocol. Its answers are those of the student's own `predict`."""

    _answerer: Answerer
    _weights: Weights
    dropout: float
    _seeds: Iterator[int] | None = None  # in train mode, one for each question

    def log_probabilities(self, tickets: Counts) -> Floats:
        log_p: Floats = self._ask("log_probabilities", tickets)
        return log_p

    def one_pass(self, ticket: Counts) -> Pass:
        one: Pass = self._ask("one_pass", ticket)
        return one

    def pushes(self, ticket: Counts) -> Floats:
        raise LabError("To show which words decide an answer, the lab needs the built-in router.")

    def in_train_mode(self, dropout: float, seed: int) -> "StudentModel":
        return replace(self, dropout=dropout, _seeds=count(seed * 2**16))

    def weights(self) -> dict[str, Floats]:
        return dict(self._weights)

    def _ask(self, method: str, tickets: Counts) -> Any:
        train_mode = (self.dropout, next(self._seeds)) if self._seeds else None
        return self._answerer.ask(self._weights, method, tickets, train_mode)


def stored_router(run: StoredRun, code: StudentCode | None = None) -> TrainedRouter:
    """The router that a stored run kept. A run of a student's code needs that code named."""
    run.check_code(code)
    if code is None:
        return TrainedRouter.stored_in(run)

    def build(weights: Weights, inputs: int, teams: int, settings: Settings) -> StudentModel:
        answerer = Answerer(code, settings, inputs, teams, Listener())
        return StudentModel(answerer, weights, answerer.ask(weights, "dropout"))

    return TrainedRouter.stored_in(run, build)
