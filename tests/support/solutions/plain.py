"""The starter, with each exercise done as its last hint says."""

import copy
import math

import torch
from torch import nn


def make_network(inputs, teams):
    return nn.Sequential(
        nn.Linear(inputs, 512),
        nn.ReLU(),
        nn.Dropout(0.5),
        nn.Linear(512, teams),
    )


def make_optimizer(network):
    return torch.optim.AdamW(network.parameters(), lr=0.001, weight_decay=0.05)


def train_epoch(network, optimizer, batches):
    network.train()
    for x, y in batches:
        loss = nn.functional.cross_entropy(network(x), y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()


def predict(network, x):
    network.eval()
    with torch.no_grad():
        return network(x).softmax(dim=1)


class EarlyStopping:
    def __init__(self, patience):
        self.patience = patience
        self.best_loss = math.inf
        self.waited = 0
        self.best_weights = None

    def should_stop(self, valid_loss, network):
        if valid_loss < self.best_loss:
            self.best_loss = valid_loss
            self.waited = 0
            self.best_weights = copy.deepcopy(network.state_dict())
        else:
            self.waited += 1
        return self.waited >= self.patience

    def restore(self, network):
        network.load_state_dict(self.best_weights)
