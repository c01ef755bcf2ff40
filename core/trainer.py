"""The one training loop, stepped an epoch at a time."""

import math
from collections.abc import Callable
from functools import partial

import torch

from ticketlab.core.adamw import AdamW
from ticketlab.core.cores import SpareCores, torch_threads
from ticketlab.core.corpus import Corpus
from ticketlab.core.history import Record
from ticketlab.core.machine import DEFAULT_THREADS, check_memory
from ticketlab.core.measuring import Answers, measure
from ticketlab.core.optimizer import Optimizer
from ticketlab.core.rare import rare_columns
from ticketlab.core.router import Router, first_weights
from ticketlab.core.settings import Settings
from ticketlab.core.stopping import EarlyStopping


class Trainer:
    def __init__(self, corpus: Corpus, settings: Settings, threads: int = DEFAULT_THREADS) -> None:
        check_memory(corpus, settings)
        self.corpus, self.settings = corpus, settings
        shape = len(corpus.vocabulary), settings.hidden, len(corpus.teams)
        # The run's own stream orders the tickets and draws the masks, and nothing else uses it.
        self._stream = torch.Generator().manual_seed(settings.seed)
        self.router = Router(first_weights(*shape, settings.seed), settings.dropout, self._stream)
        rare = rare_columns(corpus, settings)
        self.router.words.move_to_the_end(rare)
        adamw = AdamW(settings.lr, settings.weight_decay)
        self._optimizer = Optimizer(self.router.parameters(), adamw, rare=int(rare.sum()))
        self._stopping = EarlyStopping(settings.patience)
        self._steps = math.ceil(len(corpus.train) / settings.batch_size)
        self._cores = SpareCores(threads)

    def epoch(self, after_batch: Callable[[float], None] | None = None) -> tuple[Record, Answers]:
        """Train one more epoch. Gives its record and its answers to the validation tickets.

        `after_batch` is told the share done. It may raise, to abandon the trainer.
        """
        with torch_threads(1), torch.inference_mode():
            self._train(after_batch)
            return self._measure()

    def _train(self, after_batch: Callable[[float], None] | None) -> None:
        self.router.train()
        order = torch.randperm(len(self.corpus.train), generator=self._stream).numpy()
        batches = partial(self.corpus.train.batches, order, self.settings.batch_size)
        self._optimizer.plan(self.router.words.by_row(batch.counts).columns for batch in batches())
        for number, batch in enumerate(batches(), 1):
            # Only the first layer and the step are shared out. Threads take whole rows, and no
            # sum's order changes, so their number never changes a run.
            self.router.words.threads = self._cores.threads()
            gradients = self.router.gradients(batch.counts, batch.teams)
            with self._cores.borrowed():
                self._optimizer.step(gradients)
            if after_batch:
                after_batch(number / self._steps)

    def _measure(self) -> tuple[Record, Answers]:
        self.router.eval()
        train = measure(self.router, self.corpus.train)
        valid = measure(self.router, self.corpus.valid)
        self._stopping.observe(valid.mean_loss)
        record = Record(
            epoch=self._stopping.epoch,
            train_loss=train.mean_loss,
            train_acc=train.accuracy,
            valid_loss=valid.mean_loss,
            valid_acc=valid.accuracy,
            wrong=valid.wrong,
            sure_when_wrong=valid.sure_when_wrong,
            sure_when_right=valid.sure_when_right,
            worst_loss=float(valid.loss.max()),
            waited=self._stopping.waited,
            steps=self._steps,
            weight_size=self._weight_size(),
            memorised=int(train.right[self.corpus.planted].sum()),
        )
        return record, valid

    def _weight_size(self) -> float:
        weights = list(self.router.parameters())
        length = math.hypot(*(float(weight.norm()) for weight in weights))
        return length / math.sqrt(sum(weight.numel() for weight in weights))
