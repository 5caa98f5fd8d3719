"""Crops."""

import numpy as np

from components.food import Crop
from components.space.crowding import room_for_fruit
from components.space.placement import beside
from components.world import World
from systems.system import System


class Fruiting(System):
    """Scatters a crop around each place whose season has come."""

    needs = (Crop,)
    reads = (Crop,)

    def process(self, world: World) -> None:
        for table in world.tables_with(Crop):
            crop = table[Crop]
            period = np.maximum(world.frames(crop.every), 1)
            rows = (world.frame % period == (crop.phase * period).astype(np.int64)).nonzero()[0]
            if len(rows):
                fruit = world.tables[crop.kind]
                sources = rows.repeat(crop.count)[: room_for_fruit(world, fruit, crop.count * len(rows))]
                new = beside(world, table, sources, fruit, crop.within, world.rng("fruiting"))
                world.queue.spawn(fruit, new)
