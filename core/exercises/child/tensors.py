"""Between the lab's arrays and the tensors that a student's code takes and gives."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from ticketlab.core.inputs.counts import Counts, Floats

_NUMBERS_AT_ONCE = 2**22  # 16 MB of dense input


def dense(tickets: Counts, inputs: int) -> Tensor:
    """(tickets, inputs), with all the zeros."""
    x = np.zeros((len(tickets), inputs), np.float32)
    x[tickets.rows, tickets.columns] = tickets.values
    return torch.from_numpy(x)


def log_probabilities(predict: Callable[[Tensor], Tensor], tickets: Counts, inputs: int) -> Floats:
    at_once = max(1, _NUMBERS_AT_ONCE // inputs)
    parts = (tickets.between(n, n + at_once) for n in range(0, len(tickets), at_once))
    given = torch.cat([predict(dense(part, inputs)).detach().float() for part in parts])
    # A very sure router's softmax rounds to 0, and its log would look like a run that diverged.
    return given.clamp(min=torch.finfo().tiny).log().numpy()


def weights_of(network: nn.Module) -> dict[str, Floats]:
    """They may share the network's memory."""
    return {
        name: (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).contiguous().numpy()
        for name, tensor in network.state_dict().items()
    }
