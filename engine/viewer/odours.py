"""Odours as stains on the ground, coloured by name in the order that the scene's kinds give them."""

import numpy as np

from components.component import Array
from components.pose import Pose, Size
from components.senses.odour import Odour, Puff
from components.world import World
from engine.viewer import palette

MOST = 1000  # Of a kind; the newest.
BLUR = 2  # A stain fades evenly from its centre to twice its radius.


def stains(world: World) -> Array:
    """In the form that the patch shader takes. A puff widens and pales as its odour does."""
    names = list(dict.fromkeys(table[Odour].name for table in world.tables.values() if Odour in table))
    found = [np.zeros((0, 12))]
    for table in world.tables_with(Odour):
        odour, rows = table[Odour], np.flatnonzero(table.arena == 0)[-MOST:]
        radius, strength = table[Size].radius[rows], odour.strength[rows]
        if Puff in table:
            age = (world.frame - table.born[rows]) * world.step
            reach = np.sqrt(radius**2 + 2 * odour.spread * age)
            strength = strength * (radius / reach) ** 2 * np.exp(-age / odour.fade)
        else:
            reach = (radius + np.sqrt(odour.spread * odour.fade)) / BLUR
        patches = np.zeros((len(rows), 12))
        patches[:, 0:2], patches[:, 2], patches[:, 3] = table[Pose].position[rows, :2], BLUR, reach
        patches[:, 4:8] = patches[:, 0:4]
        patches[:, 8:11] = np.divide(palette.CHANNELS[names.index(odour.name) % len(palette.CHANNELS)], 255)
        patches[:, 11] = 0.9 * np.minimum(strength, 1) ** 0.3
        found.append(patches)
    return np.concatenate(found)
