"""One face for this process, a local pool and a cluster."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Any, Self, TypeVar

from components.errors import BadInput
from engine import interruption, plugins
from engine.content import Content, check_memory
from engine.workers.pool import Pool
from engine.workers.tasks import pack

if TYPE_CHECKING:
    from engine.runs.run import Run
    from engine.workers.cluster import Cluster

A = TypeVar("A")
R = TypeVar("R")
MOST_WORKERS = 1024
MOST_WAITING = 64  # Tasks sent ahead of the workers. Each is held in memory until it is done.


class Crew:
    """So many local processes, or the cluster at an address. One worker is this process. Closed by `with`."""

    def __init__(self, workers: int = 1, scheduler: str | None = None) -> None:
        if not 1 <= workers <= MOST_WORKERS:
            raise BadInput(f"--workers {workers}: must be from 1 to {MOST_WORKERS}")
        if scheduler is not None and (workers > 1 or not scheduler.strip()):
            raise BadInput("give --workers N for this machine, or --scheduler with a cluster's address; not both")
        self.workers, self.scheduler, self._closed = workers, scheduler, False
        self._others: Pool | Cluster | None = Pool(workers) if workers > 1 else None
        if scheduler is not None:
            from engine.workers import cluster

            self._others = cluster.Cluster(scheduler)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops what is under way. Local workers save first."""
        was, self._closed = self._closed, True
        if self._others and not was:
            self._others.close()

    def check_memory(self, content: Content) -> None:
        if self.workers > 1:
            check_memory(content.scene(), self.workers)

    def advice(self) -> list[str]:
        """What the user should know before waiting."""
        if self.scheduler and self._others and not self._others.size:
            return [f"the cluster at {self.scheduler} has no workers yet; waiting for one"]
        return []

    def finished(self, function: Callable[[A], R], items: Iterable[A]) -> Iterator[tuple[int, Future[R]]]:
        """Each item's place and its call, as the calls end. Raises `Interrupted` once the user asks to stop."""
        waiting, going = enumerate(items), dict[Future[R], int]()
        room = self._others.size + MOST_WAITING if self._others else 1
        try:
            while True:
                for index, item in itertools.islice(waiting, room - len(going)):
                    going[self._submit(function, item)] = index
                if not going:
                    return
                for future in wait(going, 0.1, FIRST_COMPLETED).done:
                    yield going.pop(future), future
                if interruption.asked.is_set() or self._closed:
                    raise interruption.Interrupted
        finally:
            for future in going:
                future.cancel()

    def map(self, function: Callable[[A], R], items: Iterable[A]) -> list[R]:
        """As the built-in `map`, in the items' order."""
        if not self._others:
            return list(map(function, items))
        results = {index: future.result() for index, future in self.finished(function, items)}
        return [results[index] for index in range(len(results))]

    def overlap(self, function: Callable[[A], R], items: list[A]) -> Iterator[R]:
        """A `map` for calls that do little but wait for this crew, so that together they keep it busy."""
        if not self._others:
            return map(function, items)
        threads = ThreadPoolExecutor(max(len(items), 1))
        results = threads.map(function, items)
        threads.shutdown(wait=False)
        return results

    def serve(self, run: "Run") -> None:
        """Plays a run's batches from now on, and tells it where the workers cannot help."""
        if not self._others:
            return

        def tell(notice: str) -> None:
            if notice not in run.notices:
                run.notices.append(notice)

        def spread(function: Callable[[Any], Any], batches: list[Any]) -> Iterable[Any]:
            if len(batches) < max(self.workers, 2):
                arenas, size = sum(batch.arenas for batch in batches), run.phase.scene.world.batch
                remedy = (
                    f"a lower world.batch than {size:,} makes more" if arenas > len(batches) else "`sweep` uses all"
                )
                tell(f"a generation's {arenas} arena(s) are {len(batches)} batch(es), each for one worker; {remedy}")
            return map(function, batches) if len(batches) == 1 and not self.scheduler else self.map(function, batches)

        if run.phase.name == "realtime":
            tell(
                "real time is one world, which plays in this process; workers help generations, `evaluate` and `sweep`"
            )
        else:
            run.mapper = spread
            run.notices += self.advice()

    def _submit(self, function: Callable[[A], R], item: A) -> Future[R]:
        if self._closed:
            raise interruption.Interrupted
        if self._others:
            return self._others.submit(pack(function, item))
        future: Future[R] = Future()
        try:
            with plugins.blaming():
                future.set_result(function(item))
        except Exception as error:
            future.set_exception(error)
        return future
