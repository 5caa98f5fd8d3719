"""The workers of a Dask cluster. Tasks carry all that they need, so no disk is shared."""

import logging
import threading
import warnings
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from typing import Any

from components.errors import BadInput, Failure
from engine import interruption
from engine.workers.tasks import perform

try:
    import distributed
except ImportError:
    raise BadInput("--scheduler needs Dask: pip install 'formicary[dask]'") from None

CONNECT_SECONDS = 10

# In a worker, however many threads it has, tasks take turns in one: esper's world and OpenGL's context belong to it.
_turn, _player = threading.Lock(), ThreadPoolExecutor(1)


class Cluster:
    """Dask itself gives a dead worker's tasks to the others."""

    def __init__(self, address: str) -> None:
        self.address = address
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BadInput(f"--scheduler {address}: cannot connect ({error}); give `tcp://HOST:PORT`") from None
        except TypeError:  # How Dask says that it has no key.
            raise BadInput(f"--scheduler {address}: TLS needs your key; name its settings in DASK_CONFIG") from None
        self._quiet = ExitStack()
        self._quiet.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", "Sending large graph")  # What was scattered would die with its worker.

    @property
    def size(self) -> int:
        """The workers that have joined so far."""
        with suppress(OSError):
            return len(self._client.nthreads()) if self._client.status == "running" else 0
        return 0

    def submit(self, task: bytes) -> Future[Any]:
        ours: Future[Any] = Future()

        def finish(theirs: distributed.Future) -> None:
            if ours.set_running_or_notify_cancel():
                try:
                    succeeded, outcome = theirs.result()
                except BaseException as error:  # Not the task's own: its workers died, or the scheduler did.
                    succeeded, outcome = False, Failure(f"the cluster at {self.address} lost a task: {error}")
                (ours.set_result if succeeded else ours.set_exception)(outcome)

        try:
            self._client.submit(_perform, task, pure=False).add_done_callback(finish)
        except Exception as error:
            ours.set_exception(Failure(f"the cluster at {self.address} takes no more tasks: {error}"))
        return ours

    def close(self) -> None:
        """The scheduler then cancels this client's tasks."""
        log = logging.getLogger("distributed.client")
        was, log.disabled = log.disabled, True  # If the scheduler is gone, Dask logs a traceback for giving up on it.
        try:
            self._client.close()
        finally:
            log.disabled = was
            self._quiet.close()


def _perform(task: bytes) -> tuple[bool, Any]:
    """Dask cannot stop a task that has begun, so this one looks whether it is still wanted."""
    state = distributed.get_worker().state.tasks[distributed.worker.thread_state.key]
    with _turn:
        interruption.asked.clear()
        playing = _player.submit(perform, task)
        while not wait([playing], timeout=0.2).done:
            if state.state == "cancelled":
                interruption.asked.set()
    error = playing.exception()
    if isinstance(error, interruption.Interrupted):  # It was given up, and so has no result.
        raise distributed.Reschedule
    return (False, error) if error else (True, playing.result())
