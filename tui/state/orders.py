"""What the lab and its worker thread tell each other."""

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ticketlab.core.errors import LabError
from ticketlab.core.state import State

if TYPE_CHECKING:
    from ticketlab.core.preparing.plan import Plan


@dataclass(frozen=True)
class Report:
    plan: "Plan"
    state: State | None = None
    doubtful: str = ""  # the validation ticket that the kept router is least sure of
    doing: str = ""
    error: LabError | None = None


@dataclass
class Orders:
    """What the user has asked for. Hold `changed` to alter them, or to wait until they alter."""

    changed: threading.Condition
    plan: "Plan | None" = None
    wanted: int = 0  # epochs
    carry_on: bool = False
    quitting: bool = False
