"""The recipe in plain dense PyTorch: what the fast path must equal, and is timed against."""

import re
from collections import Counter

import torch
from torch import nn


def dense_inputs(dataset):
    """(x, y) for the training and the validation tickets, with no help from ticketlab."""
    splits = [
        [re.findall(r"[^\W\d_]+|\d+|\S", ticket.text.lower()) for ticket in tickets]
        for tickets in (dataset.train, dataset.valid)
    ]
    seen = Counter(token for tokens in splits[0] for token in tokens)
    column = {token: n for n, token in enumerate(sorted(t for t in seen if seen[t] > 1), 2)}
    inputs = []
    for texts, tickets in zip(splits, (dataset.train, dataset.valid), strict=True):
        y = torch.tensor([dataset.teams.index(ticket.team) for ticket in tickets])
        inputs.append((bags(texts, column, dataset.token_limit), y))
    return inputs


def bags(texts, column, token_limit=None):
    x = torch.zeros(len(texts), len(column) + 2)
    for row, tokens in enumerate(texts):
        times = Counter(column.get(token, 1) for token in tokens[:token_limit])
        x[row, list(times)] = torch.tensor(list(times.values()), dtype=torch.float32)
    return x.log1p_()


class RecipeDropout(nn.Dropout):
    """`nn.Dropout`'s own mask differs between processors; this is the one that the recipe fixes."""

    def forward(self, x):
        if not self.training or not self.p:
            return x
        return x * (torch.rand(x.shape, dtype=torch.float64) < 1 - self.p) / (1 - self.p)


class DenseRouter(nn.Module):
    def __init__(self, columns, hidden, teams, dropout=0.0, dropout_layer=nn.Dropout):
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(columns, hidden), nn.ReLU(), dropout_layer(dropout), nn.Linear(hidden, teams)
        )

    def forward(self, x):
        return self.layers(x)


def hide_words(x, p):
    """Word dropout, with one draw for each entry that is not 0."""
    kept = x != 0
    kept[x != 0] = torch.rand(int(kept.sum()), dtype=torch.float64) < 1 - p
    return x * kept / (1 - p)


def dense_epochs(
    train, valid, teams, settings, dropout_layer=nn.Dropout, fused=None, change=lambda layers: None
):
    """Yields the model, and its training and validation loss, after each epoch."""
    (x, y), loss_of = train, nn.functional.cross_entropy
    torch.manual_seed(settings.seed)
    model = DenseRouter(x.shape[1], settings.hidden, teams, settings.dropout, dropout_layer)
    change(model.layers)
    optimizer = torch.optim.AdamW(
        model.parameters(), settings.lr, weight_decay=settings.weight_decay, fused=fused
    )
    torch.manual_seed(settings.seed)
    for _ in range(settings.epochs):
        model.train()
        for rows in torch.randperm(len(x)).split(settings.batch_size):
            optimizer.zero_grad()
            batch = hide_words(x[rows], settings.word_dropout) if settings.word_dropout else x[rows]
            loss_of(model(batch), y[rows]).backward()
            optimizer.step()
        model.eval()
        with torch.no_grad():
            losses = [loss_of(model(inputs), right).item() for inputs, right in (train, valid)]
        yield model, *losses
