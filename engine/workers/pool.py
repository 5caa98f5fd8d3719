"""Worker processes on this machine."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Any

from components.errors import Failure
from engine import interruption, process
from engine.workers.tasks import TRIES, perform

_working = threading.Lock()  # Held, in a worker, during a task.


class Pool:
    """Each worker is an executor of its own, so that its death breaks one task only. They start when first needed."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._context = multiprocessing.get_context("spawn")
        # Closing the pipe stops the workers. An Event would hang on one that was killed while it waited.
        self._listening, self._going = self._context.Pipe(duplex=False)
        self._waiters = ThreadPoolExecutor(size)
        self._idle: LifoQueue[ProcessPoolExecutor | None] = LifoQueue()
        for _ in range(size):
            self._idle.put(None)

    def submit(self, task: bytes) -> Future[Any]:
        return self._waiters.submit(self._see_through, task)

    def close(self) -> None:
        """Interrupts the tasks under way, and waits until they have saved."""
        self._going.close()
        self._waiters.shutdown(cancel_futures=True)
        workers = [self._idle.get() for _ in range(self._idle.qsize())]
        with ThreadPoolExecutor(self.size) as ending:  # Each takes a moment to leave.
            ending.map(ProcessPoolExecutor.shutdown, filter(None, workers))
        self._listening.close()

    def _see_through(self, task: bytes) -> Any:
        worker = self._idle.get()
        try:
            for _ in range(TRIES):
                if self._going.closed or interruption.asked.is_set():
                    raise interruption.Interrupted
                worker = worker or ProcessPoolExecutor(1, self._context, _begin, (self._listening,))
                if os.name == "posix":  # A new process inherits this, so that Ctrl-C cannot break its imports.
                    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                try:
                    return worker.submit(_perform, task).result()
                except BrokenProcessPool:
                    worker.shutdown()
                    worker = None
            raise Failure(
                f"{TRIES} workers in a row died on the same task. If memory ran out, use fewer --workers; "
                'a script that asks for workers needs `if __name__ == "__main__":`'
            )
        finally:
            self._idle.put(worker)


def _begin(listening: Connection) -> None:
    process.claim()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_listen, args=(listening,), daemon=True).start()


def _listen(listening: Connection) -> None:
    """Passes on the parent's wish to stop. If the parent is gone, nobody else would end this process."""
    with suppress(OSError):
        listening.poll(None)
    interruption.asked.set()
    if parent := multiprocessing.parent_process():
        parent.join()
    with _working:
        os._exit(1)


def _perform(task: bytes) -> Any:
    with _working:
        return perform(task)
