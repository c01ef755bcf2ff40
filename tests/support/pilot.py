"""The real app, driven by keys and read from its screen."""

import asyncio
import re
import time
from contextlib import asynccontextmanager
from unittest.mock import patch

from textual import events

from support.runs import QUICK
from ticketlab.core.storage.store import Store
from ticketlab.core.tickets import Source
from ticketlab.tui.app import LabApp
from ticketlab.tui.state.lab import Options, Request


class Student:
    def __init__(self, pilot):
        self.pilot, self.app, self.lab = pilot, pilot.app, pilot.app.lab

    @property
    def screen(self):
        return "\n".join(row.text.rstrip() for row in self.app.screen._compositor.render_strips())

    @property
    def prose(self):
        """The screen with its borders and line breaks taken out."""
        return " ".join(re.sub("[│║]", " ", self.screen).split())

    async def press(self, *keys):
        """Waits until each key is handled. Textual's own wait, for an idle processor, is slow."""
        with patch("textual.app.wait_for_idle", lambda _: asyncio.sleep(0)):
            for key in keys:
                await self.pilot.press(key)
                for _ in range(3):  # a key goes down to a widget, and then back up to the app
                    await self.pilot.pause(0)
        await self.pilot.pause(0.03)  # keys that come close together share the next frame

    async def type(self, text):
        self.app.post_message(events.Paste(text))
        await self.press("enter")

    async def fill_in(self, **settings):
        """Types these into the open settings form, and presses enter."""
        await self.see("Presets")
        for name, value in settings.items():
            self.app.screen.query_one(f"#{name}").focus()
            await self.see(f"▸ {name.replace('_', ' ')}")
            await self.press(*str(value))
        await self.press("enter")

    async def see(self, pattern, timeout=60):
        await self.until(lambda: re.search(pattern, self.prose), timeout, pattern)
        return re.search(pattern, self.prose)

    async def until(self, condition, timeout=60, what="the condition"):
        end = time.monotonic() + timeout
        while not condition():
            assert self.app.is_running, self.app.return_value
            assert time.monotonic() < end, f"never saw {what}:\n{self.screen}"
            await asyncio.sleep(0.03)

    async def train_to_the_stop(self):
        self.lab.playback.wanted = self.lab.settings.epochs
        await self.press("space")
        await self.see("Stopped at")

    async def settle(self):
        await self.pilot.pause(0.1)


@asynccontextmanager
async def open_lab(place="bundled", settings=QUICK, size=(80, 24), request=None, **options):
    app = LabApp(request or Request(Source(str(place)), settings), Options(Store.at(), **options))
    async with app.run_test(size=size) as pilot:
        yield Student(pilot)
    assert app.lab.worker.tidy.wait(30)
