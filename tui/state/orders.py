"""What the lab and its worker thread tell each other."""

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ticketlab.core.errors import LabError
from ticketlab.core.state import State
from ticketlab.core.tickets import Ticket

if TYPE_CHECKING:
    from ticketlab.core.preparing.plan import Plan


@dataclass(frozen=True)
class Report:
    plan: "Plan"
    state: State | None = None
    doubtful: Ticket | None = None  # the validation ticket to ask the kept router first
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
