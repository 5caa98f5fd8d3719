"""How everything here is timed."""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

SECONDS = 1.5


def per_second(step: Callable[[], Any], seconds: float = SECONDS, warm_up: int = 3) -> float:
    """Calls a second: the mean, so that what happens only now and then counts too."""
    for _ in range(warm_up):
        step()
    begun, calls = time.perf_counter(), 0
    while calls < 4 or time.perf_counter() - begun < seconds:
        step()
        calls += 1
    return calls / (time.perf_counter() - begun)


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a function in a process of its own, since other programs bring their own OpenGL context and threads."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
