"""The measures that are sampled in every frame. Events are counted where they happen, by `World.record`."""

import numpy as np

from components.component import Array
from components.life.heritage import Heritage
from components.pose import Pose, Size
from components.scene.measure import SAMPLES, Measure
from components.space.sampling import sample
from components.world import World
from systems.system import System

TAKE = {"sum": np.add, "mean": np.add, "min": np.minimum, "max": np.maximum}


class Measuring(System):
    """Samples each creature's measures, and folds the sample into what its life has given so far.

    For a measure with an `age`, it also counts the frames spent at that age.
    """

    reads = (Pose, Size)

    @classmethod
    def applies(cls, world: World) -> bool:
        return any(measure.source in SAMPLES or measure.age for measure in world.scene.measures.values())

    def process(self, world: World) -> None:
        for index, measure in enumerate(world.scene.measures.values()):
            for table in world.tables_with(Heritage) if measure.source in SAMPLES or measure.age else ():
                kept = table.columns["measures"][:, index]
                if not measure.age:
                    kept[:] = _folded(measure, kept, sample(world, table, measure), table.born == world.frame)
                elif (counting := world.of_age(table, measure)).any():
                    exposure = table.columns["exposure"][:, index]
                    if measure.source in SAMPLES:
                        kept[counting] = _folded(measure, kept, sample(world, table, measure), exposure == 0)[counting]
                    exposure += counting


def _folded(measure: Measure, kept: Array, now: Array, first: Array) -> Array:
    return now if measure.take == "last" else np.where(first, now, TAKE[measure.take](kept, now))
