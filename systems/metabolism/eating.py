"""Eating."""

import numpy as np

from components.food import Edible, Metabolism, Mouth
from components.pose import Pose, Size
from components.senses.bearings import Taste
from components.space.contacts import claims
from components.world import World
from systems.metabolism.meals import feed
from systems.system import System


class Eating(System):
    """Gives each item that is touched to one eater, which gains its energy and its taste."""

    needs = (Edible,)
    reads = (Edible, Pose, Size)
    writes = (Metabolism, Mouth, Taste)

    def process(self, world: World) -> None:
        for table in world.tables_with(Edible):
            edible = table[Edible]
            for eaters, rows, eaten in claims(world, table, edible.by, edible.within, swept=edible.swept, mouths=True):
                world.queue.remove(table, eaten, cause="eaten")
                feed(world, eaters, rows, table.name, edible.energy[eaten])
                if Mouth in eaters:
                    eaters[Mouth].ready[rows] = world.frame + np.maximum(world.frames(eaters[Mouth].every[rows]), 1)
