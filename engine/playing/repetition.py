"""Replaying an episode with what the brains have learned, for as long as that raises their fitness."""

from collections.abc import Iterator

import numpy as np

from components.component import Array
from components.life.heritage import Heritage
from components.scene.evolution import Generational, Repeat
from components.storage.columns import Rows
from components.world import World

KEPT = ("brain", "memory")  # The components whose state a replay starts from.


class Repetition:
    """The plays of one batch. An arena is done once no kind with `repeat` has gained enough in it."""

    def __init__(self, rules: dict[str, tuple[Generational, Repeat]], arenas: int) -> None:
        self.rules, self.plays = rules, 0
        self.going = np.ones(arenas, bool)
        self._fitness: dict[str, Array] = {}
        self._minds: dict[str, list[Rows]] = {}

    def prepare(self, world: World) -> None:
        """Gives a fresh world's players their brains' state of the last play, and empties the arenas that are done."""
        for kind, parts in self._minds.items():
            table = world.tables[kind]
            rows = np.flatnonzero(table[Heritage].member >= 0)
            rows = rows[table[Heritage].member[rows].argsort()]
            for name in _kept(world, kind):
                for part in parts:
                    playing = part["heritage.member"] >= 0
                    table.columns[name][rows[part["heritage.member"][playing]]] = part[name][playing]
        if not self.going.all():
            world.vacate(~self.going)

    def note(self, world: World, measures: dict[str, dict[str, Array]]) -> None:
        """Takes stock at the end of a play."""
        self.plays += 1
        gaining = np.zeros_like(self.going)
        for kind, (rules, repeat) in self.rules.items():
            now, before = rules.fitness_of(measures[kind]).mean(1), self._fitness.get(kind)
            if self.plays < repeat.most:
                gaining |= True if before is None else now - before > repeat.gain * abs(before)
            self._fitness[kind], self._minds[kind] = now, [rows for rows, _ in world.lives(kind)]
        self.going = self.going & gaining


def _kept(world: World, kind: str) -> Iterator[str]:
    for path, component in world.tables[kind].kind.items():
        yield from (f"{path}.{name}" for name, _ in component.states() if component.key in KEPT)
