"""What creatures attend to and which places they remember, drawn on the ground."""

import numpy as np

from components.brains.attention import Attention
from components.brains.memory import Memory
from components.component import Array
from components.pose import Size
from components.storage.table import Table
from components.world import World
from engine.viewer import figures
from engine.viewer.figures import Figures

FEW = 12  # In a larger crowd, only the selected creature's thoughts are drawn.
GAZE, REMEMBERED = (1.0, 0.85, 0.35), (0.55, 0.85, 1.0)  # RGB


def thoughts(world: World, shown: Figures, selected: tuple[Table, int] | None, pixel: float) -> tuple[Array, Array]:
    """A stroke along each gaze, and a ring at each remembered place. A pixel is about so many metres wide."""
    strokes, rings = [np.zeros((0, 12))], [np.zeros((0, 12))]
    for table in world.tables_with(Attention):
        rows, drawn = _followed(table, shown, selected)
        starts, gaze = shown.places[drawn, :2], table[Attention].gaze[rows]
        strokes.append(figures.lines(starts, starts + gaze, 0.9 * pixel, np.array(GAZE), 0.75 * gaze.any(1)))
    for table in (table for table in world.tables_with(Memory) if table[Memory].places):
        rows, memory = _followed(table, shown, selected)[0], table[Memory]
        places = memory.stamps[rows][memory.visited[rows] > 0]
        rings.append(ring := np.zeros((len(places), 12)))
        ring[:, :2], ring[:, 2], ring[:, 8:] = places[:, :2], 1.6, (*REMEMBERED, 0.8)
        ring[:, 3] = max(2 * table[Size].radius.max(), 7 * pixel)
    return np.concatenate(strokes), np.concatenate(rings)


def _followed(table: Table, shown: Figures, selected: tuple[Table, int] | None) -> tuple[Array, Array]:
    """The rows whose thoughts are drawn, and their places among the figures."""
    ids = table.id[table.arena == 0]
    if len(ids) > FEW:
        ids = ids[ids == (selected[1] if selected else -1)]
    ids, _, drawn = np.intersect1d(ids, shown.ids, assume_unique=True, return_indices=True)
    return table.id.searchsorted(ids), drawn
