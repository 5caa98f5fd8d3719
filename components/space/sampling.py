"""What a sampled measure reads in the present frame."""

import numpy as np

from components.component import Array
from components.pose import Size
from components.scene.measure import Measure
from components.space.grid import Grid
from components.storage.table import Table
from components.world import World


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
    reach = radius.max(initial=0) if measure.inside else measure.within
    pairs = world.resource(Grid).pairs(table, others, reach, ordered=False)
    if measure.distance:
        return np.append(pairs.distance, measure.within)[pairs.nearest(len(table))]
    if measure.inside:
        return np.bincount(pairs.here, pairs.distance <= radius[pairs.there], len(table)).clip(max=1)
    return np.bincount(pairs.here, minlength=len(table)).clip(0, measure.count_to)
