"""Looking at a network that may be of any kind, and leaving it as it was."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from ticketlab.core.training.dropout import Dropout

DROPOUT_LAYERS = (nn.Dropout, Dropout)
Modes = dict[nn.Module, bool]  # whether each layer is in train mode


def modes_of(network: nn.Module) -> Modes:
    return {layer: layer.training for layer in network.modules()}


def set_modes(modes: Modes) -> None:
    for layer, training in modes.items():
        layer.training = training


@contextmanager
def in_mode(network: nn.Module, training: bool) -> Iterator[None]:
    before = modes_of(network)
    network.train(training)
    try:
        yield
    finally:
        set_modes(before)


def dropout_layers(network: nn.Module) -> list[nn.Dropout | Dropout]:
    return [layer for layer in network.modules() if isinstance(layer, DROPOUT_LAYERS)]


def differ(one: Tensor, other: Tensor) -> bool:
    """By more than rounding. NaN is the same as NaN."""
    return not torch.allclose(one, other, rtol=1e-5, atol=1e-7, equal_nan=True)


@contextmanager
def weights_put_back(network: nn.Module) -> Iterator[None]:
    """Whatever is done to the weights in here is done to copies.

    The tensors stay the same objects, so the optimizer and the student's rule still know them.
    """
    held = [
        (layer, name, tensor, tensor.data)
        for layer in network.modules()
        for name, tensor in (*layer.named_parameters("", False), *layer.named_buffers("", False))
    ]
    for *_, tensor, data in held:
        tensor.data = data.clone()
    try:
        yield
    finally:
        for layer, name, tensor, data in held:
            tensor.data = data
            setattr(layer, name, tensor)
