"""Motors that move along the heading."""

import numpy as np
from numba import njit

from components.body.motor import Drive, Stamina
from components.component import Array
from components.pose import Pose
from components.world import World
from systems.system import System


class Driving(System):
    """Turns each creature, and sets its velocity as far as its acceleration and stamina allow."""

    needs = (Drive,)
    writes = (Drive, Stamina, Pose)

    def process(self, world: World) -> None:
        for table in world.tables_with(Drive):
            motor, pose = table[Drive], table[Pose]
            throttle = motor.outputs[:, 0]
            wanted = throttle * motor.speed if motor.reverse else (throttle + 1) * motor.speed / 2
            if Stamina in table:
                stamina = table[Stamina]
                _tire(wanted, stamina.left, stamina.seconds, stamina.tired, stamina.refill, world.step)
            swerve = motor.outputs[:, 1] * motor.turn
            _drive(wanted, swerve, motor.acceleration, motor.pace, pose.heading, pose.velocity, world.step)


@njit(cache=True)
def _tire(wanted: Array, left: Array, seconds: Array, tired: Array, refill: Array, step: float) -> None:
    for row in range(len(wanted)):
        if abs(wanted[row]) <= tired[row]:
            left[row] = min(left[row] + step / refill[row], 1.0)
        elif left[row] > 1e-9:
            left[row] -= step / seconds[row]
        else:
            wanted[row] = np.copysign(tired[row], wanted[row])


@njit(cache=True)
def _drive(
    wanted: Array, swerve: Array, acceleration: Array, pace: Array, heading: Array, velocity: Array, step: float
) -> None:
    for row in range(len(wanted)):
        most = acceleration[row] * step
        pace[row] += min(max(wanted[row] - pace[row], -most), most)
        turned = heading[row] + np.radians(swerve[row]) * step
        heading[row] = turned - 2 * np.pi * np.rint(turned / (2 * np.pi))
        velocity[row, 0], velocity[row, 1] = -np.sin(turned) * pace[row], np.cos(turned) * pace[row]
