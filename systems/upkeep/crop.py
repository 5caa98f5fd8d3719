"""Crops."""

import numpy as np

from components.food import Crop
from components.space.crowding import Source, scatter
from components.world import World
from systems.system import System


class CropSystem(System):
    """Scatters a crop around each place whose season has come."""

    needs = (Crop,)
    reads = (Crop,)

    def process(self, world: World) -> None:
        ripe: dict[str, list[Source]] = {}
        for table in world.tables_with(Crop):
            crop = table[Crop]
            period = np.maximum(world.frames(crop.every), 1)
            rows = (world.frame % period == (crop.phase * period).astype(np.int64)).nonzero()[0]
            if len(rows):
                ripe.setdefault(crop.kind, []).append((table, rows.repeat(crop.count), crop.within))
        for kind, sources in ripe.items():
            scatter(world, world.tables[kind], sources)
