"""Putting questions to weights that a student's network once had."""

from contextlib import ExitStack

import torch
from torch import Tensor

from ticketlab.core.exercises.child import tensors
from ticketlab.core.exercises.child.networks import dropout_layers, in_mode
from ticketlab.core.exercises.child.parts import Parts
from ticketlab.core.exercises.child.training import Progress, seed_everything
from ticketlab.core.inputs.counts import Counts, Floats
from ticketlab.core.settings import Settings
from ticketlab.core.training.protocol import Pass
from ticketlab.core.training.student_code import StudentCode

TrainMode = tuple[float, int] | None  # the chance of dropout, and a seed. None: ask `predict`.


class Answering:
    @staticmethod
    def prepare() -> None:
        """It needs no optimizer."""

    def __init__(
        self, _: Progress, code: StudentCode, settings: Settings, inputs: int, teams: int
    ) -> None:
        seed_everything(settings.seed)
        self._parts = Parts(code, settings, inputs, teams)
        seed_everything(settings.seed)
        self._network = self._parts.make_network()

    def load(self, weights: dict[str, Floats]) -> None:
        with self._parts.running("make_network"):
            self._network.load_state_dict({name: torch.tensor(w) for name, w in weights.items()})

    def dropout(self) -> float:
        return max((layer.p for layer in dropout_layers(self._network)), default=0)

    def log_probabilities(self, tickets: Counts, train_mode: TrainMode) -> Floats:
        network, inputs = self._network, self._parts.inputs
        if train_mode is None:
            return tensors.log_probabilities(self._predict, tickets, inputs)
        # A right `predict` would switch dropout off, so this goes straight to the network.
        (chance, seed), own_chance = train_mode, self.dropout()
        with ExitStack() as undo, in_mode(network, training=True), torch.no_grad():
            undo.enter_context(self._parts.running("make_network"))
            undo.enter_context(torch.random.fork_rng(devices=[]))
            torch.manual_seed(seed)
            for layer in network.modules():
                if isinstance(layer, torch.nn.BatchNorm1d):  # it cannot train on one ticket
                    layer.eval()
            for layer in dropout_layers(network) if chance != own_chance else ():
                undo.callback(setattr, layer, "p", layer.p)
                layer.p = chance
            return tensors.log_probabilities(lambda x: network(x).softmax(1), tickets, inputs)

    def one_pass(self, ticket: Counts, train_mode: TrainMode) -> Pass:
        """With what the last dropout layer takes and gives, or nothing if there is none."""
        seen = [torch.empty(1, 0)] * 2

        def note(tensor: Tensor) -> None:
            seen.append(tensor.detach().float().clone())  # dropout may work in place

        with ExitStack() as hooks:
            for layer in dropout_layers(self._network)[-1:]:
                hooks.enter_context(layer.register_forward_pre_hook(lambda _, x: note(x[0])))
                hooks.enter_context(layer.register_forward_hook(lambda _, __, y: note(y)))
            [log_p] = torch.from_numpy(self.log_probabilities(ticket, train_mode))
        return Pass(seen[-2].flatten().numpy(), seen[-1].flatten().numpy(), log_p.exp().numpy())

    def _predict(self, x: Tensor) -> Tensor:
        return self._parts.predict(self._network, x)
