"""What the guide needs of the lab. The lab owns the guide, so the guide does not import it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from ticketlab.core.preparing.plan import Plan
from ticketlab.core.settings import Settings
from ticketlab.core.state import State
from ticketlab.core.variants import Variant
from ticketlab.tui.state.asked_ticket import AskedTicket
from ticketlab.tui.state.code import Workbench
from ticketlab.tui.state.comparison_table import Background, ComparisonTable
from ticketlab.tui.state.playback import Playback


class GuidedLab(Background, Protocol):
    guide_file: Path | None
    plan: Plan | None
    state: State
    playback: Playback
    doing: str
    asked: AskedTicket
    comparison_table: ComparisonTable
    workbench: Workbench

    @property
    def settings(self) -> Settings: ...

    @property
    def variant(self) -> Variant: ...

    def open_variant(self, variant: Variant, train: bool = True) -> None: ...

    def with_controls(self, presets: Sequence[str]) -> list[Variant]: ...

    def go_to_tab(self, name: str) -> None: ...


def is_training(lab: GuidedLab) -> bool:
    return bool(lab.doing) or lab.playback.playing or lab.playback.waiting
