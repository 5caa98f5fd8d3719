"""A call, packed for another process."""

import io
import os
import pickle
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache, lru_cache
from typing import Any

from components.errors import Failure
from components.scene.scene import Scene
from engine import plugins
from engine.process import collecting_seldom
from engine.runs.keeper import versions

TRIES = 3  # A task that has outlived this many workers is taken to be what kills them.
SCENES = 8  # So many are kept, packed or unpacked, since each generation has the same one.

_packed: dict[int, tuple[Scene, bytes]] = {}  # By `id`, which stays the scene's while it is held here.


@cache
def release() -> str | None:
    """None in a checkout that is not installed."""
    return versions().get("formicary")


def pack(function: Callable[[Any], Any], argument: Any) -> bytes:
    """The call is pickled apart, since it can be unpickled only once the plugins have declared their classes."""
    Packer(call := io.BytesIO()).dump((function, argument))
    return pickle.dumps((release(), plugins.loaded(), call.getvalue()))


class Packer(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if type(thing) is not Scene:
            return NotImplemented
        if not (known := _packed.get(id(thing))):
            if len(_packed) >= SCENES:
                _packed.clear()
            known = _packed[id(thing)] = thing, pickle.dumps(thing)
        return _unpacked, (known[1],)


@lru_cache(SCENES)
def _unpacked(scene: bytes) -> Scene:
    return pickle.loads(scene)


def attempt(function: Callable[[Any], Any], argument: Any) -> Future[Any]:
    """Makes the call here, and gives its end as a worker would."""
    call: Future[Any] = Future()
    try:
        call.set_result(function(argument))
    except Exception as error:
        call.set_exception(error)
    return call


@collecting_seldom()
def perform(task: bytes) -> Any:
    os.environ.setdefault("FORMICARY_THREADS", "1")  # A worker has one core, unless the user knows better.
    sender, needed, call = pickle.loads(task)
    if sender and release() not in (None, sender):
        raise Failure(f"a worker has Formicary {release()}, and this command has {sender}; install the same on both")
    if needed != plugins.loaded():
        _unpacked.cache_clear()  # Those scenes hold the old plugins' classes.
    plugins.adopt(needed)
    function, argument = pickle.loads(call)
    with plugins.blaming():
        return function(argument)
