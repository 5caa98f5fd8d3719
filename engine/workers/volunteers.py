"""Worker processes that nobody asked for. They must never make a command slower, so it never waits for their start."""

import sys
import threading
from contextlib import suppress
from importlib.machinery import ModuleSpec
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any

from engine.workers.pool import Pool

_starting = threading.Lock()


class Volunteers(Pool):
    """Each starts after `call`, and takes tasks once it has done `warm_up`. Until then tasks can be taken back."""

    def __init__(self, size: int, warm_up: bytes) -> None:
        super().__init__(size)
        self._context = self._launcher = Launcher()
        self._called, self._closing = threading.Event(), threading.Event()
        self.ready: list[int] = []  # Their process ids.
        for _ in range(size):
            self._waiters.submit(self._warm, warm_up)

    def call(self) -> None:
        self._called.set()

    def close(self) -> None:
        """Those that are still starting have nothing to save, and are not waited for."""
        self._going.close()
        self._closing.set()
        self._called.set()
        if len(self.ready) < self.size:
            self._launcher.kill(sparing=self.ready)
        super().close()

    def _warm(self, task: bytes) -> None:
        self._called.wait()
        with suppress(Exception):
            self.ready.append(self._see_through(task))
            return
        self._closing.wait()  # One that cannot start takes no task, and the others do its share.


class Launcher(SpawnContext):
    """Starts processes that do not import the user's script, which may have no `if __name__ == "__main__":`."""

    def __init__(self) -> None:
        self._processes: list[Unscripted] = []

    def Process(self, *arguments: Any, **options: Any) -> SpawnProcess:  # type: ignore[override]
        self._processes.append(Unscripted(*arguments, **options))
        return self._processes[-1]

    def kill(self, sparing: list[int]) -> None:
        with _starting:
            for process in self._processes:
                if process.pid and process.pid not in sparing:
                    process.kill()


class Unscripted(SpawnProcess):
    def start(self) -> None:
        """`multiprocessing` never imports a main module whose own name is `__main__`, so for a moment it is."""
        main = sys.modules["__main__"]
        with _starting:
            before, main.__spec__ = getattr(main, "__spec__", None), ModuleSpec("__main__", None)
            try:
                super().start()
            finally:
                main.__spec__ = before
