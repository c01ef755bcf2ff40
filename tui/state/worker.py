"""The thread that owns the run."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from ticketlab.core.storage.store import Store
from ticketlab.tui.state.orders import Orders, Report

if TYPE_CHECKING:
    from ticketlab.core.preparing.plan import Plan


class Worker:
    """Takes orders from the screen's thread, and works on the latest plan in its own."""

    def __init__(
        self,
        store: Store,
        threads: int,
        post: Callable[[Report], None],
        printed: Callable[[str], None],
    ) -> None:
        self._store, self._threads, self._post, self._printed = store, threads, post, printed
        self._orders = Orders(threading.Condition())
        self.tidy = threading.Event()  # set while no run has files staged
        self.tidy.set()

    def order(self, plan: "Plan", wanted: int, carry_on: bool) -> None:
        """Bring this plan's run to that many epochs, dropping any other."""
        orders = self._orders
        with orders.changed:
            if not orders.quitting:
                orders.plan, orders.wanted, orders.carry_on = plan, wanted, carry_on
            orders.changed.notify()

    def quit(self) -> None:
        with self._orders.changed:
            self._orders.plan, self._orders.quitting = None, True
            self._orders.changed.notify()

    def run(self) -> None:
        orders, done = self._orders, None
        while True:
            with orders.changed:
                while orders.plan is done and not orders.quitting:
                    orders.changed.wait()
                if orders.quitting:
                    return
                done = orders.plan
            assert done
            # It loads numpy, which the first frame must not wait for.
            from ticketlab.tui.state.stepping import Stepping  # noqa: PLC0415

            try:
                stepping = Stepping(done, orders, self._post)
                stepping.run(self._store, self._threads, self.tidy.clear, self._printed)
            finally:
                self.tidy.set()
