"""One call at a time. esper's current world belongs to the process, so two threads at once would mix their worlds."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from engine.process import collecting_seldom

_lock = threading.RLock()


@contextmanager
def in_turn() -> Iterator[None]:
    """Decorates whatever enters a world."""
    with _lock, collecting_seldom():
        yield


def _renew() -> None:
    global _lock
    _lock = threading.RLock()


if hasattr(os, "register_at_fork"):  # The thread that holds the lock may not be in the forked process.
    os.register_at_fork(after_in_child=_renew)
