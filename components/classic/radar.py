"""A sense of direction to things, which nothing blocks."""

from collections.abc import Iterator
from typing import Literal

from components.component import Component, KindName, setting
from components.scene.kind import Kind
from components.scene.scene import Scene


class Radar(Component):
    """The strongest reading in each of some equal sectors all around. Sector 0 is centred ahead, and 1 is to its left.

    It cannot tell its kinds apart, and sees through everything. The control for `radars.NAME` is called `no-NAME`.
    """

    key = "radars"
    named = True
    apart = True

    of: list[KindName] = setting(..., "The kinds that it senses.", min_length=1)
    sectors: int = setting(4, "How many, each a channel.", ge=1, le=360)
    range: float = setting(20.0, "Metres between centres, beyond which it senses nothing.", gt=0, le=1e6)
    reads: Literal["nearness", "seen"] = setting("nearness", "From 0 at `range` to 1 at no distance; or always 1.")
    times: str | None = setting(None, "A per-entity setting of what is sensed, such as `look.glow`, to multiply by.")

    def senses(self) -> list[str]:
        return [str(sector) for sector in range(self.sectors)]

    def problems(self, kind: Kind, scene: Scene) -> Iterator[tuple[str, str]]:
        for name in self.of if self.times is not None else ():
            if self.times not in (columns := scene.kinds[name].columns()):
                yield "times", f"kind {name} has no such per-entity setting; choose from {', '.join(columns)}"
