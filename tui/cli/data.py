"""`ticketlab data`: look at a set of tickets, or download a public one."""

from dataclasses import asdict, replace

import click

from ticketlab.core.analysis.data_summary import data_summary
from ticketlab.core.reading.public import PUBLIC_SETS
from ticketlab.core.settings import Settings
from ticketlab.core.tickets import Source
from ticketlab.tui.cli.options import json_option, source_options
from ticketlab.tui.cli.output import Update, emit, progress, read_tickets, show
from ticketlab.tui.views.data_summary import data_summary_view
from ticketlab.tui.views.formatting import plain, size


@click.group()
def data() -> None:
    pass


@data.command("show")
@click.argument("place", metavar="[D]", required=False, type=click.Path(readable=False))
@source_options
@json_option
def show_data(place: str | None, source: Source | None, as_json: bool) -> None:
    """The columns, teams, splits and flaws of a set of tickets."""
    dataset = read_tickets(source if place is None else replace(source or Source(), place=place))
    with progress("Counting the words"):
        found = data_summary(dataset, Settings())
    if not as_json:
        show(data_summary_view(found))
        return
    emit(
        files={name: asdict(file) for name, file in dataset.files.items()},
        teams=found.per_team,
        lengths=dict(zip(("shortest", "median", "longest"), found.lengths, strict=True)),
        vocabulary=len(found.vocabulary),
        left_out=dataset.left_out,
        notes=dataset.notes,
        conflicts=len(found.conflicts),
        shared={"-".join(pair): n for pair, n in found.shared.items()},
    )


@data.command()
@click.argument("name", type=click.Choice(list(PUBLIC_SETS), case_sensitive=False))
def get(name: str) -> None:
    """Download a public set into your cache, to use as --data NAME."""
    public = PUBLIC_SETS[name]
    with progress(f"Downloading {name}") as update:
        public.download(_DownloadBar(name, update))
    print(f"{public.credit}\nIn {plain(str(public.folder))}. Use it: ticketlab --data {name}")


class _DownloadBar:
    """The part of tqdm that pooch calls."""

    def __init__(self, name: str, update: Update) -> None:
        self._name, self._update = name, update
        self.total = self._done = 0

    def update(self, n_bytes: int) -> None:
        self._done += n_bytes
        share = min(1, self._done / self.total) if self.total else 0
        self._update(f"Downloading {self._name}: {size(self._done)}", share)

    def reset(self) -> None:
        self._done = 0

    close = reset
