"""Ctrl-C and SIGTERM: noted at once, and acted on between frames, where a run can stop whole."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Request:
    """A flag without a lock. An `Event` would deadlock if a second signal came while the first was setting it."""

    def __init__(self) -> None:
        self._set = False

    def set(self) -> None:
        self._set = True

    def clear(self) -> None:
        self._set = False

    def is_set(self) -> bool:
        return self._set


asked = Request()


class Interrupted(Exception):
    """An episode was given up because the user asked to stop."""


@contextmanager
def deferred() -> Iterator[None]:
    """Makes the two signals set `asked` in place of ending the process. Only the main thread gets signals.

    It can be nested, and the outermost forgets the request.
    """
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) is _note:
        yield
        return
    before = {number: signal.signal(number, _note) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        asked.clear()


def _note(*signalled: object) -> None:
    asked.set()
