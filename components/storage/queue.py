"""Spawns and removals, held back until the one point of the frame where tables change."""

from components.component import Array
from components.storage.columns import Rows
from components.storage.table import Table
from components.values import Genome


class Queue:
    """What systems ask for during a frame. `World.settle` carries it out."""

    def __init__(self) -> None:
        self.spawns: list[tuple[Table, Rows, list[Genome] | None]] = []
        self.removals: list[tuple[Table, Array, str]] = []

    def spawn(self, table: Table, new: Rows, genomes: list[Genome] | None = None) -> None:
        """Adds drafted rows. Creatures that come without genomes get random ones."""
        if len(new["id"]):
            self.spawns.append((table, new, genomes))

    def remove(self, table: Table, which: Array, cause: str) -> None:
        """Removes the rows in a mask or an array of distinct indices. A row's first cause is the one that counts."""
        if len(rows := table.living(which)):
            table.alive[rows], table.thinned = False, True
            self.removals.append((table, rows, cause))
