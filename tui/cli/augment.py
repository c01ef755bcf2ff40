"""`ticketlab augment`: changed copies of the training tickets, for a person to read."""

from pathlib import Path

import click

from ticketlab.core.augment.approval import Approval, own_swaps, read_swaps
from ticketlab.core.augment.rules import AUTOMATIC, Rule, parse_swaps
from ticketlab.core.errors import LabError
from ticketlab.core.settings import AUTOMATIC_KINDS, SETTINGS
from ticketlab.core.tickets import Source
from ticketlab.tui.cli.options import source_options
from ticketlab.tui.cli.output import read_tickets, say, write_out
from ticketlab.tui.exports import check_table_name
from ticketlab.tui.views.formatting import count
from ticketlab.tui.views.swaps import evidence_sentence


@click.command()
@source_options
@click.option("--kinds", metavar="K,K", required=True, help="Of numbers, typos and swap.")
@click.option("--swap", metavar="A>B", multiple=True, help="A swap, or a list: A,B,C. Repeatable.")
@click.option("--swaps", metavar="F", type=click.Path(path_type=Path), help="A file of swaps.")
@click.option("--risky", is_flag=True, help="Also write the copies of swaps that are held back.")
@click.option("--seed", metavar="N", default="0", show_default=True)
@click.option("--out", metavar="F", type=click.Path(path_type=Path), required=True)
def augment(
    source: Source | None,
    kinds: str,
    swap: tuple[str, ...],
    swaps: Path | None,
    risky: bool,
    seed: str,
    out: Path,
) -> None:
    wanted = set(kinds.lower().replace(",", " ").split())
    if not wanted or not wanted <= {*AUTOMATIC_KINDS, "swap"}:
        raise LabError(f"--kinds takes any of {','.join(AUTOMATIC_KINDS)},swap, not {kinds!r}.")
    checked_seed = int(SETTINGS["seed"].parse(seed))
    given = parse_swaps("\n".join(swap)) + (read_swaps(swaps) if swaps else [])
    if given and "swap" not in wanted:
        raise LabError("To use these swaps, add swap to --kinds.")
    check_table_name(out)
    dataset = read_tickets(source)
    rules: list[Rule] = [rule for name, rule in AUTOMATIC.items() if name in wanted]
    if "swap" in wanted:
        if not (given := given or own_swaps(dataset)):
            raise LabError("Say what to swap: --swap 'kettle>lamp', or --swaps FILE.")
        rules += dict.fromkeys(given)

    rows = []
    for rule in rules:
        approval = Approval.of(rule, dataset.train, checked_seed)
        if approval.held and approval.evidence:
            fate = "Written all the same." if risky else "Left out; --risky writes it."
            say(f"{rule.name}: {evidence_sentence(approval.evidence)} {fate}")
        if risky or not approval.held:
            rows += [(*copy, ticket.text) for ticket, copy in approval.pairs]
    write_out(out, ["source_id", "text", "team", "rule", "original"], rows)
    print(f"Wrote {count(len(rows), 'copy', 'copies')} to {out}.")
