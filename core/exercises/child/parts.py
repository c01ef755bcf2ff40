"""The parts of a student's file. Each call checks what it gives, and an error names its line."""

import linecache
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import torch
from torch import Tensor, nn

from ticketlab.core.exercises.child import supplied
from ticketlab.core.exercises.child.blame import BrokenContract, as_code_error
from ticketlab.core.exercises.child.networks import in_mode
from ticketlab.core.settings import Settings
from ticketlab.core.training.student_code import StudentCode


class Parts:
    """Making one runs the file. Where the file has no such part, the lab's own stands in."""

    def __init__(self, code: StudentCode, settings: Settings, inputs: int, teams: int) -> None:
        self.code, self.inputs, self.teams = code, inputs, teams
        self._supplied = supplied.Supplied(settings)
        # Not "__main__": what the file does when it is run by itself is not for the lab.
        self._module = sys.modules["student_code"] = ModuleType("student_code")
        self._module.__file__ = code.path
        linecache.cache[code.name] = (0, None, code.source.splitlines(keepends=True), code.name)
        with self.running(""):
            exec(compile(code.source, code.name, "exec"), vars(self._module))

    def has(self, part: str) -> bool:
        """`part` is a name such as `predict` or `EarlyStopping.restore`."""
        name, _, method = part.partition(".")
        found = getattr(self._module, name, None)
        return found is not None and (not method or hasattr(found, method))

    def make_network(self) -> nn.Module:
        with self.running("make_network"):
            network = self._part("make_network")(self.inputs, self.teams)
            if not isinstance(network, nn.Module):
                raise BrokenContract(f"make_network must return an nn.Module, not {_a(network)}.")
            with in_mode(network, training=False), torch.no_grad():
                self._check_shape("The network", network(torch.zeros(2, self.inputs)), 2)
            return network

    def make_optimizer(self, network: nn.Module) -> torch.optim.Optimizer:
        with self.running("make_optimizer"):
            optimizer: torch.optim.Optimizer = self._part("make_optimizer")(network)
            if not hasattr(optimizer, "step"):
                given = _a(optimizer)
                raise BrokenContract(f"make_optimizer must return an optimizer, not {given}.")
            return optimizer

    def train_epoch(
        self, network: nn.Module, optimizer: object, batches: Iterable[tuple[Tensor, Tensor]]
    ) -> None:
        with self.running("train_epoch"):
            self._part("train_epoch")(network, optimizer, batches)

    def predict(self, network: nn.Module, x: Tensor) -> Tensor:
        with self.running("predict"):
            given: Tensor = self._part("predict")(network, x)
            self._check_shape("predict", given, len(x))
            # NaN passes here: it comes of a run that has diverged, and the lab says that.
            if (given < 0).any() or ((given.sum(1) - 1).abs() > 0.02).any():
                raise BrokenContract(
                    "predict must give probabilities, which add up to 1 for each ticket. "
                    "Apply softmax(dim=1) to the scores."
                )
            return given

    def make_rule(self, patience: int) -> "Rule":
        with self.running("EarlyStopping"):
            own = self._module.EarlyStopping(patience) if self.has("EarlyStopping") else None
        return Rule(self, own, supplied.EarlyStopping(patience))

    def _part(self, name: str) -> Any:
        return getattr(self._module if self.has(name) else self._supplied, name)

    @contextmanager
    def running(self, part: str) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            raise as_code_error(error, self.code, part) from None

    def _check_shape(self, giver: str, given: object, tickets: int) -> None:
        if not isinstance(given, Tensor) or given.shape != (tickets, self.teams):
            raise BrokenContract(
                f"{giver} must give a tensor of shape (tickets, teams), here "
                f"({tickets}, {self.teams}). It gave {_a(given)}."
            )


class Rule:
    """The student's `EarlyStopping`. If it has no `restore`, the lab keeps the best weights."""

    def __init__(self, parts: Parts, own: Any, labs: supplied.EarlyStopping) -> None:
        self._parts = parts
        self._stopper = labs if own is None else own
        self._restorer = own if hasattr(own, "restore") else labs

    def should_stop(self, valid_loss: float, network: nn.Module) -> bool:
        with self._parts.running("EarlyStopping.should_stop"):
            if self._restorer is not self._stopper:
                self._restorer.should_stop(valid_loss, network)
            if not hasattr(self._stopper, "should_stop"):
                raise BrokenContract("EarlyStopping needs should_stop(self, valid_loss, network).")
            return bool(self._stopper.should_stop(valid_loss, network))

    def restore(self, network: nn.Module) -> None:
        with self._parts.running("EarlyStopping.restore"):
            self._restorer.restore(network)


def _a(given: object) -> str:
    if isinstance(given, Tensor):
        return f"a tensor of shape {tuple(given.shape)}"
    return "None (is the return missing?)" if given is None else f"a {type(given).__name__}"
