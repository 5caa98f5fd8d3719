"""Eating."""

import numpy as np

from components.bearings import Taste
from components.food import Edible, Metabolism, Mouth
from components.pose import Pose, Size
from components.space.contacts import claims
from components.world import World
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
                energy = edible.energy[eaten]
                world.queue.remove(table, eaten, cause="eaten")
                world.record(eaters, "ate", table.name, rows)
                world.record(eaters, "gained", table.name, rows, energy)
                world.record(eaters, "harmed", table.name, rows, energy < 0)
                if Metabolism in eaters:
                    store = eaters[Metabolism]
                    np.add.at(store.energy, rows, energy * store.gain[rows])
                    store.energy[rows] = np.minimum(store.energy[rows], store.capacity[rows])
                if Mouth in eaters:
                    eaters[Mouth].ready[rows] = world.frame + np.maximum(world.frames(eaters[Mouth].every[rows]), 1)
                if Taste in eaters:
                    eaters[Taste].last[rows], eaters[Taste].frame[rows] = energy, world.frame
