"""Things that pass, and things that come back."""

from collections.abc import Iterator

from components.component import Column, Component, column
from components.scene.kind import Kind
from components.scene.scene import Scene


class Lifespan(Component):
    """Removes an entity at a set age."""

    seconds: Column = column(10.0, "How long it lasts.", low=0)


class Regrow(Component):
    """Brings back something eaten, caught or expired, in the same place and with the same settings."""

    spent = ("times",)

    times: Column = column(1.0, "How many more times it comes back.", low=0)
    after: Column = column(1.0, "Seconds until it does.", low=0)

    def problems(self, kind: Kind, scene: Scene) -> Iterator[tuple[str, str]]:
        if any(scene.kinds[name] is kind for name in scene.creatures):
            yield "", "a creature has one life; to replace those that die, give its spawner `keep` and `delay`"
