"""It keeps the best weights in a file, and switches only the dropout layer."""

import torch
from torch import nn


def make_network(inputs, teams):
    layers = nn.Dropout(0.1), nn.Linear(inputs, 16), nn.Tanh(), nn.Linear(16, teams)
    return nn.Sequential(*layers)


def make_optimizer(network):
    return torch.optim.AdamW(network.parameters())


def train_epoch(network, optimizer, batches):
    network[0].train()
    for x, y in batches:
        optimizer.zero_grad()
        for half in slice(0, None, 2), slice(1, None, 2):
            nn.CrossEntropyLoss(label_smoothing=0.1)(network(x[half]), y[half]).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()


@torch.no_grad()
def predict(network, x):
    network[0].eval()
    return nn.Softmax(1)(network(x))


class EarlyStopping:
    epoch, best_epoch, best = 0, 0, float("inf")

    def __init__(self, patience):
        self.patience = patience

    def should_stop(self, valid_loss, network):
        self.epoch += 1
        if valid_loss < self.best:
            self.best, self.best_epoch = valid_loss, self.epoch
            torch.save(network.state_dict(), "best.pt")
        return self.epoch - self.best_epoch >= self.patience

    def restore(self, network):
        network.load_state_dict(torch.load("best.pt"), assign=True)
