"""The built-in trainer. It gives the loop its network, its optimizer and its batches."""

import copy
import math
from collections.abc import Iterator

import torch

from ticketlab.core.inputs.corpus import Corpus
from ticketlab.core.inputs.counts import Indices
from ticketlab.core.settings import Settings
from ticketlab.core.training.averaging import AveragedWeights
from ticketlab.core.training.dropout import draw_masks_from
from ticketlab.core.training.fast.optimizer import FastAdamW
from ticketlab.core.training.fast.rare import rare_columns
from ticketlab.core.training.fast.threads import torch_threads
from ticketlab.core.training.loop import Batch, train_epoch
from ticketlab.core.training.model import NetworkModel, new_network
from ticketlab.core.training.protocol import AfterBatch
from ticketlab.core.training.stopping import EarlyStopping


class NetworkTrainer:
    """Meets the `Trainer` protocol."""

    def __init__(self, corpus: Corpus, settings: Settings, threads: int) -> None:
        self._tickets, self._batch_size = corpus.train, settings.batch_size
        network = self._network = new_network(len(corpus.vocabulary), len(corpus.teams), settings)
        # The run's own stream orders the tickets and draws the masks, and nothing else uses it.
        self._stream = torch.Generator().manual_seed(settings.seed)
        draw_masks_from(self._stream, network)
        with torch_threads(1):
            self._optimizer = FastAdamW(
                network, settings.lr, settings.weight_decay, rare_columns(corpus, settings), threads
            )
            self._average = AveragedWeights(network) if settings.averaging else None
        self.model = NetworkModel(self._average.network if self._average else network)
        self.stopping = EarlyStopping(settings.patience)

    def train_epoch(self, after_batch: AfterBatch) -> None:
        with torch_threads(1), torch.enable_grad():
            order = torch.randperm(len(self._tickets), generator=self._stream).numpy()
            self._optimizer.plan(b.counts for b in self._tickets.batches(order, self._batch_size))
            train_epoch(self._network, self._optimizer, self._batches(order, after_batch))
            if self._average:
                self._average.add(self._network)

    def weight_size(self) -> float:
        weights = [weight.detach() for weight in self.model.network.parameters()]
        with torch_threads(1):
            length = math.hypot(*(float(weight.norm()) for weight in weights))
        return length / math.sqrt(sum(weight.numel() for weight in weights))

    def keep(self) -> NetworkModel:
        with torch_threads(1):
            return NetworkModel(copy.deepcopy(self.model.network))

    def _batches(self, order: Indices, after_batch: AfterBatch) -> Iterator[Batch]:
        done = 0
        for batch in self._tickets.batches(order, self._batch_size):
            yield Batch(batch.counts, torch.from_numpy(batch.teams))
            done += len(batch)
            after_batch(done / len(order))
