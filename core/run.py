"""A run: a trainer, the best router so far, and saving, moved on one epoch at a time."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Self

from ticketlab.core.exercises.process import Listener
from ticketlab.core.exercises.trainer import StudentTrainer
from ticketlab.core.preparing.plan import Plan, make_plan
from ticketlab.core.routing import TrainedRouter
from ticketlab.core.settings import Settings
from ticketlab.core.state import State
from ticketlab.core.storage.origin import Origin, identity
from ticketlab.core.storage.saver import Saver
from ticketlab.core.storage.store import Store
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.system.limits import DEFAULT_THREADS, give_back_free_memory
from ticketlab.core.tickets import Copy, Dataset
from ticketlab.core.training.answer_log import AnswerLog
from ticketlab.core.training.history import History, Record
from ticketlab.core.training.measuring import Answers, measure
from ticketlab.core.training.protocol import AfterBatch, Model, Trainer
from ticketlab.core.training.student_code import StudentCode


def _nothing(*_: object) -> None:
    pass


class Run:
    """Iterate over `epochs()` to train to the end, or call `step()`.

    With a `store` it saves itself. To resume a stored run, pass it as `resumed` and step from
    the start: the replay restores the optimizer and the random stream, so neither is stored.
    With `code`, a student's own file trains in place of the built-in router.
    """

    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        store: Store | None = None,
        *,
        copies: Sequence[Copy] = (),
        resumed: StoredRun | None = None,
        threads: int = DEFAULT_THREADS,
        code: StudentCode | None = None,
    ) -> None:
        plan = make_plan(dataset, settings, copies, resumed, code=code)
        self._start(plan, store, threads, figures_only=False, listener=Listener())

    @classmethod
    def of(
        cls,
        plan: Plan,
        store: Store | None = None,
        threads: int = DEFAULT_THREADS,
        *,
        figures_only: bool = False,
        printed: Callable[[str], object] = _nothing,
        waiting: Callable[[], object] = _nothing,
    ) -> Self:
        """For a caller that has made the plan already.

        With `figures_only`, the states hold a history, but no router and no answers. A student's
        code hands its output to `printed`. While it works, `waiting` is called, and may raise.
        """
        run = cls.__new__(cls)
        run._start(plan, store, threads, figures_only, Listener(printed, waiting))
        return run

    def _start(
        self, plan: Plan, store: Store | None, threads: int, figures_only: bool, listener: Listener
    ) -> None:
        if plan.resumed:
            plan.resumed.check_code(plan.code)
        self.plan, self.sizes = plan, plan.sizes
        self._figures_only, self._answers = figures_only, AnswerLog()
        self.state = State(History(plan.settings))
        self._student = None
        if plan.code:
            # The last digits of a dense network depend on the threads, so a replay keeps them.
            threads = plan.resumed.origin.threads if plan.resumed else threads
            self._student = StudentTrainer(plan.code, plan.corpus, plan.settings, threads, listener)
            self.sizes = replace(plan.sizes, parameters=self._student.parameters)
        self._trainer = self._student or _built_in_trainer(plan, threads)
        self._stored = plan.resumed.history if plan.resumed else self.state.history
        self._ahead: State | None = None
        self._saver = store and Saver(
            store,
            identity(plan.dataset, plan.settings, plan.corpus.copies, plan.code),
            Origin.of(plan.dataset, self.sizes, threads, plan.code),
            plan.corpus,
            plan.resumed,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Forget the epoch trained ahead, let go of the folder, and end a student's code."""
        if self._student:
            self._student.close()
        if self._saver:
            self._saver.close()

    @property
    def model(self) -> Model:
        """The network as the last epoch left it, also one that was trained ahead."""
        return self._trainer.model

    @property
    def ahead(self) -> State | None:
        """What the next step will give, once it is trained."""
        return self._ahead

    def release_trainer(self) -> None:
        """After the last epoch. The kept router needs only a quarter of the memory."""
        del self._trainer
        give_back_free_memory()

    def expect_questions(self) -> None:
        """Get ready to answer at once. A student's router takes a second to start."""
        if self._student:
            self._student.answerer.start()

    def epochs(
        self,
        after_batch: AfterBatch = _nothing,
        *,
        carry_on: bool = False,
        before_step: Callable[[], None] = _nothing,
    ) -> Iterator[State]:
        """Train to the stop or, with `carry_on`, past it to the last epoch.

        `before_step` is called when an epoch is trained but does not count yet. The lab waits
        there for the space bar, which is why a step is instant.
        """
        while self.state.history.can_go_on(carry_on or self._stored.carried_on):
            self.train_ahead(after_batch)
            before_step()
            yield self.step()

    def train_ahead(self, after_batch: AfterBatch = _nothing) -> None:
        """Do the next epoch's work now. It counts only once `step` is called."""
        if self._ahead:
            return
        before, trainer, corpus = self.state, self._trainer, self.plan.corpus
        trainer.train_epoch(after_batch)
        train, valid = measure(trainer.model, corpus.train), measure(trainer.model, corpus.valid)
        stop = trainer.stopping.should_stop(valid.mean_loss)
        record = self._record(train, valid)
        history, kept = before.history.plus(record, stop), before.kept
        if history.best is record and not self._figures_only:
            kept = self._router(trainer.keep(), record.epoch)
        if self._student and kept and (history.stop_epoch or history.ending):
            history, kept = self._restored_by(self._student, history, kept)

        stored = self._stored.records[record.epoch - 1 : record.epoch]
        difference = max([before.replay_difference, *map(record.distance_from, stored)])
        if self._saver:
            self._saver.stage(history, kept.arrays if kept else None)
        answers = () if self._figures_only else self._answers.plus(valid)
        remarks = self._student.remarks(history) if self._student else ()
        self._ahead = State(history, kept, answers, replay_difference=difference, remarks=remarks)

    def step(self) -> State:
        """One more epoch, on the disk by the time that this returns."""
        self.train_ahead()
        assert self._ahead
        state, self._ahead = self._ahead, None
        if self._saver:
            self._saver.commit()
            state = replace(state, run_id=self._saver.run_id, save_problem=self._saver.problem)
        self.state = state
        return state

    def _restored_by(
        self, student: StudentTrainer, history: History, kept: TrainedRouter
    ) -> tuple[History, TrainedRouter]:
        """Training is over, so the run keeps what the student's `restore` gives, right or not."""
        (model, epochs), corpus = student.restore(), self.plan.corpus
        if not epochs:  # weights that no epoch had
            record = self._record(measure(model, corpus.train), measure(model, corpus.valid))
            return replace(history, restored=record), self._router(model, record.epoch)
        epoch = history.best_epoch if history.best_epoch in epochs else epochs[-1]
        if epoch != history.best_epoch:
            history = replace(history, restored=history.records[epoch - 1])
        return history, kept if kept.epoch == epoch else self._router(model, epoch)

    def _router(self, model: Model, epoch: int) -> TrainedRouter:
        return TrainedRouter(model, self.plan.corpus.vocabulary, self.plan.corpus.teams, epoch)

    def _record(self, train: Answers, valid: Answers) -> Record:
        corpus = self.plan.corpus
        return Record(
            epoch=len(self.state.history) + 1,
            train_loss=train.mean_loss,
            train_acc=train.accuracy,
            valid_loss=valid.mean_loss,
            valid_acc=valid.accuracy,
            wrong=valid.wrong,
            sure_when_wrong=valid.sure_when_wrong,
            sure_when_right=valid.sure_when_right,
            worst_loss=float(valid.loss.max()),
            waited=self._trainer.stopping.waited,
            steps=math.ceil(len(corpus.train) / self.plan.settings.batch_size),
            weight_size=self._trainer.weight_size(),
            memorised=int(train.right[corpus.planted].sum()),
        )


def _built_in_trainer(plan: Plan, threads: int) -> Trainer:
    from ticketlab.core.training.trainer import NetworkTrainer  # noqa: PLC0415 - loads torch

    return NetworkTrainer(plan.corpus, plan.settings, threads)
