"""Training a student's network on a run's tickets."""

import math
import random
import time
import zlib
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.modules.module import register_module_forward_pre_hook

from ticketlab.core.exercises.child import tensors
from ticketlab.core.exercises.child.blame import BrokenContract
from ticketlab.core.exercises.child.networks import (
    DROPOUT_LAYERS,
    differ,
    dropout_layers,
    weights_put_back,
)
from ticketlab.core.exercises.child.parts import Parts
from ticketlab.core.inputs.corpus import Examples
from ticketlab.core.inputs.counts import Counts, Floats
from ticketlab.core.settings import Settings
from ticketlab.core.training.student_code import StudentCode

Progress = Callable[[float], None]
_MOST_PASSES = 10
_PROGRESS_SECONDS = 0.05


def load_optimizers() -> None:
    """The first optimizer loads a second's worth of torch. That is not the student's time."""
    torch.optim.SGD([torch.zeros(1)])


def use_fused_adam(optimizer: torch.optim.Optimizer) -> None:
    """Where the student leaves the choice to torch, take its one-pass kernel for the same step.

    It saves a quarter of an epoch, and changes only the rounding.
    """
    if type(optimizer) not in (torch.optim.Adam, torch.optim.AdamW):
        return
    free = [g for g in optimizer.param_groups if g["fused"] is None and g["foreach"] is None]

    def choose(*_: object) -> None:
        for group in free:
            used = [t for p in group["params"] for t in (p, p.grad) if t is not None]
            group["fused"] = all(t.is_floating_point() and t.is_contiguous() for t in used)

    optimizer.register_step_pre_hook(choose)


def seed_everything(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)


class Batches:
    """One epoch's (x, y), in a new order. Each is made dense only when it is asked for."""

    def __init__(self, tickets: Examples, inputs: int, size: int, progress: Progress) -> None:
        self._tickets, self._inputs, self._size, self._progress = tickets, inputs, size, progress
        self._order = torch.randperm(len(tickets)).numpy()
        self._passes, self._told_at = 0, time.monotonic()

    def __len__(self) -> int:
        return math.ceil(len(self._tickets) / self._size)

    def __iter__(self) -> Iterator[tuple[Tensor, Tensor]]:
        self._passes += 1
        if self._passes > _MOST_PASSES:
            raise BrokenContract(
                f"One epoch went over the batches more than {_MOST_PASSES} times. "
                "Is it an endless loop?"
            )
        for done, batch in enumerate(self._tickets.batches(self._order, self._size)):
            if time.monotonic() - self._told_at > _PROGRESS_SECONDS:
                self._progress(done / len(self))
                self._told_at = time.monotonic()
            yield tensors.dense(batch.counts, self._inputs), torch.from_numpy(batch.teams)


class Training:
    prepare = staticmethod(load_optimizers)

    def __init__(
        self,
        progress: Progress,
        code: StudentCode,
        settings: Settings,
        inputs: int,
        teams: int,
        tickets: Examples,
        threads: int,
    ) -> None:
        torch.set_num_threads(threads)
        seed_everything(settings.seed)
        self._parts = parts = Parts(code, settings, inputs, teams)
        seed_everything(settings.seed)
        self._network = parts.make_network()
        self._optimizer = parts.make_optimizer(self._network)
        use_fused_adam(self._optimizer)
        # The lab's patience of 0 means never, which the student's rule need not know.
        self._rule = parts.make_rule(settings.patience or settings.epochs + 1)
        self._batches = partial(Batches, tickets, inputs, settings.batch_size, progress)
        self._checksums: list[int] = []  # of each epoch's weights
        torch.manual_seed(settings.seed)

    def describe(self) -> tuple[int, float]:
        """The number of weights, and the largest p of a dropout layer."""
        chances = [layer.p for layer in dropout_layers(self._network)]
        return sum(p.numel() for p in self._network.parameters()), max(chances, default=0)

    def train_epoch(self) -> bool:
        """Gives whether the network has dropout layers that stayed in eval mode."""
        modes: set[bool] = set()

        def watch(layer: nn.Module, _inputs: object) -> None:
            if isinstance(layer, DROPOUT_LAYERS) and layer.p:
                modes.add(layer.training)

        with register_module_forward_pre_hook(watch):
            self._parts.train_epoch(self._network, self._optimizer, self._batches())
        self._checksums.append(self._checksum())
        return modes == {False}

    def log_probabilities(self, tickets: Counts) -> Floats:
        predict = partial(self._parts.predict, self._network)
        return tensors.log_probabilities(predict, tickets, self._parts.inputs)

    def answers_vary(self, tickets: Counts) -> bool:
        with torch.random.fork_rng(devices=[]), weights_put_back(self._network):
            first, second = (torch.from_numpy(self.log_probabilities(tickets)) for _ in range(2))
        return differ(first.exp(), second.exp())

    def should_stop(self, valid_loss: float) -> bool:
        return self._rule.should_stop(valid_loss, self._network)

    def weight_size(self) -> float:
        length = math.hypot(*(float(p.detach().norm()) for p in self._network.parameters()))
        return length / math.sqrt(self.describe()[0] or 1)

    def weights(self) -> dict[str, Floats]:
        return tensors.weights_of(self._network)

    def restore(self) -> tuple[dict[str, Floats], list[int]]:
        """The weights that the student's `restore` gives, and the epochs that had just these.

        The network then gets its own back, in case the run carries on past the stop.
        """
        with torch.random.fork_rng(devices=[]), weights_put_back(self._network):
            self._rule.restore(self._network)
            weights, checksum = self.weights(), self._checksum()
        return weights, [n for n, each in enumerate(self._checksums, 1) if each == checksum]

    def _checksum(self) -> int:
        checksum = 0
        for array in self.weights().values():
            checksum = zlib.crc32(array.data, checksum)
        return checksum
