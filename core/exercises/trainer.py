"""The trainer that hands each epoch to a student's code, and notes what it sees there."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ticketlab.core.exercises.model import Answerer, StudentModel, Weights
from ticketlab.core.exercises.process import CodeProcess, Listener
from ticketlab.core.exercises.remarks import DROPOUT_OFF, PREDICT_VARIES, stopping_remarks
from ticketlab.core.inputs.corpus import Corpus
from ticketlab.core.inputs.counts import Counts, Floats
from ticketlab.core.settings import Settings
from ticketlab.core.training.history import History
from ticketlab.core.training.protocol import AfterBatch
from ticketlab.core.training.stopping import EarlyStopping
from ticketlab.core.training.student_code import StudentCode


class StudentTrainer:
    """Meets the `Trainer` protocol. Whatever goes wrong in the code is raised as a `CodeError`."""

    def __init__(
        self,
        code: StudentCode,
        corpus: Corpus,
        settings: Settings,
        threads: int,
        listener: Listener,
    ) -> None:
        opening = code, settings, len(corpus.vocabulary), len(corpus.teams)
        self._process = CodeProcess("training:Training", listener)
        self._process.open(*opening, corpus.train, threads)
        self.parameters, self._dropout = self._process.call("describe")
        self.answerer = Answerer(*opening, Listener(listener.printed))
        self.model = _LiveNetwork(self._process, self.keep)
        self.stopping = _OwnRule(
            settings.patience, lambda loss: self._process.call("should_stop", loss)
        )
        self._some_tickets = corpus.valid.counts.between(0, 32)
        self._seen: dict[str, bool] = {}

    def train_epoch(self, after_batch: AfterBatch) -> None:
        self._seen[DROPOUT_OFF] = self._process.call("train_epoch", progress=after_batch)
        if PREDICT_VARIES not in self._seen:
            self._seen[PREDICT_VARIES] = self._process.call("answers_vary", self._some_tickets)

    def weight_size(self) -> float:
        return float(self._process.call("weight_size"))

    def keep(self) -> StudentModel:
        return self._model_with(self._process.call("weights"))

    def restore(self) -> tuple[StudentModel, list[int]]:
        """What the student's `restore` gives, and the epochs that had just these weights."""
        weights, epochs = self._process.call("restore")
        return self._model_with(weights), epochs

    def remarks(self, history: History) -> tuple[str, ...]:
        """The most important first."""
        return *stopping_remarks(history), *(remark for remark, seen in self._seen.items() if seen)

    def close(self) -> None:
        self._process.close()
        self.answerer.close()

    def _model_with(self, weights: Weights) -> StudentModel:
        return StudentModel(self.answerer, weights, self._dropout)


@dataclass(frozen=True)
class _LiveNetwork:
    """Measuring goes through the student's `predict`, on the very network that they train."""

    process: CodeProcess
    keep: Callable[[], StudentModel]

    def log_probabilities(self, tickets: Counts) -> Floats:
        log_p: Floats = self.process.call("log_probabilities", tickets)
        return log_p

    def __getattr__(self, name: str) -> Any:
        """Any other question goes to a copy."""
        return getattr(self.keep(), name)


class _OwnRule(EarlyStopping):
    """The lab counts the epochs since the best, but the student's rule says when to stop."""

    def __init__(self, patience: int, ask: Callable[[float], bool]) -> None:
        super().__init__(patience)
        self._ask = ask

    def should_stop(self, valid_loss: float) -> bool:
        super().should_stop(valid_loss)
        return self._ask(valid_loss) and self.patience > 0
