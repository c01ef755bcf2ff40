"""What the keys do to a run: step, play, review and carry on. No screen, and no threads."""

from ticketlab.core.training.history import Ending, History

PACES = (2.0, 1.0, 0.5, 0.25, 0.1, 0.0)  # seconds from one epoch to the next
DEFAULT_PACE = 2


class Playback:
    def __init__(self, history: History, pace: int = DEFAULT_PACE) -> None:
        self.history = history
        self.wanted = len(history)  # epochs asked for so far
        self.carry_on = history.carried_on
        self.playing = False
        self.pace = pace
        self._reviewed: int | None = None

    @property
    def epoch(self) -> int:
        """The one on the screen."""
        return self._reviewed or len(self.history)

    @property
    def shown(self) -> History:
        return self.history.until(self.epoch)

    @property
    def reviewing(self) -> bool:
        return self.epoch < len(self.history)

    @property
    def waiting(self) -> bool:
        return self.wanted > len(self.history)

    @property
    def can_go_on(self) -> bool:
        return self.history.can_go_on(self.carry_on)

    def step(self) -> None:
        self.playing, self._reviewed = False, None
        self._want(self.wanted + 1)

    def play_or_pause(self) -> None:
        self.playing, self._reviewed = self.can_go_on and not self.playing, None
        self.wanted = min(self.wanted, len(self.history) + 1)  # a pause drops presses that wait
        self.tick()

    def tick(self) -> None:
        """It is time for the next epoch, if playing."""
        if self.playing:
            self._want(len(self.history) + 1)

    def pass_the_stop(self) -> None:
        if self.history.ending is Ending.PATIENCE and not self.carry_on:
            self.carry_on = True
            self.play_or_pause()

    def change_pace(self, faster: int) -> None:
        self.pace = min(max(self.pace + faster, 0), len(PACES) - 1)

    def review(self, epoch: int) -> None:
        self.playing = False
        epoch = max(1, epoch)
        self._reviewed = epoch if epoch < len(self.history) else None

    def arrive(self, history: History) -> None:
        self.history = history
        self.wanted = max(self.wanted, len(history))
        if self._reviewed and self._reviewed >= len(history):
            self._reviewed = None
        if not self.can_go_on:  # presses made before the stop do not pass it
            self.playing, self.wanted = False, len(history)

    def _want(self, epochs: int) -> None:
        if self.can_go_on:
            self.wanted = min(max(self.wanted, epochs), self.history.settings.epochs)
