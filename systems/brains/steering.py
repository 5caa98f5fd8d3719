"""Behaviour by rule."""

import math

import numpy as np
from numba import njit

from components.body.motor import Motor
from components.brains.steer import Steer
from components.component import Array
from components.pose import Pose, forward
from components.world import World
from systems.brains.rules import flocking, pursuit
from systems.system import System

INWARD = 0.25  # The slope at which it leaves an edge.
ARRIVAL = 0.25  # Seconds: it slows so as not to reach a goal sooner, which keeps it from circling one.


class Steering(System):
    """Sets the motor's outputs as a brain would, so rules have the same body to work with.

    Rules write in rising order of priority, each over the last.
    """

    needs = (Steer,)
    reads = (Pose,)
    writes = (Steer, Motor)

    def process(self, world: World) -> None:
        space = world.scene.world
        for table in world.tables_with(Steer):
            steer, pose, motor = table[Steer], table[Pose], table[Motor]
            aim, effort, goal = forward(pose.heading), steer.cruise.copy(), np.full((len(table), 2), np.nan)
            flocking.flock(world, table, aim)
            if steer.follow:
                pursuit.follow(world, table, goal)
            if steer.revisit:
                pursuit.revisit(world, table, steer.revisit, goal)
            if steer.encircle:
                pursuit.encircle(world, table, steer.encircle, goal)
            if steer.seek:
                pursuit.seek(world, table, goal)
            fleeing = flocking.flee(world, table, aim, effort)
            drift = world.dice(f"steer.{table.name}", table.arena).normal(steer.circle, steer.wander) * world.step
            room = [
                max(side / 2 - steer.margin, 1e-9) if steer.margin and space.edges != "wrap" else math.inf
                for side in space.size
            ]
            swerve = _swerve(aim, goal, fleeing, drift, pose.heading, pose.position, *room, motor.speed, effort)
            motor.command(motor, pose, swerve, effort, world.step)


@njit(cache=True)
def _swerve(
    aim: Array,
    goal: Array,
    fleeing: Array,
    drift: Array,
    heading: Array,
    position: Array,
    room_x: float,
    room_y: float,
    speed: Array,
    effort: Array,
) -> Array:
    """The turn that each wants, in radians. It also sets the effort of those that have a goal."""
    swerve = np.empty(len(aim))
    for i in range(len(aim)):
        pursuing = not (fleeing[i] or np.isnan(goal[i, 0]))
        x, y = (goal[i, 0], goal[i, 1]) if pursuing else (aim[i, 0], aim[i, 1])
        length = np.sqrt(x * x + y * y)
        if not pursuing and length > 0:
            x, y = _along_edges(x / length, y / length, position[i, 0] / room_x, position[i, 1] / room_y)
        turn = np.arctan2(-x, y) - heading[i] + (0.0 if pursuing or fleeing[i] else np.radians(drift[i]))
        swerve[i] = turn - 2 * np.pi * np.rint(turn / (2 * np.pi))
        if pursuing:
            effort[i] = min(length / (speed[i] * ARRIVAL * (0.1 + 2 * abs(swerve[i])) + 1e-9), 1.0)
    return swerve


@njit(cache=True)
def _along_edges(x: float, y: float, across: float, up: float) -> tuple[float, float]:
    """Bends a unit aim that leads over an edge to run along it, slightly inward. Places are shares of the room."""
    out_x, out_y = np.sign(across) * (abs(across) > 1), np.sign(up) * (abs(up) > 1)
    blocked_x, blocked_y = out_x != 0 and x * out_x > -INWARD, out_y != 0 and y * out_y > -INWARD
    if blocked_x and (not blocked_y or x * out_x > y * out_y):
        return -INWARD * out_x, -out_y if out_y else np.copysign(1.0, y)
    if blocked_y:
        return -out_x if out_x else np.copysign(1.0, x), -INWARD * out_y
    return x, y
