"""Ctrl-C and SIGTERM: noted at once, and acted on between frames, where a run can stop whole."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

asked = threading.Event()


class Interrupted(Exception):
    """An episode was given up because the user asked to stop."""


@contextmanager
def deferred() -> Iterator[None]:
    """Makes the two signals set `asked` in place of ending the process. Only the main thread gets signals."""
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, lambda *_: asked.set()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        asked.clear()
