"""`ticketlab suspects` and `ticketlab augment`: better training tickets, for a person to review."""

from pathlib import Path

import click

from ticketlab.core.errors import LabError
from ticketlab.core.settings import AUTOMATIC_KINDS, SETTINGS
from ticketlab.core.tickets import Source
from ticketlab.tui.cli.options import json_option, source_options
from ticketlab.tui.cli.output import emit, progress, read_tickets, say, show, terminal_width
from ticketlab.tui.exports import write_csv
from ticketlab.tui.views.words import count


@click.command()
@source_options
@click.option("--top", metavar="N", type=click.IntRange(1), default=20, show_default=True)
@json_option
def suspects(source: Source | None, top: int, as_json: bool) -> None:
    """List the training tickets whose label is probably wrong."""
    dataset = read_tickets(source)
    with progress("Judging each ticket"):
        from ticketlab.core.suspects import find_suspects

        found = find_suspects(dataset)[:top]
    if as_json:
        for suspect in found:
            id, text, label = suspect.ticket
            emit(id=id, text=text, label=label, suggested=suspect.suggested, score=suspect.score)
        return
    from ticketlab.tui.views.suspects import suspects_table

    show(suspects_table(found, terminal_width() or 200))
    say(f"To train without them: ticketlab train --without-suspects {len(found)}")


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
    """Write changed copies of the training tickets to a CSV file."""
    from ticketlab.core.augment import AUTOMATIC, Rule, parse_swaps
    from ticketlab.core.review import Review, own_swaps, read_swaps
    from ticketlab.tui.views.review import evidence_sentence

    wanted = set(kinds.lower().replace(",", " ").split())
    if not wanted or not wanted <= {*AUTOMATIC_KINDS, "swap"}:
        raise LabError(f"--kinds takes any of {','.join(AUTOMATIC_KINDS)},swap, not {kinds!r}.")
    checked_seed = int(SETTINGS["seed"].parse(seed))
    given = parse_swaps("\n".join(swap)) + (read_swaps(swaps) if swaps else [])
    if given and "swap" not in wanted:
        raise LabError("To use these swaps, add swap to --kinds.")
    dataset = read_tickets(source)
    rules: list[Rule] = [rule for name, rule in AUTOMATIC.items() if name in wanted]
    if "swap" in wanted:
        if not (given := given or own_swaps(dataset)):
            raise LabError("Say what to swap: --swap 'kettle>lamp', or --swaps FILE.")
        rules += dict.fromkeys(given)

    rows = []
    for rule in rules:
        review = Review.of(rule, dataset.train, checked_seed)
        if review.held and review.evidence:
            fate = "Written all the same." if risky else "Left out; --risky writes it."
            say(f"{rule.name}: {evidence_sentence(review.evidence)} {fate}")
        if risky or not review.held:
            rows += [(*copy, ticket.text) for ticket, copy in review.pairs]
    write_csv(out, ["source_id", "text", "team", "rule", "original"], rows)
    print(f"Wrote {count(len(rows), 'copy', 'copies')} to {out}.")
