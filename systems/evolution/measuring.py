"""The measures that are sampled in every frame. Events are counted where they happen, by `World.record`."""

import numpy as np

from components.component import Array
from components.heritage import Heritage
from components.measure import SAMPLES, Measure
from components.pose import Pose, Size
from components.space.grid import Grid
from components.table import Table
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


def sample(world: World, table: Table, measure: Measure) -> Array:
    """A measure's value in this frame. A column that the kind lacks reads zero."""
    if measure.alive:
        return np.full(len(table), world.step)
    if measure.column:
        name, _, index = measure.column.rpartition(".")
        if index.isdigit() and name in table.columns:
            return table.columns[name].reshape(len(table), -1)[:, int(index)]
        return table.columns[measure.column] if measure.column in table.columns else np.zeros(len(table))
    others = world.tables[getattr(measure, measure.source)]
    radius = others[Size].radius
    pairs = world.resource(Grid).pairs(table, others, radius.max(initial=0) if measure.inside else measure.within)
    if measure.distance:
        return np.append(pairs.distance, measure.within)[pairs.nearest(len(table))]
    if measure.inside:
        return np.bincount(pairs.here, pairs.distance <= radius[pairs.there], len(table)).clip(max=1)
    return np.bincount(pairs.here, minlength=len(table)).clip(0, measure.count_to)
