"""The built-in network, as the rest of ticketlab asks it questions."""

import copy
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor, nn

from ticketlab.core.inputs.counts import Counts, Floats
from ticketlab.core.settings import Settings
from ticketlab.core.training.dropout import Dropout, draw_masks_from
from ticketlab.core.training.fast.sparse import first_layer
from ticketlab.core.training.fast.threads import torch_threads
from ticketlab.core.training.loop import predict
from ticketlab.core.training.network import Network
from ticketlab.core.training.protocol import Pass

Layer = TypeVar("Layer", bound=nn.Module)
_GLOBAL_STREAM = threading.Lock()


def new_network(inputs: int, teams: int, settings: Settings) -> Network:
    """With the first weights that `torch.manual_seed(seed)` gives."""
    # Layers draw from torch's global stream. Borrow it, one run at a time, and put it back.
    with _GLOBAL_STREAM, torch.random.fork_rng(devices=[]), torch_threads(1):
        torch.default_generator.manual_seed(settings.seed)
        return Network(inputs, teams, settings)


@dataclass(frozen=True)
class NetworkModel:
    """Meets the `Model` protocol. It works on one thread, so no figure depends on the machine."""

    network: Network
    train_mode: bool = False

    @classmethod
    def with_weights(
        cls, weights: Mapping[str, Floats], inputs: int, teams: int, settings: Settings
    ) -> "NetworkModel":
        """Raises ValueError if the weights are of another network."""
        network = new_network(inputs, teams, settings)
        try:
            with torch_threads(1):
                network.load_state_dict({n: torch.from_numpy(w) for n, w in weights.items()})
        except RuntimeError as error:
            raise ValueError(str(error)) from None
        return cls(network)

    @property
    def dropout(self) -> float:
        return max((layer.p for layer in self._dropout_layers()), default=0)

    def log_probabilities(self, tickets: Counts) -> Floats:
        with torch_threads(1), torch.no_grad():
            if self.train_mode:  # the mistake that the lab shows: nobody called `eval()`
                return torch.log_softmax(self.network.train()(tickets), dim=1).numpy()
            return predict(self.network, tickets).numpy()

    def one_pass(self, ticket: Counts) -> Pass:
        own, seen = self._sharing_weights(), [torch.empty(1, 0)] * 2
        # The hook sees what the dropout layer takes and gives, so the mask shown is the one used.
        for layer in own._dropout_layers()[:1]:
            layer.register_forward_hook(lambda _, taken, given: seen.extend([taken[0], given]))
        [log_p] = torch.from_numpy(own.log_probabilities(ticket))
        return Pass(seen[-2][0].numpy(), seen[-1][0].numpy(), log_p.exp().numpy())

    def pushes(self, ticket: Counts) -> Floats:
        """Gradient times input. With ReLU the network is linear near a ticket, so it is exact."""
        network = self._sharing_weights().network.eval()
        layer = first_layer(network)
        with torch_threads(1), torch.enable_grad():
            sums: Tensor = layer(ticket).detach().requires_grad_()
            layer.register_forward_hook(lambda *_: sums.clone())
            best, next_best = network(ticket)[0].topk(2).values
            [gradient] = torch.autograd.grad(best - next_best, sums)
            pushes: Floats = (layer.weights_of(ticket) @ gradient[0]).numpy() * ticket.values
        return pushes

    def in_train_mode(self, dropout: float, seed: int) -> "NetworkModel":
        model = NetworkModel(self._sharing_weights().network, train_mode=True)
        draw_masks_from(torch.Generator().manual_seed(seed), model.network)
        for layer in model._dropout_layers():
            layer.p = dropout
        return model

    def weights(self) -> dict[str, Floats]:
        with torch_threads(1):
            return {name: w.contiguous().numpy() for name, w in self.network.state_dict().items()}

    def _dropout_layers(self) -> list[Dropout]:
        return [layer for layer in self.network.modules() if isinstance(layer, Dropout)]

    def _sharing_weights(self) -> "NetworkModel":
        """New layers around the same weights and streams: their hooks and mode are their own."""
        return NetworkModel(_twin(self.network), self.train_mode)


def _twin(module: Layer) -> Layer:
    """`copy.deepcopy` would take a millisecond, and a step in the lab needs seven of these."""
    twin = copy.copy(module)
    twin._modules = {n: m if m is None else _twin(m) for n, m in module._modules.items()}
    twin._forward_hooks = module._forward_hooks.copy()
    return twin
