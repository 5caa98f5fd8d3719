"""What every system is."""

import re
from typing import ClassVar, Literal

import esper

from components.component import Component
from components.world import World

Stage = Literal["physics", "senses", "brains", "metabolism", "reproduction", "evolution", "upkeep"]


class System(esper.Processor):
    """One rule, applied to whole columns once a frame. A system keeps no state and never names another."""

    stage: ClassVar[Stage]  # Where a plugin's system runs. The schedule places our own.
    needs: ClassVar[tuple[type[Component], ...]] = ()  # It is left out of a scene where no kind has all of these.
    events: ClassVar[tuple[str, ...]] = ()  # Those that a plugin's system records, so that `check` knows of them.
    reads: ClassVar[tuple[type[Component], ...]] = ()
    writes: ClassVar[tuple[type[Component], ...]] = ()

    @classmethod
    def name(cls) -> str:
        """What `profile` calls it: `GaitSystem` is `gait`."""
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower().removesuffix("_system")

    @classmethod
    def applies(cls, world: World) -> bool:
        return any(all(component in table for component in cls.needs) for table in world.tables.values())

    def process(self, world: World) -> None:
        raise NotImplementedError
