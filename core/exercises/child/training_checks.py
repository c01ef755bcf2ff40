"""The checks of the network, the optimizer, the loop and `predict`.

Each looks only at what the code does. It gives a sentence if it passes, and raises `Failed` if not.
"""

import math
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.modules.module import register_module_forward_pre_hook

from ticketlab.core.exercises.child.networks import Modes, differ, in_mode, modes_of, set_modes
from ticketlab.core.exercises.child.trial import TEAMS, Failed, Trial

_MOST_EPOCHS, _MOST_SECONDS = 30, 3


def learns(trial: Trial) -> str:
    with in_mode(trial.network, training=False):
        scores = trial.scores()
    if (scores >= 0).all() and not differ(scores.sum(1), torch.ones_like(scores[:, 0])):
        raise Failed(
            "The network gives probabilities, and it should give scores. cross_entropy applies "
            "softmax by itself, and twice slows the learning. Keep softmax for predict."
        )

    def loss() -> float:
        right = trial.predict(len(trial.y)).detach().gather(1, trial.y[:, None])
        return float(-right.float().clamp(min=1e-30).log().mean())

    first, weights, began = loss(), _flat(trial.network), time.process_time()
    for epoch in range(1, _MOST_EPOCHS + 1):
        trial.train()
        if (now := loss()) < min(first, math.log(TEAMS)) / 2:
            return f"On easy tickets the loss fell from {first:.2f} to {now:.2f} by epoch {epoch}."
        if torch.equal(weights, _flat(trial.network)):
            raise Failed(
                f"An epoch changed no weight, so the loss stays at {first:.2f}. Each batch needs "
                "zero_grad(), backward() and step(), in that order, and a learning rate above 0."
            )
        if epoch >= 3 and time.process_time() - began > _MOST_SECONDS:  # a very large network
            break
    raise Failed(
        f"On easy tickets, {epoch} epochs took the loss from {first:.2f} to {now:.2f}. "
        "It should fall by half at least. Look at the loss and at the learning rate."
    )


def zero_grad(trial: Trial) -> str:
    batch = 0
    added_in: dict[Tensor, int] = {}  # for each weight, the last batch that gave it a gradient
    holds_old: dict[Tensor, bool] = {}
    mixed: list[int] = []

    def before_adding(weight: Tensor, _gradient: Tensor) -> None:
        old = weight.grad is not None and bool(weight.grad.any())
        holds_old[weight] = old and added_in.get(weight, batch) != batch

    def after_adding(weight: Tensor) -> None:
        mixed.extend([batch] * holds_old[weight])
        added_in[weight] = batch

    class Counted(list[tuple[Tensor, Tensor]]):
        def __iter__(self) -> Iterator[tuple[Tensor, Tensor]]:
            nonlocal batch
            for each in super().__iter__():
                batch += 1
                yield each

    for weight in trial.trained_weights:
        weight.register_hook(partial(before_adding, weight))
        weight.register_post_accumulate_grad_hook(after_adding)
    for _ in range(2):
        trial.parts.train_epoch(trial.network, trial.optimizer, Counted(trial.batches(3)))
    if mixed:
        raise Failed(
            f"The gradient of batch {mixed[0] - 1} was still there when that of batch {mixed[0]} "
            "was added to it. backward() adds, so clear the gradients once for each batch."
        )
    return "Each batch starts with cleared gradients."


def dropout(trial: Trial) -> str:
    trial.network.train()
    if not trial.scores_vary():
        raise Failed(
            "In train mode, the same ticket got the same scores twice. With dropout, each pass "
            "would switch off other neurons, and the scores would differ."
        )
    return "In train mode, the same ticket gets different scores each time."


def train_mode(trial: Trial) -> str:
    _make_sure_of_dropout(trial)
    for when in "in the first epoch", "after predict had run":
        modes = _modes_while_training(trial)
        after = modes_of(trial.network)
        for each in modes:
            set_modes(each)
            if not trial.scores_vary():
                raise Failed(
                    f"train_epoch trained in eval mode {when}, so dropout was off. "
                    "A network stays in the mode that was set last."
                )
        set_modes(after)
        trial.predict()
    return "train_epoch trains in train mode, also after predict."


