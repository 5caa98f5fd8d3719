"""What a meal does for its eater, however it was eaten."""

import numpy as np

from components.component import Array
from components.food import Metabolism
from components.senses.bearings import Taste
from components.storage.table import Table
from components.world import World


def feed(world: World, eaters: Table, rows: Array, food: str, energy: Array, amount: Array | float = 1.0) -> None:
    """Counts, stores and tastes an amount of a kind of food, which gives `energy` for an amount of 1."""
    gained = energy * amount
    world.record(eaters, "ate", food, rows, amount)
    world.record(eaters, "gained", food, rows, gained)
    world.record(eaters, "harmed", food, rows, (energy < 0) * amount)
    if Metabolism in eaters:
        store = eaters[Metabolism]
        np.add.at(store.energy, rows, gained * store.gain[rows])
        store.energy[rows] = np.minimum(store.energy[rows], store.capacity[rows])
    if Taste in eaters:
        eaters[Taste].last[rows], eaters[Taste].frame[rows] = energy, world.frame
