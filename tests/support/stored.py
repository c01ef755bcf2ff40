"""Short ways to stored runs, and to the subcommands without a new process."""

import json

from click.testing import CliRunner

from support.runs import QUICK
from ticketlab.core.run import Run
from ticketlab.tui.cli.lab import lab


def stepped(dataset, store, epochs, settings=QUICK, **options):
    run = Run(dataset, settings, store, **options)
    for _ in range(epochs):
        run.step()
    return run


def train_for(*arguments, **options):
    with stepped(*arguments, **options) as run:
        return run.state


def lengths(store):
    return {run.id: len(run.history) for run in store.runs()}


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def edit_json(file, change):
    """`change` is given each line's object, and alters it."""
    objects = [json.loads(line) for line in file.read_text().splitlines()]
    for each in objects:
        change(each)
    file.write_text("".join(f"{json.dumps(each)}\n" for each in objects))


def command(*words, status=0):
    """A LabError is raised, where the real process would print it."""
    done = CliRunner().invoke(lab, list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def objects_of(*words):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    lines = command(*words, "--json").stdout.splitlines()
    return [json.loads(line, parse_constant=refuse) for line in lines]


def json_of(*words):
    """The last object that the command prints."""
    return objects_of(*words)[-1]
