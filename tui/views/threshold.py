"""What a stored threshold does, in words."""

from typing import TYPE_CHECKING

from ticketlab.tui.views.formatting import count, percent

if TYPE_CHECKING:
    from ticketlab.core.analysis.threshold import ThresholdEffect


def threshold_sentence(run_id: str, threshold: float) -> str:
    if not threshold:
        return f"Run {run_id} has no threshold: only a ticket with no known word is unsure."
    return f"Run {run_id} marks answers below {threshold} as unsure."


def effect_sentence(effect: "ThresholdEffect", kind: str) -> str:
    tickets = count(effect.to_person + effect.routed, f"{kind} ticket".strip())
    to_person = f"{effect.to_person:,} of {tickets} ({percent(effect.share_to_person)})"
    goes = "goes" if effect.to_person == 1 else "go"
    rest = f", and {percent(effect.accuracy)} of the other {effect.routed:,} are right"
    return f"{to_person} {goes} to a person{rest if effect.routed else ''}."
