"""Radars."""

import numpy as np
from numba import njit

from components.classic.radar import Radar
from components.component import Array
from components.pose import Pose
from components.space.grid import Grid
from components.world import World
from systems.system import System


class RadarSystem(System):
    """Gives each sector of each radar the strongest reading of the things whose centres lie in it, or else 0."""

    needs = (Radar,)
    reads = (Pose,)
    writes = (Radar,)

    def process(self, world: World) -> None:
        for table in world.sensing(Radar):
            for radar in table.each(Radar):
                readings = np.zeros(radar.inputs.shape, np.float32)
                for others in (world.tables[kind] for kind in radar.of):
                    pairs = world.resource(Grid).pairs(table, others, radar.range)
                    strength = others.columns[radar.times] if radar.times else np.ones(len(others))
                    fading = (radar.reads == "nearness") / radar.range
                    _scan(*pairs, table[Pose].heading, strength, fading, readings)
                radar.inputs[:] = readings


@njit(cache=True)
def _scan(
    here: Array,
    there: Array,
    offset: Array,
    distance: Array,
    heading: Array,
    strength: Array,
    fading: float,
    readings: Array,
) -> None:
    sectors = readings.shape[1]
    for pair in range(len(here)):
        value = strength[there[pair]] * (1 - fading * distance[pair])
        if value != 0:
            bearing = np.arctan2(-offset[pair, 0], offset[pair, 1]) - heading[here[pair]]
            sector = int(np.floor(bearing / (2 * np.pi) * sectors + 0.5)) % sectors
            if abs(value) > abs(readings[here[pair], sector]):
                readings[here[pair], sector] = value
