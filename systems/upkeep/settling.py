"""The end of a frame."""

from components.world import World
from systems.system import System


class Settling(System):
    """Moves the clock on, and carries out the frame's spawns and removals."""

    def process(self, world: World) -> None:
        for table in world.tables.values():
            if table.senses and world.due(table):
                table.note_inputs(lasting=world.intervals[table.name] > 1)
        world.frame += 1
        world.settle()
