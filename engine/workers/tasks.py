"""A call, packed for another process."""

import os
import pickle
from collections.abc import Callable
from typing import Any

from engine import plugins
from engine.process import collecting_seldom

TRIES = 3  # A task that has outlived this many workers is taken to be what kills them.


def pack(function: Callable[[Any], Any], argument: Any) -> bytes:
    """The call is pickled apart, since it can be unpickled only once the plugins have declared their classes."""
    return pickle.dumps((plugins.loaded(), pickle.dumps((function, argument))))


@collecting_seldom()
def perform(task: bytes) -> Any:
    os.environ.setdefault("FORMICARY_THREADS", "1")  # A worker has one core, unless the user knows better.
    needed, call = pickle.loads(task)
    plugins.adopt(needed)
    function, argument = pickle.loads(call)
    with plugins.blaming():
        return function(argument)
