"""Panda3D's settings hold for the whole process, which may be a user's. So ours last only while we call it."""

from collections.abc import Iterator
from contextlib import contextmanager

from panda3d.core import load_prc_file_data, unload_prc_file

# With no ShowBase to collect them, cached transforms would pile up in every frame. Whatever steps Bullet or draws needs
# this, since a transform that was made without the cache must never be composed with it.
UNCACHED = "transform-cache false"


@contextmanager
def configured(*settings: str) -> Iterator[None]:
    """Lines of a PRC file, for one block or, as a decorator, for one call."""
    page = load_prc_file_data("formicary", "\n".join(settings))
    try:
        yield
    finally:
        unload_prc_file(page)
