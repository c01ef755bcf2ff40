"""`ticketlab hand-in`: a student's answers, as a file for the instructor."""

from pathlib import Path

import click

from ticketlab.core.errors import LabError
from ticketlab.core.guide.file import read_guide
from ticketlab.core.guide.hand_in import make_hand_in
from ticketlab.core.guide.progress import Progress, latest_source
from ticketlab.core.guide.used import remembered_guide
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.tickets import Source
from ticketlab.tui.cli.classroom import guide_option
from ticketlab.tui.cli.options import current_store, saved_option, source_options
from ticketlab.tui.cli.output import read_tickets, say
from ticketlab.tui.views.formatting import plain
from ticketlab.tui.views.hand_in import summary_sentence, warnings, write_hand_in


@click.command()
@guide_option
@click.option("--name", metavar="N", default="", help="Yours.  [default: your login]")
@click.option(
    "--out", metavar="F.json", type=click.Path(path_type=Path), help="[default: NAME.json]"
)
@source_options
@saved_option
def hand_in(guide: Path | None, name: str, out: Path | None, source: Source | None) -> None:
    """A page to read goes beside it. The guide and the tickets are those that you last used."""
    if out and out.suffix.lower() != ".json":
        raise LabError(f"--out must end in .json, and {out} does not.")
    store = current_store()
    chosen = read_guide(guide or remembered_guide(store))
    last_run = next((run for run in store.runs() if isinstance(run, StoredRun)), None)
    source = source or chosen.source or latest_source(store, chosen)
    dataset = read_tickets(source or (last_run.source() if last_run else None))
    progress = Progress(store, dataset.fingerprint, chosen)
    progress.load()
    made = make_hand_in(chosen, progress, dataset, name)
    file, page = write_hand_in(made, chosen, dataset, out)
    for warning in warnings(made, chosen):
        say(warning)
    print(summary_sentence(made, chosen))
    print(plain(f"Hand in {file}. You can read it in {page}."))
