"""Lives that follow each other in one seat of an episode."""

from collections.abc import Iterator

import numpy as np

from components.component import Component, State, setting
from components.scene.kind import Kind
from components.scene.scene import Scene


class Succession(Component):
    """In an episode, replaces each creature in its seat by a newborn with the same genome, and no state of the old."""

    seconds: float = setting(400.0, "How long a life lasts.", gt=0, le=1e9)
    staggered: bool = setting(True, "Cut the first lives, so that an arena's replacements are evenly spread.")
    within: float = setting(2.0, "Metres from another of its arena within which a newborn appears.", ge=0, le=1e6)

    born = State("The first frame of the seat's latest newborn, or 0 before there is one.", dtype=np.int64)
    ends = State("The frame at which the next newborn takes over, or 0 until that is settled.", dtype=np.int64)

    def problems(self, kind: Kind, scene: Scene) -> Iterator[tuple[str, str]]:
        if not any(scene.kinds[name] is kind for name in scene.creatures):
            yield "", "only a creature has a seat; to bring back anything else, give it `lifespan` and `regrow`"
