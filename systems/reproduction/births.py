"""What division and mating share."""

import numpy as np

from components.component import Array
from components.life.heritage import Heritage
from components.pose import Size
from components.space.placement import beside
from components.storage.table import Table
from components.world import World


def bear(world: World, table: Table, mothers: Array, fathers: Array | None, energy: Array | float) -> None:
    """Queues a child beside each mother. Where genes do not line up, it takes hers."""
    rng = world.rng("births")
    new = beside(world, table, mothers, table, 2 * table[Size].radius[mothers])
    new["spawner"], new["metabolism.energy"][:] = table.columns["spawner"][mothers], energy
    world.counts[f"births.{table.name}"] += len(mothers)
    if not table.creature:
        return world.queue.spawn(table, new)
    heritage, heredity = table[Heritage], world.heredity(table.name)
    parents = [mothers] if fathers is None else [mothers, fathers]
    for place, rows in enumerate(parents):
        new["heritage.parents"][:, place] = table.id[rows]
        world.record(table, "children", table.name, rows)
    new["heritage.generation"] = np.max([heritage.generation[rows] for rows in parents], axis=0) + 1
    new["heritage.species"] = heritage.species[mothers]
    genomes = [table.genomes[slot] for slot in heritage.genome[mothers].tolist()]
    if fathers is not None:
        others = [table.genomes[slot] for slot in heritage.genome[fathers].tolist()]
        genomes = [heredity.cross(hers, his, rng) for hers, his in zip(genomes, others, strict=True)]
    world.queue.spawn(table, new, [heredity.mutate(genome, rng) for genome in genomes])
