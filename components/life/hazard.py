"""What hurts."""

from collections.abc import Iterator

from components.component import Column, Component, KindName, column, setting
from components.scene.kind import Kind
from components.scene.scene import Scene


class Hazard(Component):
    """Drains the energy of those whose `size` touches its own. Of several of one kind, only the worst counts."""

    to: list[KindName] = setting(..., "The kinds that it harms.", min_length=1)
    drain: Column = column(1.0, "The energy that they lose each second.", low=0)

    def problems(self, kind: Kind, scene: Scene) -> Iterator[tuple[str, str]]:
        for name in self.to:
            if "metabolism" not in scene.kinds[name]:
                yield "to", f"kind {name} has no energy to lose; give it a `metabolism`"
