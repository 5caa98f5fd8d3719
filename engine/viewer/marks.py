"""Rings that spread and fade where something sounded, was caught, was eaten or was born."""

from collections.abc import Iterator

import numpy as np

from components.body.look import Look
from components.component import Array
from components.food import Edible, Prey
from components.life.heritage import Heritage
from components.life.lifespan import Lifespan
from components.pose import Pose, Size
from components.senses.sound import Wave
from components.storage.table import Table
from components.world import World
from engine.viewer import palette

MARK = np.dtype(
    [
        ("place", "f8", 2),
        ("begun", "f8"),  # world time
        ("seconds", "f8"),
        ("reach", "f8"),  # metres
        ("width", "f8"),  # pixels
        ("paint", "f8", 4),
        ("sound", "?"),
    ]
)
MOST = 400
SECONDS, FRAMES = 0.9, 4  # A mark lasts the longer of these. A wave is slowed to last as long, or it would flicker.


class Marks:
    """Works out what happened by comparing the world with how it last looked."""

    def __init__(self, world: World) -> None:
        self.world, self.live = world, np.zeros(0, MARK)
        self._seconds = max(SECONDS, FRAMES * world.step)
        self._next_id, self._frame = world.next_id, world.frame
        self._seen: dict[str, tuple[Array, Array, Array]] = {}  # By kind, the ids, places and radii of what can go.

    def look(self) -> None:
        world, live = self.world, self.live
        found = [marks for table in world.tables.values() for marks in (*self._arrivals(table), *self._losses(table))]
        if (world.frame - self._frame) * world.step > self._seconds:  # So much has gone unseen that none of it is news.
            found = []
        self.live = np.concatenate([live[live["begun"] + live["seconds"] > world.time - world.step], *found])[-MOST:]
        self._next_id, self._frame = world.next_id, world.frame

    def rings(self, time: float, sounds: bool) -> Array:
        """At a world time, in the form that the ring shader takes."""
        marks = self.live if sounds else self.live[~self.live["sound"]]
        age = ((time - marks["begun"]) / marks["seconds"]).clip(0, 1)
        rings = np.zeros((len(marks), 12))
        rings[:, :2], rings[:, 2], rings[:, 8:] = marks["place"], marks["width"], marks["paint"]
        rings[:, 3] = marks["reach"] * np.where(marks["sound"], age, np.sqrt(age))
        rings[:, 11] *= (1 - age) ** np.where(marks["sound"], 1.5, 1)
        return rings[rings[:, 11] > 0.02]

    def _arrivals(self, table: Table) -> Iterator[Array]:
        new = np.flatnonzero((table.id >= self._next_id) & (table.arena == 0))
        if len(new) and Wave in table:
            wave, colors = table[Wave], np.array(palette.CHANNELS)
            reach = 0.5 * wave.fade
            seconds = max(reach / wave.speed, 1.3 * self._seconds)
            marks = self._marks(table[Pose].position[new], reach, colors[wave.channel[new] % len(colors)], 1.8)
            marks["seconds"], marks["sound"] = seconds, True
            marks["paint"][:, 3] = wave.loudness[new].clip(0, 1) ** 0.35
            yield marks
        if len(new) and table.creature:
            new = new[(table[Heritage].parents[new, 0] >= 0) & (table.born[new] > 0)]
            yield self._marks(table[Pose].position[new], 5 * table[Size].radius[new], palette.BIRTH, 3.5)

    def _losses(self, table: Table) -> Iterator[Array]:
        if (Prey in table or Edible in table) and Look in table:
            if table.name in self._seen:
                ids, places, radii = self._seen[table.name]
                gone = ~np.isin(ids, table.id, assume_unique=True)
                size, width = (9, 4) if Prey in table else (3, 1.6)
                yield self._marks(places[gone], size * radii[gone], palette.CATCH, width)
            lasting = table.arena == 0
            if Lifespan in table:  # What is about to expire will not have been taken.
                lasting &= self.world.frame + 1 - table.born < self.world.frames(table[Lifespan].seconds)
            self._seen[table.name] = table.id[lasting], table[Pose].position[lasting], table[Size].radius[lasting]

    def _marks(self, places: Array, reach: Array | float, color: Array | palette.Color, width: float) -> Array:
        marks, step = np.zeros(len(places), MARK), self.world.step
        marks["place"], marks["reach"], marks["width"] = places[:, :2], reach, width
        marks["begun"], marks["seconds"] = self.world.time - step, self._seconds
        marks["paint"][:, :3], marks["paint"][:, 3] = np.divide(color, 255), 1
        return marks
