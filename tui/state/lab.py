"""The lab without its screen: the current run, and all that the tabs share."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from ticketlab.core.errors import LabError, as_lab_error
from ticketlab.core.reading.places import files_have_changed
from ticketlab.core.settings import Settings
from ticketlab.core.state import State
from ticketlab.core.storage.store import Store
from ticketlab.core.storage.stored import StoredRun
from ticketlab.core.system.limits import DEFAULT_THREADS
from ticketlab.core.tickets import BUNDLED, Copy, Dataset, Source
from ticketlab.core.training.history import History
from ticketlab.core.training.student_code import StudentCode
from ticketlab.core.variants import Variant, with_controls
from ticketlab.tui.state.asked_ticket import AskedTicket
from ticketlab.tui.state.code import Workbench
from ticketlab.tui.state.comparison_table import ComparisonTable
from ticketlab.tui.state.orders import Report
from ticketlab.tui.state.playback import DEFAULT_PACE, Playback
from ticketlab.tui.state.worker import Worker
from ticketlab.tui.views.data_summary import columns_sentence
from ticketlab.tui.views.sentences import caveats, replay_sentence

if TYPE_CHECKING:
    from ticketlab.core.preparing.plan import Plan
    from ticketlab.tui.state.guidance import Guidance

Result = TypeVar("Result")


class Host(Protocol):
    """What the lab needs of the app."""

    def in_background(self, job: Callable[[], None]) -> None: ...

    def on_screen_thread(self, callback: Callable[[], None]) -> None:
        """From any thread: call this soon, and then redraw."""

    def could_not_start(self, error: LabError) -> None: ...

    def go_to_tab(self, name: str) -> None: ...


@dataclass(frozen=True)
class Request:
    """A run that the user asks for."""

    source: Source = field(default_factory=Source)
    settings: Settings = field(default_factory=Settings)
    copies: Sequence[Copy] = ()
    resumed: StoredRun | None = None
    epochs: int = 0  # to train at once
    code: StudentCode | None = None

    @classmethod
    def to_resume(cls, run: StoredRun, source: Source | None = None) -> "Request":
        return cls(run.source(source), run.settings, run.copies(), resumed=run)

    @property
    def trained_by(self) -> StudentCode | None:
        """The code to name on the screen. Only `code` is ever run: the user has named that."""
        return self.code or (self.resumed.code if self.resumed else None)

    def playback(self, pace: int = DEFAULT_PACE) -> Playback:
        playback = Playback(self.resumed.history if self.resumed else History(self.settings), pace)
        playback.wanted = max(playback.wanted, self.epochs)
        return playback


@dataclass(frozen=True)
class Options:
    store: Store
    threads: int = DEFAULT_THREADS
    ascii: bool = False
    guide: Path | None = None  # in place of the built-in one


class Lab:
    def __init__(self, host: Host, request: Request, options: Options) -> None:
        self.host, self.options, self.store = host, options, options.store
        self.request, self.threads = request, options.threads
        self.guide_file = options.guide
        self.playback = request.playback()
        self.state = State(self.playback.history)
        self.plan: Plan | None = None  # None until the tickets are read
        self.asked = AskedTicket(self.compute)
        self.comparison_table = ComparisonTable(self)
        self.guidance: Guidance | None = None
        self.doing = "starting"
        self.error = ""  # this and the hint last until the next key
        self.hint = ""
        self.workbench = Workbench(self.redraw, request.code)
        self.worker = Worker(
            self.store,
            options.threads,
            lambda report: self._post(self._receive, report),
            self.workbench.add_printed,
        )
        self._opening: Request | None = None
        self._running: tuple[Request, Playback, State] | None = None  # to go back to
        self._last_report: Report | None = None

    @property
    def settings(self) -> Settings:
        return self.request.settings

    @property
    def teams(self) -> int:
        return self._size("teams") or 2

    @property
    def valid_tickets(self) -> int:
        return self._size("valid")

    def _size(self, of: str) -> int:
        """A stored run knows its sizes before its tickets are read."""
        if self.request.resumed:
            return int(getattr(self.request.resumed.origin.sizes, of))
        return len(getattr(self.plan.dataset, of)) if self.plan else 0

    def start(self) -> None:
        self.host.in_background(self.worker.run)
        self.open(self.request)
        if not self.request.resumed:
            self.compute(lambda: next(self.store.runs(), None), self._mention)

    def close(self) -> None:
        self.worker.quit()
        self.workbench.close()
        self.comparison_table.cancel()
        if self.guidance:
            self.guidance.close()

    def open(self, request: Request) -> None:
        """Go over to another run. If it cannot be had, the present one stays."""
        if self.plan and not self._opening:
            self.playback.playing = False
            self._running = self.request, self.playback, self.state
        if request is not self.request:  # the first one keeps the presses made during start-up
            self.playback = request.playback(self.playback.pace)
        self._opening = self.request = request
        self.state, self.doing = State(self.playback.history), "starting"
        self.asked.follow(None, None)
        self.workbench.forget_run()
        same = self.plan and not request.resumed and self.plan.dataset.source == request.source
        self.compute(
            partial(self._make_plan, request, self.plan.dataset if self.plan and same else None),
            partial(self._opened, request),
            partial(self._not_opened, request),
        )

    def restart(self, settings: Settings | None = None) -> None:
        """From epoch 0, with the copies that the user approved."""
        variant = Variant(settings or self.settings, self.variant.copies)
        code = self.workbench.latest(self.request.code)
        self.open(Request(self.request.source, variant.settings, variant.copies, code=code))

    def try_against_plain(self, changed: Variant) -> None:
        """Train a run on other training tickets, and overlay it on the run without the change."""
        settings = changed.settings.changed({"without_suspects": 0, "augment": "none"})
        plain = Variant(settings, code=changed.code)
        self.comparison_table.show_only([plain, changed])
        self.open_variant(changed)
        self.host.go_to_tab("Compare")

    def open_variant(self, variant: Variant, train: bool = True) -> None:
        settings = variant.settings
        self.open(
            Request(
                self.request.source,
                settings,
                variant.copies,
                epochs=settings.epochs if train else 0,
                code=variant.code,
            )
        )

    def with_controls(self, presets: Sequence[str]) -> list[Variant]:
        """On the present settings, with a patience to show where each would have stopped."""
        patience = self.settings.patience or Settings.patience
        return with_controls(self.settings.changed({"patience": patience}), presets)

    @property
    def variant(self) -> Variant:
        return Variant(self.settings, tuple(self.request.copies), self.request.code)

    def send_orders(self) -> None:
        if self.plan and not self._opening:
            self.worker.order(self.plan, self.playback.wanted, self.playback.carry_on)

    def compute(
        self,
        job: Callable[[], Result],
        done: Callable[[Result], None],
        failed: Callable[[LabError], None] | None = None,
    ) -> None:
        """Do the job in a thread, and hand its result over on the screen's."""

        def work() -> None:
            try:
                self._post(done, job())
            except (LabError, MemoryError) as error:
                self._post(failed or self.complain, as_lab_error(error))

        self.host.in_background(work)

    def complain(self, error: LabError) -> None:
        self.error = str(error)

    def go_to_tab(self, name: str) -> None:
        self.host.go_to_tab(name)

    def redraw(self) -> None:
        """From any thread."""
        self.host.on_screen_thread(lambda: None)

    def _post(self, receiver: Callable[[Result], None], value: Result) -> None:
        self.host.on_screen_thread(partial(receiver, value))

    def _make_plan(self, request: Request, dataset: Dataset | None) -> "Plan":
        # These load numpy, which the first frame must not wait for.
        from ticketlab.core.preparing.plan import make_plan  # noqa: PLC0415
        from ticketlab.core.reading.load import load_dataset  # noqa: PLC0415

        say = partial(self._post, partial(setattr, self, "doing"))
        before, copies = dataset, request.copies
        if dataset is None or files_have_changed(dataset):
            dataset = load_dataset(request.source, say)
        if before and before.train != dataset.train:
            copies = ()  # they were approved with the old texts and labels
        plan = make_plan(dataset, request.settings, copies, request.resumed, say, request.code)
        say("starting")
        return plan

    def _opened(self, request: Request, plan: "Plan") -> None:
        if request is self._opening:
            before, self._opening, self.plan = self.plan, None, plan
            self.request = replace(request, source=plan.dataset.source, copies=plan.corpus.copies)
            self.hint = self.hint or _about_the_tickets(plan, before)
            self.send_orders()
            self.comparison_table.follow(plan.dataset)
            self.compute(partial(self._load_guidance, plan.dataset), self._use_guidance)

    def _load_guidance(self, dataset: Dataset) -> "Guidance":
        importlib.import_module("plotext")  # now, so that the first epoch's chart need not wait
        from ticketlab.tui.state.guidance import Guidance  # noqa: PLC0415

        if self.guidance and self.guidance.dataset.fingerprint == dataset.fingerprint:
            return self.guidance
        return Guidance(self, dataset)

    def _use_guidance(self, guidance: "Guidance") -> None:
        if self.plan and self.plan.dataset.fingerprint == guidance.dataset.fingerprint:
            self.guidance = guidance

    def _not_opened(self, request: Request, error: LabError) -> None:
        if request is not self._opening:
            return
        if self._running is None:
            self.host.could_not_start(error)
            return
        self._opening, (self.request, self.playback, self.state) = None, self._running
        self._receive(self._last_report)
        self.complain(error)

    def _receive(self, report: Report | None) -> None:
        if report is None or report.plan is not self.plan:
            return
        self._last_report = report
        if self._opening:
            return
        self.doing = report.doing
        if report.error:
            self.complain(report.error)
            self.workbench.run_error = report.error if report.plan.code else None
        if report.state:
            if report.state.replay_difference > self.state.replay_difference:
                self.error = replay_sentence(report.state.replay_difference)
            self.state = report.state
            self.playback.arrive(report.state.history)
            self.asked.follow(report.state.kept, report.doubtful)
            self.send_orders()

    def _mention(self, run: object) -> None:
        if isinstance(run, StoredRun) and run.history.ending is None and not self.playback.wanted:
            where = f"epoch {len(run.history)} of {run.settings.epochs}"
            self.hint = f"Your last run is unfinished, at {where}: `o` reopens it."


def _about_the_tickets(plan: "Plan", before: "Plan | None") -> str:
    dataset, said = plan.dataset, caveats(plan.dataset, plan.corpus.vocabulary)
    if before and before.dataset.source.place == dataset.source.place:
        if before.dataset.files != dataset.files:
            tickets = len(dataset.train) + len(dataset.valid) + len(dataset.test)
            said.insert(0, f"The tickets have changed, so they were read again: now {tickets:,}.")
            if before.corpus.copies and not plan.corpus.copies:
                said.append("The copies of the old ones are left out.")
    elif dataset.source.place != BUNDLED:
        said.insert(0, columns_sentence(dataset))
    return " ".join(said).replace("`", "'")  # in a hint, backticks mark keys
