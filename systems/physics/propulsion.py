"""The motors of ported scenes."""

import numpy as np
from numba import njit

from components.classic.propulsion import Adrift, Switch, Throttle
from components.component import Array
from components.pose import Pose
from components.world import World
from systems.system import System


class PropulsionSystem(System):
    """Sets the heading and velocity of everything with a throttle, switch or drift motor."""

    writes = (Throttle, Pose)

    @classmethod
    def applies(cls, world: World) -> bool:
        return any(motor in table for motor in (Throttle, Switch, Adrift) for table in world.tables.values())

    def process(self, world: World) -> None:
        for table in world.tables_with(Throttle):
            throttle, pose = table[Throttle], table[Pose]
            limits = throttle.speed, throttle.turn, throttle.acceleration, throttle.overflow == "wrap"
            _throttle(throttle.outputs, *limits, throttle.pace, pose.heading, world.step)
            _along(pose.heading, throttle.pace, pose.velocity)
        for table in world.tables_with(Switch):
            switch, pose = table[Switch], table[Pose]
            _along(pose.heading, switch.speed * (switch.outputs[:, 0] > 0), pose.velocity)
        for table in world.tables_with(Adrift):
            _along(table[Pose].heading, table[Adrift].speed, table[Pose].velocity)


@njit(cache=True)
def _along(heading: Array, pace: Array, velocity: Array) -> None:
    for row in range(len(pace)):
        velocity[row, 0], velocity[row, 1] = -np.sin(heading[row]) * pace[row], np.cos(heading[row]) * pace[row]


@njit(cache=True)
def _limited(value: float, limit: float, wrap: bool) -> float:
    if abs(value) <= limit:
        return value
    return np.fmod(value, limit) if wrap and limit else np.copysign(limit, value)


@njit(cache=True)
def _throttle(
    outputs: Array, speed: Array, turn: Array, acceleration: Array, wrap: bool, pace: Array, heading: Array, step: float
) -> None:
    for row in range(len(outputs)):
        push = np.float64(outputs[row, 1]) if wrap else _limited(np.float64(outputs[row, 1]), 1.0, False)
        pace[row] = _limited(pace[row] + push * acceleration[row] * step, speed[row], wrap)
        turned = heading[row] + _limited(np.float64(outputs[row, 0]), 1.0, wrap) * np.radians(turn[row]) * step
        heading[row] = turned - 2 * np.pi * np.rint(turned / (2 * np.pi))
