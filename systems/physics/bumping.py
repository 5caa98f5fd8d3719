"""Bumpers."""

from components.classic.bumper import Bumper
from components.pose import Pose, Size
from components.space.nearness import Capsules, obstructed
from components.world import World
from systems.system import System


class Bumping(System):
    """Cancels each move whose path touches an obstacle. One that touches already may still move away from it."""

    needs = (Bumper,)
    reads = (Bumper, Size)
    writes = (Pose,)

    def process(self, world: World) -> None:
        for table in world.tables_with(Bumper):
            pose, obstacles = table[Pose], [world.tables[kind] for kind in table[Bumper].against]
            paths = Capsules.along(table, slice(None), pose.velocity[:, :2] * world.step, table[Size].radius)
            pose.velocity[obstructed(world, paths, obstacles)] = 0
