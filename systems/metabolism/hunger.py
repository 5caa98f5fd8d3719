"""Hunger."""

import numpy as np

from components.food import Metabolism
from components.pose import Pose
from components.world import World
from systems.system import System

EMPTY = 1e-9  # Less than this is rounding: 2 units, drained at 0.1 a frame, last 20 frames and not 21.


class Hunger(System):
    """Drains each creature's energy, and removes those that have none left."""

    needs = (Metabolism,)
    reads = (Pose,)
    writes = (Metabolism,)

    def process(self, world: World) -> None:
        for table in world.tables_with(Metabolism):
            metabolism = table[Metabolism]
            metabolism.energy -= metabolism.drain * world.step
            if np.count_nonzero(metabolism.effort):
                metabolism.energy -= metabolism.effort * np.hypot(*table[Pose].moved.T)
            if world.realtime or metabolism.starves_in_episodes:
                world.queue.remove(table, metabolism.energy <= EMPTY, cause="starved")
