"""Threads that share a frame's large kernels. Work is cut by rows, and no result depends on where."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, Self, TypeVar

from components.errors import BadInput
from components.storage.allowance import usable_cores

A = TypeVar("A")
T = TypeVar("T")
GRAIN = 300.0  # Microseconds of work that are worth waking a thread for.
SPARE = 4  # Shares beyond one for each thread, so that none idles long, and each fits the processor's cache.
MOST = 16  # Threads. More would only queue for Python's lock.


_held: list[int] = []  # The counts of the `held_to` blocks that are open.


@cache
def allowed_cores() -> int:
    """As many as FORMICARY_THREADS says, or all that this process may use."""
    if asked := os.environ.get("FORMICARY_THREADS"):
        if not (asked.isdecimal() and 1 <= int(asked) <= MOST):
            raise BadInput(f"FORMICARY_THREADS={asked}: set it to a whole number from 1 to {MOST}, or unset it")
        return int(asked)
    return usable_cores()


def threads() -> int:
    return min(_held[-1] if _held else allowed_cores(), MOST)


@contextmanager
def held_to(count: int) -> Iterator[None]:
    """So many threads for a while, since the other cores are taken."""
    _held.append(count)
    try:
        yield
    finally:
        _held.pop()


@cache
def _helpers(count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count, "formicary")


if hasattr(os, "register_at_fork"):  # A forked process has none of its parent's threads.
    os.register_at_fork(after_in_child=_helpers.cache_clear)


class Shares:
    """A job on some rows that would take one core about so many microseconds. Its kernels must be `nogil`.

    Once its `with` block is left, even by Ctrl-C, no helper is still at work on it.
    """

    def __init__(self, microseconds: float, rows: int) -> None:
        self.count = max(min(int(microseconds / GRAIN), threads() + SPARE, rows), 1)
        self._offered: list[Future[Any]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        for future in [future for future in self._offered if not future.cancel()]:
            future.exception()

    def cut(self, rows: int) -> list[slice]:
        return [slice(rows * share // self.count, rows * (share + 1) // self.count) for share in range(self.count)]

    def map(self, work: Callable[[A], T], parts: Iterable[A]) -> Iterator[T]:
        """Like `map`, while helpers work ahead. They get each part as soon as `parts` gives it."""
        return map(work, parts) if 1 in (self.count, threads()) else self._together(work, parts)

    def each(self, work: Callable[[A], object], parts: Iterable[A]) -> None:
        for _ in self.map(work, parts):
            pass

    def _together(self, work: Callable[[A], T], parts: Iterable[A]) -> Iterator[T]:
        """Runs parts on the helper threads. The caller takes any that none has begun, instead of waiting."""
        jobs, own, ahead = [], {}, 0
        for part in parts:
            self._offered.append(future := _helpers(threads() - 1).submit(work, part))
            jobs.append((part, future))
        for turn, (_, future) in enumerate(jobs):
            while ahead < len(jobs) and not future.done():
                if jobs[ahead][1].cancel():
                    own[ahead] = work(jobs[ahead][0])
                ahead += 1
            yield own.pop(turn) if turn in own else future.result()
