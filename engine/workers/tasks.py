"""A call, packed for another process."""

import os
import pickle
from collections.abc import Callable
from functools import cache
from typing import Any

from components.errors import Failure
from engine import plugins
from engine.process import collecting_seldom
from engine.runs.keeper import versions

TRIES = 3  # A task that has outlived this many workers is taken to be what kills them.


@cache
def release() -> str | None:
    """None in a checkout that is not installed."""
    return versions().get("formicary")


def pack(function: Callable[[Any], Any], argument: Any) -> bytes:
    """The call is pickled apart, since it can be unpickled only once the plugins have declared their classes."""
    return pickle.dumps((release(), plugins.loaded(), pickle.dumps((function, argument))))


@collecting_seldom()
def perform(task: bytes) -> Any:
    os.environ.setdefault("FORMICARY_THREADS", "1")  # A worker has one core, unless the user knows better.
    sender, needed, call = pickle.loads(task)
    if sender and release() not in (None, sender):
        raise Failure(f"a worker has Formicary {release()}, and this command has {sender}; install the same on both")
    plugins.adopt(needed)
    function, argument = pickle.loads(call)
    with plugins.blaming():
        return function(argument)