def eval_mode(trial: Trial) -> str:
    added = "" if _make_sure_of_dropout(trial) else "With dropout added to your network, "
    for when in "before training", "straight after training":
        first, second = trial.predict().detach(), trial.predict().detach()
        if differ(first, second):
            place = (first - second).abs().nan_to_num().argmax()
            one, other = float(first.flatten()[place]), float(second.flatten()[place])
            raise Failed(
                f"{added}predict was asked twice {when}. It gave the same ticket and team the "
                f"probabilities {one:.3g} and {other:.3g}. "
                "Dropout is still on while it answers."
            )
        trial.train(2)
    return "predict gives the same answer each time, also straight after training."


def no_grad(trial: Trial) -> str:
    saved: list[Tensor] = []
    with torch.autograd.graph.saved_tensors_hooks(saved.append, lambda _: saved[-1]):
        given = trial.predict()
    if saved or given.requires_grad:
        too_late = "" if given.requires_grad else " Cutting it off afterwards is too late."
        raise Failed(
            f"predict built a graph: it kept {len(saved)} tensors for a backward() that never "
            f"comes.{too_late}"
        )
    return "predict builds no graph."


def decay(trial: Trial) -> str:
    weights = trial.trained_weights
    for group in getattr(trial.optimizer, "param_groups", []):
        group["lr"] = 0.01  # a bad learning rate is for `learns` to find
    before = [weight.detach().clone() for weight in weights]
    for weight in weights:
        weight.grad = torch.zeros_like(weight)
    with trial.parts.running("make_optimizer"):
        trial.optimizer.step()
    if all(map(torch.equal, before, weights)):  # the loop may shrink them by hand
        with ExitStack() as hooks:
            for weight in weights:
                hooks.enter_context(weight.register_hook(torch.zeros_like))
            trial.train(1)

    changed = [pair for pair in zip(before, weights, strict=True) if not torch.equal(*pair)]
    for old, new in changed:
        _check_even_shrinking(old[old != 0].double(), new.detach()[old != 0].double())
    if not changed:
        raise Failed(
            "After a step with a zero gradient, every weight was as before. With weight decay, "
            "each would be a little smaller."
        )
    return "With a zero gradient, the weights shrink, and all by the same share."


def _check_even_shrinking(old: Tensor, new: Tensor) -> None:
    left = new / old  # the share that is left of each weight
    if not len(left) or (left.max() - left.min() <= 1e-5 and 0 < left.mean() < 1):
        return
    order = old.abs().argsort()
    large, small = (f"{old[n]:.4f} to {new[n]:.4f}" for n in (order[-1], order[len(order) // 4]))
    raise Failed(
        f"A step with a zero gradient took one weight from {large}, and another from {small}. "
        "Each should lose the same share of itself, as with AdamW. Adam's decay is uneven."
    )


def _make_sure_of_dropout(trial: Trial) -> bool:
    """Whether the network has its own. If not, it gets some, or its mode could not be seen."""
    with in_mode(trial.network, training=True):
        if trial.scores_vary():
            return True
    trial.network.register_forward_hook(
        lambda network, _, scores: nn.functional.dropout(scores, 0.5, network.training)
    )
    return False


def _modes_while_training(trial: Trial) -> list[Modes]:
    seen: list[Modes] = []

    def note(layer: nn.Module, _inputs: object) -> None:
        modes = modes_of(trial.network)
        if layer in modes and torch.is_grad_enabled() and modes not in seen:
            seen.append(modes)

    with register_module_forward_pre_hook(note):
        trial.train(2)
    return seen


def _flat(network: nn.Module) -> Tensor:
    return torch.cat([weight.detach().flatten() for weight in network.parameters()])
