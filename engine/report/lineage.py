"""A kind's rows of `lineage.csv` as arrays, and the ancestry of its survivors."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from components.component import Array
from components.errors import BadInput
from components.scene.measure import LOGGED
from engine.report.plots import spread
from engine.runs.logs import read_columns

# id, first ancestor, origin, destruction, kind, generation and species. A cut or damaged line does not match.
ROW = rb'^(N),"?\[(N|none)[\d,]*\]"?,(N),(N|),"?%b"?,(N),(N),.*\n'.replace(b"N", rb"\d{1,18}")
LAST_DEAD = 30  # So many stand in for the survivors where the log has none.
MOST_TIPS, MOST_FORKS = 150, 1500


class Fork(NamedTuple):
    """An ancestor at which something happens. Those in between are left out."""

    row: int
    above: int  # The row of the fork that it descends from, or -1.
    height: float
    lane: int  # Its own place among the survivors, or -1.


@dataclass(frozen=True)
class Lineage:
    """Creatures in order of id."""

    id: Array
    parent: Array  # The row of its first parent, or -1.
    origin: Array  # frames
    destruction: Array  # frames; -1 for the living
    generation: Array
    species: Array

    @classmethod
    def read(cls, path: Path, kind: str) -> Self:
        if read_columns(path)[: len(LOGGED["lineage"])] != LOGGED["lineage"]:
            raise BadInput(
                f"{path}: its first columns must be {', '.join(LOGGED['lineage'])}; mend it, or move it away"
            )
        pattern, parts = re.compile(ROW % re.escape(kind.encode()), re.MULTILINE), [np.zeros(0, np.int64)]
        with path.open("rb") as file:
            while block := file.read(1 << 22) + file.readline():
                cells = b",".join(map(b",".join, pattern.findall(block)))
                parts.append(np.fromstring(cells.replace(b"none", b"-1").replace(b",,", b",-1,"), np.int64, sep=","))
        rows = np.concatenate(parts).reshape(-1, 6)
        ids, parents, *rest = rows[np.unique(rows[:, 0], return_index=True)[1]].T
        found = ids.searchsorted(np.minimum(parents, ids))
        return cls(ids, np.where((ids[found] == parents) & (parents < ids), found, -1), *rest)

    def survivors(self) -> Array:
        """The rows of the living; without any, of the last generation or the last to die."""
        living = np.flatnonzero(self.destruction < 0)
        if len(living):
            return living
        order = np.sort(self.destruction)
        together = (order == order[-1]).sum() > 1 and np.ptp(self.origin[self.destruction == order[-1]]) == 0
        return np.flatnonzero(self.destruction >= (order[-1] if together else order[-LAST_DEAD:][0]))

    def tree(self) -> list[Fork]:
        """The survivors' lines through first parents: founders, forks, changes of species and tips, parents first."""
        survivors = self.survivors()
        tips = set(survivors[spread(len(survivors), MOST_TIPS)].tolist())
        children, reached = np.zeros(len(self.id), np.int64), np.zeros(len(self.id), bool)
        for row in tips:
            while row >= 0 and not reached[row]:
                reached[row], row = True, self.parent[row]
                children[row] += row >= 0
        kept = reached & ((children != 1) | (self.parent < 0))
        kept[list(tips)] = True
        changed = reached & (self.species != self.species[self.parent])
        kept |= changed & (changed.sum() <= MOST_FORKS)
        below: dict[int, list[int]] = {row: [] for row in (-1, *np.flatnonzero(kept).tolist())}
        above = {}
        for row in list(below)[1:]:
            ancestor = self.parent[row]
            while ancestor >= 0 and not kept[ancestor]:
                ancestor = self.parent[ancestor]
            above[row] = int(ancestor)
            below[above[row]].append(row)
        lanes: dict[int, int] = {}
        pending = list(below[-1])
        while pending:
            if (row := pending.pop()) in tips:
                lanes[row] = len(lanes)
            pending += below[row]
        heights: dict[int, float] = {}
        for row in reversed(above):
            heights[row] = lanes[row] if row in lanes else float(np.mean([heights[child] for child in below[row]]))
        return [Fork(row, above[row], heights[row], lanes.get(row, -1)) for row in above]
