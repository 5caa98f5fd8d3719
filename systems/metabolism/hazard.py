"""Hazards."""

import numpy as np

from components.food import Metabolism
from components.life.hazard import Hazard
from components.pose import Pose, Size
from components.space.nearness import Capsules, touching
from components.world import World
from systems.system import System


class HazardSystem(System):
    """Takes energy from each creature that ends the frame touching a hazard."""

    needs = (Hazard,)
    reads = (Hazard, Pose, Size)
    writes = (Metabolism,)

    def process(self, world: World) -> None:
        for table in world.tables_with(Hazard):
            hazards = Capsules.of(table, level=True)
            for victims in (world.tables[kind] for kind in dict.fromkeys(table[Hazard].to)):
                if len(victims):
                    rows, _, met, _ = touching(world, Capsules.of(victims, level=True), hazards)
                    worst = np.zeros(len(victims))
                    np.maximum.at(worst, rows, table[Hazard].drain[met])
                    victims[Metabolism].energy -= worst * world.step
