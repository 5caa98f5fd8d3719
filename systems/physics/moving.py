"""Movement, and the edges of the world."""

import numpy as np
from numba import njit

from components.body.body import Body
from components.body.motor import Motor
from components.component import Array
from components.pose import Pose, Size
from components.world import World
from systems.system import System


class Moving(System):
    """Moves everything by its velocity. Walls stop it at its radius, and a wrapped edge brings it round."""

    reads = (Size,)
    writes = (Pose,)

    def process(self, world: World) -> None:
        space = world.scene.world
        for table in world.tables.values():
            if len(table) and (Motor in table or (Body in table and not table[Body].fixed)):
                pose, edges = table[Pose], (space.edges == "walls", space.edges == "wrap")
                _move(pose.position, pose.velocity, pose.moved, table[Size].radius, *space.size, *edges, world.step)
                if Motor not in table:
                    pose.velocity = 0  # What was pushed stops when the push does.


@njit(cache=True)
def _move(
    position: Array,
    velocity: Array,
    moved: Array,
    radius: Array,
    width: float,
    depth: float,
    walls: bool,
    wrap: bool,
    step: float,
) -> None:
    for row in range(len(position)):
        for axis in range(2):
            side = depth if axis else width
            to, room = position[row, axis] + velocity[row, axis] * step, max(side / 2 - radius[row], 0.0)
            if walls and abs(to) > room:
                to, velocity[row, axis] = np.copysign(room, to), 0.0
            moved[row, axis] = to - position[row, axis]
            position[row, axis] = to - side * np.floor(to / side + 0.5) if wrap else to
