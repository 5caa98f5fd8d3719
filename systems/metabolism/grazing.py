"""Grazing."""

import numpy as np
from numba import njit

from components.classic.grazing import Grazer, Pasture
from components.component import Array
from components.food import Metabolism
from components.pose import Pose
from components.senses.bearings import Taste
from components.space.grid import Grid
from components.world import World
from systems.metabolism.meals import feed
from systems.system import System

CRUMB = 1e-9  # Less than this is rounding.


class Grazing(System):
    """Moves food from pastures into the grazers that stand at them. Of two kinds in reach, the first is eaten."""

    needs = (Pasture,)
    reads = (Pose,)
    writes = (Pasture, Grazer, Metabolism, Taste)

    def process(self, world: World) -> None:
        for table in world.tables_with(Grazer):
            table[Grazer].meal = 0
        for table in world.tables_with(Pasture):
            pasture, asked, claims = table[Pasture], np.zeros(len(table)), []
            for eaters in (world.tables[kind] for kind in dict.fromkeys(pasture.by)):
                grazer, pairs = eaters[Grazer], world.resource(Grid).pairs(eaters, table, pasture.within)
                able = eaters.alive, eaters[Pose].moved, grazer.standing, grazer.rate, grazer.meal
                rows, patches = _ask(pairs.nearest(len(eaters)), pairs.there, table.alive, *able, world.step, asked)
                if len(rows):
                    claims.append((eaters, rows, patches))
            for eaters, rows, patches in claims:
                grazer = eaters[Grazer]
                energy = pasture.energy[patches] + pasture.flavour[patches] * grazer.palate[rows]
                served = np.minimum(pasture.amount[patches] / asked[patches], 1.0)
                grazer.meal[rows, 0], grazer.meal[rows, 1] = 1, energy
                feed(world, eaters, rows, table.name, energy, grazer.rate[rows] * world.step * served)
            if claims:
                pasture.amount = np.maximum(pasture.amount - asked, 0)
                world.queue.remove(table, pasture.amount < CRUMB, cause="eaten")


@njit(cache=True)
def _ask(
    nearest: Array,
    there: Array,
    left: Array,
    alive: Array,
    moved: Array,
    standing: Array,
    rate: Array,
    meal: Array,
    step: float,
    asked: Array,
) -> tuple[Array, Array]:
    """The grazers that eat and their pastures, to whose `asked` it adds a frame's bite each."""
    rows, patches, count = np.empty(len(nearest), np.int64), np.empty(len(nearest), np.int64), 0
    for row, pair in enumerate(nearest):
        hungry = pair >= 0 and left[there[pair]] and alive[row] and rate[row] > 0 and not meal[row, 0]
        if hungry and np.hypot(moved[row, 0], moved[row, 1]) <= standing[row] * step + CRUMB:
            rows[count], patches[count] = row, there[pair]
            asked[there[pair]] += rate[row] * step
            count += 1
    return rows[:count], patches[:count]
