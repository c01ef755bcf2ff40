"""The Textual app. It wires the tabs and the keys to the lab, and computes nothing."""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import Any

from textual.app import App
from textual.binding import Binding
from textual.filter import LineFilter
from textual.message import Message

from ticketlab.core.errors import LabError
from ticketlab.tui.main_screen import MainScreen
from ticketlab.tui.state.lab import Lab, Options, Request
from ticketlab.tui.state.playback import PACES
from ticketlab.tui.terminal.filters import Ascii, SixteenColours

_FRAME_SECONDS = 0.02
_HOLD_SECONDS = 0.04  # the longest that a frame waits for a quick background job


class Call(Message):
    def __init__(self, callback: Callable[[], None]) -> None:
        super().__init__()
        self.callback = callback


class LabApp(App[LabError]):
    """Its result is the error that kept it from starting, if there was one."""

    CSS_PATH = "lab.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("q", "quit"), Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, request: Request, options: Options) -> None:
        self._last_touches: list[LineFilter] = [Ascii()] if options.ascii else []
        super().__init__(ansi_color=True)
        if self.console.color_system == "standard":
            self._last_touches.append(SixteenColours())
        self.theme = "ansi-dark"
        self.animation_level = "none"
        self.lab = Lab(self, request, options)
        self._main = MainScreen(self.lab)
        self._drawn_at = self._asked_at = self._held_at = 0.0
        self._wake_up: asyncio.TimerHandle | None = None

    def get_default_screen(self) -> MainScreen:
        return self._main

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._last_touches]

    def on_ready(self) -> None:
        self.lab.start()  # only now: loading torch would hold up the first frame

    def on_unmount(self) -> None:
        self.lab.close()

    def in_background(self, job: Callable[[], None]) -> None:
        # A finished worker lives until the next full collection, and must not keep a router alive.
        waiting = [job]
        self.run_worker(lambda: waiting.pop()(), thread=True, description="")

    def on_screen_thread(self, callback: Callable[[], None]) -> None:
        self.post_message(Call(callback))

    def could_not_start(self, error: LabError) -> None:
        from ticketlab.core.reading.columns import UnclearColumns  # noqa: PLC0415 - a slow import

        if isinstance(error, UnclearColumns) and not self.lab.request.resumed:
            self._main.action_dialog("columns:ColumnPicker", error)
        else:
            self.exit(error)

    def go_to_tab(self, name: str) -> None:
        async def go() -> None:
            await self._main.action_tab(name)
            self._changed()  # the guide may be waiting for this very tab

        self.call_next(go)

    async def run_action(self, action: Any, *args: Any, **options: Any) -> bool:
        """Every key's action comes through here, so none has to ask for a redraw."""
        self.lab.error = self.lab.hint = ""
        handled = True
        try:
            handled = await super().run_action(action, *args, **options)
        except LabError as error:
            self.lab.complain(error)
        self._changed(by_key=True)
        return handled

    async def action_quit(self) -> None:
        self.lab.close()  # the worker tidies up while the screen is put back
        self.exit()

    def on_call(self, message: Call) -> None:
        message.callback()
        self._changed()

    def _changed(self, by_key: bool = False) -> None:
        next_epoch = self._keep_playing()
        self.lab.send_orders()
        if self.lab.guidance:
            self.lab.guidance.check(self._main.tab.showing())
        # A screen at rest is drawn at once, and a burst of changes shares one frame. A step's
        # epoch is usually a millisecond away, so the key itself needs no frame of its own.
        wait = self._drawn_at + _FRAME_SECONDS - time.monotonic()
        stepping = self.lab.playback.waiting and not self.lab.playback.playing
        if by_key and stepping and self.lab.playback.wanted == len(self.lab.playback.history) + 1:
            wait = _FRAME_SECONDS
        if wait <= 0 and self.screen_stack == [self._main] and not self._main.tab.ready():
            self._held_at = self._held_at or time.monotonic()
            wait = self._held_at + _HOLD_SECONDS - time.monotonic()
        if wait <= 0:
            self._draw()
        self._wake_up_in([seconds for seconds in (wait, next_epoch) if seconds > 0])

    def _wake_up_in(self, waits: list[float]) -> None:
        # Not `set_timer`, which skips its one tick if a busy thread has made it late.
        if self._wake_up:
            self._wake_up.cancel()
        if waits:
            loop = asyncio.get_running_loop()
            self._wake_up = loop.call_later(min(waits), self.on_screen_thread, lambda: None)

    def _draw(self) -> None:
        if self.is_running and self.screen_stack:
            getattr(self.screen, "draw", self._main.draw)()
        self._drawn_at, self._held_at = time.monotonic(), 0

    def _keep_playing(self) -> float:
        """Asks for the next epoch if it is due. Gives the seconds until then, if it is not."""
        playback = self.lab.playback
        if playback.waiting or not playback.playing:
            return 0
        wait = self._asked_at + PACES[playback.pace] - time.monotonic()
        if wait <= 0:
            self._asked_at = time.monotonic()
            playback.tick()
        return wait
