import errno
import tracemalloc

import numpy as np
import pytest

from support.runs import QUICK, finish
from ticketlab.core.preparing.plan import make_plan
from ticketlab.core.run import Run
from ticketlab.core.training import answer_log
from ticketlab.core.training.answer_log import AnswerLog
from ticketlab.core.training.measuring import Answers


def made_up(epoch, tickets=1001):
    chance = np.random.default_rng(epoch)
    loss, confidence = chance.random((2, tickets), np.float32)
    return Answers(loss.copy(), chance.integers(0, 9, tickets, np.int16), confidence, loss < 0.5)


def same(one, other):
    return all(np.array_equal(a, vars(other)[name]) for name, a in vars(one).items())


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(answer_log, "BYTES_IN_MEMORY", 30_000)


def test_every_epoch_comes_back_as_it_went_in(little_memory):
    log = AnswerLog()
    seen = [log.plus(made_up(epoch)) for epoch in range(12)]
    assert [len(epochs) for epochs in seen] == list(range(1, 13))
    assert all(same(answers, made_up(epoch)) for epoch, answers in enumerate(seen[-1]))
    assert all(map(same, seen[-1][:9][::-4], map(made_up, [8, 4, 0])))
    assert same(seen[3][-1], made_up(3))


def test_memory_does_not_grow_with_the_epochs(little_memory):
    log = AnswerLog()
    tracemalloc.start()
    for epoch in range(300):  # 4 MB of answers
        log.plus(made_up(epoch))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 1_000_000


def test_a_full_disk_loses_no_epoch(little_memory, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(answer_log.os, "pwrite", full)
    log = AnswerLog()
    epochs = [log.plus(made_up(epoch)) for epoch in range(6)][-1]
    assert all(same(answers, made_up(epoch)) for epoch, answers in enumerate(epochs))


def test_a_run_for_its_figures_keeps_no_weights_and_no_answers(dataset):
    whole = finish(dataset)
    with Run.of(make_plan(dataset, QUICK), figures_only=True) as run:
        *_, light = run.epochs()
    assert light.history.column("valid_loss") == whole.history.column("valid_loss")
    assert [answers.mean_loss for answers in whole.answers] == whole.history.column("valid_loss")
    assert (light.kept, len(light.answers)) == (None, 0)
