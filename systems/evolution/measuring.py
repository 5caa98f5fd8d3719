"""The measures that are sampled in every frame. Events are counted where they happen, by `World.record`."""

import numpy as np

from components.life.heritage import Heritage
from components.pose import Pose, Size
from components.scene.measure import SAMPLES
from components.space.sampling import sample
from components.world import World
from systems.system import System

TAKE = {"sum": np.add, "mean": np.add, "min": np.minimum, "max": np.maximum}


class Measuring(System):
    """Samples each creature's measures, and folds the sample into what its life has given so far."""

    reads = (Pose, Size)

    @classmethod
    def applies(cls, world: World) -> bool:
        return any(measure.source in SAMPLES for measure in world.scene.measures.values())

    def process(self, world: World) -> None:
        for index, measure in enumerate(world.scene.measures.values()):
            for table in world.tables_with(Heritage) if measure.source in SAMPLES else ():
                kept, now = table.columns["measures"][:, index], sample(world, table, measure)
                first = table.born == world.frame
                kept[:] = now if measure.take == "last" else np.where(first, now, TAKE[measure.take](kept, now))
