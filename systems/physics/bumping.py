"""Bumpers."""

import numpy as np

from components.classic.bumper import Bumper
from components.pose import Pose, Size
from components.space.nearness import Capsules, touching
from components.world import World
from systems.system import System


class Bumping(System):
    """Cancels each move whose path touches an obstacle. One that touches already may still move away from it."""

    needs = (Bumper,)
    reads = (Bumper, Size)
    writes = (Pose,)

    def process(self, world: World) -> None:
        for table in world.tables_with(Bumper):
            pose, radius = table[Pose], table[Size].radius
            move = pose.velocity * (world.step, world.step, 0)
            ends = np.stack([pose.position, pose.position + move], 1)[:, None]
            paths = Capsules(table, ends, radius[:, None], float((radius + np.hypot(*move.T[:2])).max()))
            for others in (world.tables[kind] for kind in table[Bumper].against):
                if len(others):
                    rows, _, _, points = touching(world, paths, Capsules.of(others, level=True))
                    pose.velocity[rows[(points * move[rows, :2]).sum(1) > 0]] = 0
