"""The default: this process does the work, and once there proves to be enough of it, the other cores join in."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TypeVar

from components.scene.scene import Scene
from components.storage.allowance import usable_memory
from components.storage.cores import held_to
from engine import interruption, plugins
from engine.content.memory import ENGINE, memory_needed
from engine.playing.episodes import Episode, Outcome, play_batch
from engine.workers.tasks import attempt, pack
from engine.workers.volunteers import Volunteers

A = TypeVar("A")
R = TypeVar("R")
PATIENCE = 4.0  # Seconds of work after which others are started: about what their start takes.
LEAST_SHARE = 0.01  # Seconds of an episode that are worth sending to another process.
MEMORY_SHARE = 0.5  # Of the memory allowed. The user has other programs too.
AHEAD = 64  # Tasks that wait for each worker while this process is busy with one of its own.


class Machine:
    """Shares episodes or whole runs among some cores. Each process has threads for the cores that are left over."""

    def __init__(self, cores: int, *, alone: bool = False) -> None:
        self.cores, self._processes = cores, 1 if alone else cores
        self._others: Volunteers | None = None
        self._waited = 0.0  # Seconds of work so far that could have been shared.
        self._effort = 0.0  # What the last episode took, over all its processes.
        self._lanes = 1

    @property
    def size(self) -> int:
        return 1 + len(self._others.ready) if self._others else 1

    def close(self) -> None:
        if self._others:
            self._others.close()

    def make_room(self, scene: Scene) -> None:
        """Uses no more processes than can each hold a scene."""
        fitting = int(MEMORY_SHARE * usable_memory()) // (ENGINE + sum(memory_needed(scene).values()))
        self._processes = max(min(self._processes, fitting), 1)

    def lanes(self, episode: Episode) -> int:
        """How many processes are to play an episode, whose batches come next. A GPU is left to one."""
        if episode.device != "cpu":
            self._processes = 1
        if episode.arenas > 1 and not self._others and self._processes > 1:
            self.make_room(episode.scene)
            self._enlist(episode.arenas, replace(episode.part(slice(1)), frames=2, shelf=None))
        self._lanes = max(min(self.size, episode.arenas, int(self._effort / LEAST_SHARE)), 1)
        return self._lanes

    def play(self, function: Callable[[Episode], Outcome], batches: list[Episode]) -> list[Outcome]:
        begun, lanes = time.monotonic(), self._lanes
        if lanes > 1:
            with closing(self._shared(function, [replace(each, shelf=None) for each in batches], lanes)) as calls:
                results = {index: call.result() for index, call in calls}
            outcomes = [results[index] for index in range(len(batches))]
        else:
            with self._calling(len(batches) > 1 or batches[0].arenas > 1):
                outcomes = list(map(function, batches))
        self._effort = lanes * (time.monotonic() - begun)
        return outcomes

    def finished(self, function: Callable[[A], R], items: Sequence[A]) -> Generator[tuple[int, Future[R]], None, None]:
        """Long tasks, such as whole runs, as they end."""
        self._enlist(len(items), None)
        with self._calling(True):
            yield from self._shared(function, items, min(self._processes, max(len(items), 1)))

    def _enlist(self, tasks: int, sample: Episode | None) -> None:
        if plugins.strays():
            self._processes = 1
        if not self._others and (others := min(self._processes, tasks) - 1) > 0:
            self._others = Volunteers(others, pack(_warm_up, sample))

    @contextmanager
    def _calling(self, divisible: bool) -> Iterator[None]:
        """Calls the others once patience runs out, also in the middle of a long task."""
        if not (self._others and divisible and self._waited <= PATIENCE):
            yield
            return
        begun, alarm = time.monotonic(), threading.Timer(PATIENCE - self._waited, self._others.call)
        alarm.start()
        try:
            yield
        finally:
            alarm.cancel()
            self._waited += time.monotonic() - begun
            if self._waited >= PATIENCE:
                self._others.call()

    def _shared(
        self, function: Callable[[A], R], items: Iterable[A], lanes: int
    ) -> Generator[tuple[int, Future[R]], None, None]:
        """This process does the first, and then each that no worker has begun."""
        work, coming = partial(_with_threads, self.cores // lanes, function), enumerate(items)
        offered: deque[tuple[int, A, Future[R]]] = deque()
        try:
            own = next(coming, None)
            while own or offered:
                if self._others:
                    more = islice(coming, AHEAD * lanes - len(offered))
                    offered += [(index, item, self._others.submit(pack(work, item))) for index, item in more]
                if own:
                    yield own[0], attempt(work, own[1])
                else:
                    wait([call for *_, call in offered], 0.1, "FIRST_COMPLETED")
                for _ in range(len(offered)):
                    index, item, call = offered.popleft()
                    if call.done():
                        yield index, call
                    else:
                        offered.append((index, item, call))
                if interruption.asked.is_set():
                    raise interruption.Interrupted
                place = next((place for place, (*_, call) in enumerate(offered) if call.cancel()), None)
                if place is None:
                    own = next(coming, None)
                else:
                    own = offered[place][:2]
                    del offered[place]
        finally:
            for *_, call in offered:
                call.cancel()


def _with_threads(count: int, function: Callable[[A], R], item: A) -> R:
    with held_to(count):
        return function(item)


def _warm_up(sample: Episode | None) -> int:
    """Loads the libraries and kernels that an episode needs."""
    if sample:
        _with_threads(1, play_batch, sample)
    return os.getpid()
