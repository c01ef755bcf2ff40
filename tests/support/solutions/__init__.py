"""Right solutions to the exercises, each written in another way, and mistakes to plant in them."""

import time
from contextlib import suppress
from pathlib import Path

import psutil

from ticketlab.core.training.student_code import StudentCode

RIGHT = ("plain", "classes", "by_hand", "on_disk")


def solution(name="plain", *changes):
    """`changes` are (old, new) pairs."""
    source = Path(__file__).with_name(f"{name}.py").read_text()
    for old, new in changes:
        assert old in source, old
        source = source.replace(old, new, 1)
    return StudentCode("my_router.py", source)


def written(code, folder=Path()):
    (folder / code.name).write_text(code.source)
    return folder / code.name


def line_of(code, text):
    return next(n for n, line in enumerate(code.source.split("\n"), 1) if text in line)


def assert_all_end(processes):
    deadline = time.monotonic() + 10
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.05)


# For each check, changes to the plain solution that only this check should find.
MISTAKES = {
    "learns": {
        "no step": ("        optimizer.step()\n", ""),
        "no backward": ("        loss.backward()\n", ""),
        "cleared too late": ("loss.backward()", "loss.backward(); optimizer.zero_grad()"),
        "learning rate 0": ("lr=0.001", "lr=0"),
        "tiny learning rate": ("lr=0.001", "lr=1e-8"),
        "climbs": ("loss.backward()", "(-loss).backward()"),
        "softmax twice": ("nn.Linear(512, teams),", "nn.Linear(512, teams), nn.Softmax(1),"),
    },
    "zero_grad": {
        "never": ("        optimizer.zero_grad()\n", ""),
        "not called": ("optimizer.zero_grad()", "optimizer.zero_grad"),
    },
    "dropout": {
        "none": ("        nn.Dropout(0.5),\n", ""),
        "p 0": ("nn.Dropout(0.5)", "nn.Dropout(0)"),
    },
    "train_mode": {
        "never set": ("    network.train()\n", ""),
        "wrong mode": ("network.train()", "network.eval()"),
    },
    "eval_mode": {
        "never set": ("    network.eval()\n", ""),
        "not called": ("network.eval()", "network.eval"),
    },
    "no_grad": {
        "none": ("with torch.no_grad():", "if True:"),
        "detached": (
            "with torch.no_grad():\n        return network(x).softmax(dim=1)",
            "return network(x).softmax(dim=1).detach()",
        ),
    },
    "decay": {
        "none": ("weight_decay=0.05", "weight_decay=0"),
        "Adam": ("AdamW", "Adam"),
    },
    "stops": {
        "a tie is a best": ("valid_loss < self", "valid_loss <= self"),
        "NaN is a best": ("valid_loss < self.best_loss", "not valid_loss >= self.best_loss"),
        "no reset": ("            self.waited = 0\n", ""),
        "one late": (">= self.patience", "> self.patience"),
        "one early": (">= self.patience", ">= self.patience - 1"),
        "a margin": ("< self.best_loss", "< self.best_loss - 1e-4"),
        "starts at 1": ("math.inf", "1.0"),
        "starts at 0": ("math.inf", "0"),
        "own patience": ("self.patience = patience", "self.patience = 5"),
        "against the last": ("self.waited += 1", "self.waited += 1; self.best_loss = valid_loss"),
    },
    "restores": {
        "no copy": ("copy.deepcopy(network.state_dict())", "network.state_dict()"),
        "shallow copy": ("copy.deepcopy", "copy.copy"),
        "does nothing": ("network.load_state_dict(self.best_weights)", "pass"),
        "keeps the first": ("weights = copy", "weights = self.best_weights or copy"),
    },
}
