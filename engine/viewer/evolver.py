"""A run's generations, played flat out in another process while a window shows their brains."""

import multiprocessing
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from components.errors import BadInput, Failure
from engine import interruption, plugins, process
from engine.runs.generations import Generations
from engine.runs.logs import Row
from engine.runs.opening import resume
from engine.runs.run import Limits
from engine.viewer.rehearsal import Cast
from engine.workers import Crew

NEWS_SECONDS = 1.0
WINDOW_CORES = 1  # Left free, so that the window stays smooth.


@dataclass(frozen=True)
class News:
    cast: Cast
    rows: list[Row]  # The latest of metrics.
    notices: list[str]


class Evolver:
    """Resumes a closed run up to its hand-over. If this process dies, the other saves and ends too."""

    def __init__(self, folder: Path, limits: Limits, options: dict[str, Any], crew: Crew) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        arguments = (
            theirs,
            folder,
            replace(limits, handover=True),
            options,
            plugins.loaded(),
            (crew.workers, crew.scheduler),
        )
        self._process = context.Process(target=_evolve, args=arguments, name="evolution")
        before = signal.signal(signal.SIGINT, signal.SIG_IGN)  # Inherited, so that Ctrl-C cannot break its imports.
        try:
            self._process.start()
        finally:
            signal.signal(signal.SIGINT, before)
        theirs.close()
        self.folder = folder  # It changes if the user renames the folder.
        self.summary: dict[str, Any] | None = None  # Set once it has stopped, saved and let go of the folder.

    def news(self, wait: float = 0.0) -> News | None:
        """The latest since the last call. Raises whatever ended the other process."""
        latest = None
        while self.summary is None and self._pipe.poll(wait):
            try:
                message = self._pipe.recv()
            except (EOFError, ConnectionError):
                self._process.join()
                raise ChildProcessError(f"the evolving process ended with status {self._process.exitcode}") from None
            if isinstance(message, Exception):
                raise message
            if isinstance(message, News):
                latest = message
            elif isinstance(message, Path):
                self.folder = message
            else:
                self.summary = message
        return latest

    def stop(self, reason: str) -> dict[str, Any]:
        """Has it save under a `stop_reason`, unless it has stopped by itself, and waits for its summary."""
        with suppress(OSError):
            self._pipe.send(reason)
        while self.summary is None:
            self.news(wait=1.0)
        self._pipe.close()
        return self.summary


def _evolve(
    pipe: Connection,
    folder: Path,
    limits: Limits,
    options: dict[str, Any],
    added: list[plugins.Plugin],
    hands: tuple[int | None, str | None],
) -> None:
    process.claim()
    asked = ["interrupted"]

    def listen() -> None:
        with suppress(EOFError, OSError):
            asked.append(pipe.recv())
        interruption.asked.set()

    outcome: dict[str, Any] | Exception
    with interruption.deferred(), ThreadPoolExecutor(1) as post:  # Sending waits for the window; evolving must not.
        threading.Thread(target=listen, daemon=True).start()
        try:
            plugins.adopt(added)
            with plugins.blaming(), Crew(*hands, spare=WINDOW_CORES) as crew, resume(folder, **options) as run:
                crew.serve(run)
                sent, sending = 0.0, post.submit(lambda: None)
                while not (reason := run.stop_reason(limits)):
                    with suppress(interruption.Interrupted):
                        run.advance(limits)
                    if sending.done() and time.monotonic() > sent + NEWS_SECONDS:
                        assert isinstance(run.phase, Generations)
                        news = News(Cast.of(run.phase), list(run.recent), list(run.notices))
                        sent, sending = time.monotonic(), post.submit(pipe.send, news)
                outcome = run.finish(asked[-1] if reason == "interrupted" else reason)
                post.submit(pipe.send, run.folder.path)
        except (BadInput, Failure, OSError, MemoryError) as error:
            outcome = error
        post.submit(pipe.send, outcome)
