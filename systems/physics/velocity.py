"""Motors that move in any direction."""

import numpy as np
from numba import njit

from components.body.motor import Velocity
from components.component import Array
from components.pose import Pose
from components.world import World
from systems.system import System


class VelocitySystem(System):
    """Sets each creature's velocity from its outputs, and turns it to face that way."""

    needs = (Velocity,)
    writes = (Pose,)

    def process(self, world: World) -> None:
        for table in world.tables_with(Velocity):
            motor, pose = table[Velocity], table[Pose]
            _glide(motor.outputs, motor.speed, motor.momentum, pose.heading, pose.velocity)


@njit(cache=True)
def _glide(outputs: Array, speed: Array, momentum: Array, heading: Array, velocity: Array) -> None:
    for row in range(len(outputs)):
        for axis in range(2):
            velocity[row, axis] = speed[row] * outputs[row, axis] + momentum[row] * velocity[row, axis]
        if velocity[row, 0] or velocity[row, 1]:
            heading[row] = np.arctan2(-velocity[row, 0], velocity[row, 1])
