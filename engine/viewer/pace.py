"""How many frames of the world each picture is worth."""

import math
import time
from collections import deque
from collections.abc import Iterator

SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, math.inf)  # Times real time; the last is flat out.
DRAWING_SHARE = 0.1  # Of the clock, when flat out.
YIELDING_SHARE = 0.2  # Of the clock, for drawing and playing both, when flat out beside evolution.
FASTEST, SLOWEST = 1 / 60, 1 / 33  # Seconds from one picture to the next, where the machine keeps up.


class Pace:
    def __init__(self, speed: float = 1.0) -> None:
        self.speed, self.paused = speed, False
        self.yielding = False  # Evolution goes on elsewhere, so flat out leaves most of the time to that.
        self.steps = 0  # Frames asked for while paused.
        self.share = 1.0  # How far through the last frame the picture is.
        self.elapsed = 0.0  # Clock seconds since the picture before.
        self._begun = self._played = time.monotonic()
        self._drawing = 0.01  # seconds
        self._history: deque[tuple[float, float]] = deque(maxlen=30)  # Clock and world seconds, by picture.

    def shift(self, by: int) -> None:
        """To the next speed up or down."""
        faster, slower = [s for s in SPEEDS if s > self.speed], [s for s in SPEEDS if s < self.speed]
        self.speed = min(faster, default=self.speed) if by > 0 else max(slower, default=self.speed)
        self._history.clear()

    def frames(self, step: float) -> Iterator[bool]:
        """Yields, for each frame to play now, whether it is one of the last two. Those it has no time for drop."""
        now = time.monotonic()
        self.elapsed, self._begun = now - self._begun, now
        flat_out, played = self.speed == math.inf and not self.paused, 0
        ample = flat_out and not self.yielding
        deadline = now + (min(max(self._drawing / DRAWING_SHARE, SLOWEST), 1.0) if ample else SLOWEST)
        owed = self.steps + 1 if self.paused else self.share + min(self.elapsed, 0.25) * min(self.speed, 1e9) / step
        while owed > 1 and (not played or self.paused or time.monotonic() < deadline):
            owed, played = owed - 1, played + 1
            yield owed <= 2
        self.share, self.steps, self._played = min(owed, 1), 0, time.monotonic()
        self._history.append((self.elapsed, played * step))

    def rest(self) -> None:
        """Waits for the next picture. A slow machine draws fewer, and leaves the time to evolution."""
        now = time.monotonic()
        self._drawing += 0.3 * (now - self._played - self._drawing)
        period = min(max(3 * self._drawing, FASTEST), SLOWEST)
        if self.yielding and self.speed == math.inf and not self.paused:
            period = min((now - self._begun) / YIELDING_SHARE, 0.5)
        time.sleep(max(self._begun + period - now, 0))

    def label(self) -> str:
        clock, world = (sum(each) for each in zip((1e-9, 0), *self._history, strict=True))
        if self.paused:
            return "paused"
        if self.speed == math.inf:
            return f"flat out: {world / clock:,.0f}x"
        behind = self.speed >= 2 and len(self._history) > 20 and world / clock < 0.8 * self.speed
        return f"{self.speed:g}x speed" + (f" (gets {world / clock:.0f}x)" if behind else "")
