"""A class for the network, batch norm, SGD, and a `predict` that puts the mode back."""

from dataclasses import dataclass, field

import torch
import torch.nn.functional as F
from torch import nn


class Router(nn.Module):
    def __init__(self, inputs, teams):
        super().__init__()
        self.first, self.norm, self.last = (
            nn.LazyLinear(24),
            nn.BatchNorm1d(24),
            nn.Linear(24, teams),
        )

    def forward(self, x):
        hidden = F.dropout(F.gelu(self.norm(self.first(x))), 0.1, self.training)
        return self.last(hidden).log_softmax(1)


make_network = Router


def make_optimizer(network):
    groups = [
        {"params": [p for p in network.parameters() if p.dim() > 1], "weight_decay": 0.001},
        {"params": [p for p in network.parameters() if p.dim() == 1]},
    ]
    return torch.optim.SGD(groups, lr=0.01, momentum=0.9)


def train_epoch(network, optimizer, batches):
    total = 0
    for x, y in batches:
        loss = F.nll_loss(network.forward(x), y)
        loss.backward()
        optimizer.step()
        network.zero_grad(set_to_none=False)
        total += loss.item()
    print(f"mean loss {total / len(batches):.3f}")


@torch.inference_mode()
def predict(network, x):
    was = network.training
    probabilities = network.train(False)(x).exp()
    network.train(was)
    return probabilities


@dataclass
class EarlyStopping:
    patience: int
    losses: list = field(default_factory=list)

    def should_stop(self, valid_loss, network):
        self.losses.append(valid_loss)
        since = len(self.losses) - 1 - self.losses.index(min(self.losses))
        if since == 0:
            self.best = {name: w.clone() for name, w in network.state_dict().items()}
        if since == self.patience:
            self.restore(network)
            return True
        return None

    def restore(self, network):
        network.load_state_dict(self.best)


if __name__ == "__main__":
    raise SystemExit("This is for running the file by itself.")
