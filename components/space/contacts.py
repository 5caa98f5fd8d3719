"""Who gets what: each thing that creatures reach in a frame goes to one of them."""

from collections.abc import Iterator

import numpy as np
from numba import njit

from components.component import Array
from components.food import Mouth
from components.pose import Pose, Size
from components.space.grid import Grid, Pairs
from components.storage.table import Table
from components.world import World


def touches(
    world: World, prizes: Table, kinds: list[str], within: float | None, *, swept: bool = True, mouths: bool = False
) -> list[tuple[Table, Pairs]]:
    """Each table that has reached some prizes, with the pairs from prize to claimant."""
    found = []
    for table in (world.tables[kind] for kind in dict.fromkeys(kinds)):
        if not len(table):
            continue
        able = table.alive & (table[Mouth].ready <= world.frame) if mouths and Mouth in table else table.alive
        ours, theirs = (table[Pose].moved, table[Size].radius), (prizes[Pose].moved, prizes[Size].radius)
        grid, reach = world.resource(Grid), _reach(*ours, *theirs, within or 0.0)
        # Sorting a row into the grid costs less than asking about one, so the smaller table asks.
        few = len(prizes) <= len(table)
        pairs = grid.pairs(prizes, table, reach) if few else grid.pairs(table, prizes, reach).reversed()
        if len(pairs.here):
            touching = _touching(*pairs[:3], *theirs, prizes.alive, *ours, able, within or 0.0, swept)
            if len(touching):
                found.append((table, pairs.where(touching)))
    return found


def claims(
    world: World, prizes: Table, kinds: list[str], within: float | None, *, swept: bool = True, mouths: bool = False
) -> Iterator[tuple[Table, Array, Array]]:
    """Yields each claiming table with its rows and the rows of the prizes they get: the nearest first, then by id.

    With `mouths`, a creature that has a `mouth` must be ready, and gets one prize at most.
    """
    found = touches(world, prizes, kinds, within, swept=swept, mouths=mouths)
    if not found:
        return
    each = [
        (pairs.here, table.id[pairs.there], pairs.distance, np.full(len(pairs.here), mouths and Mouth in table))
        for table, pairs in found
    ]
    prize, ids, distance, once = each[0] if len(each) == 1 else map(np.concatenate, zip(*each, strict=True))
    won = _award(np.lexsort((prize, ids, distance)), prize.astype(np.int64), ids, once)
    for table, pairs in found:
        mine, won = won[: len(pairs.here)].nonzero()[0], won[len(pairs.here) :]
        if len(mine):
            yield table, pairs.there[mine], pairs.here[mine]


@njit(cache=True)
def _award(order: Array, prizes: Array, claimants: Array, once: Array) -> Array:
    """Grants claims in order, unless the prize is gone, or a claimant marked `once` is served."""
    won, gone, served = np.zeros(len(order), np.bool_), {-1}, {-1}
    for claim in order:
        if prizes[claim] not in gone and claimants[claim] not in served:
            won[claim] = True
            gone.add(prizes[claim])
            if once[claim]:
                served.add(claimants[claim])
    return won


@njit(cache=True)
def _reach(moved: Array, radius: Array, other_moved: Array, other_radius: Array, within: float) -> float:
    """How far apart two can end a frame in which they touched."""
    strides = 0.0
    for steps in (moved, other_moved):
        longest = 0.0
        for row in range(len(steps)):
            longest = max(longest, steps[row, 0] ** 2 + steps[row, 1] ** 2)
        strides += np.sqrt(longest)
    return (within or radius.max() + other_radius.max()) + strides


@njit(cache=True)
def _touching(
    here: Array,
    there: Array,
    offset: Array,
    moved: Array,
    radius: Array,
    free: Array,
    other_moved: Array,
    other_radius: Array,
    able: Array,
    within: float,
    swept: bool,
) -> Array:
    """The pairs that came within reach at any point of the frame's path, or with `swept` off, at its end."""
    touching, count = np.empty(len(here), np.int64), 0
    for pair in range(len(here)):
        i, j, x, y = here[pair], there[pair], offset[pair, 0], offset[pair, 1]
        dx, dy = other_moved[j, 0] - moved[i, 0], other_moved[j, 1] - moved[i, 1]
        back = min(max((x * dx + y * dy) / (dx * dx + dy * dy + 1e-18), 0.0), 1.0) if swept else 0.0
        reach = within or radius[i] + other_radius[j]
        if free[i] and able[j] and (x - back * dx) ** 2 + (y - back * dy) ** 2 <= reach * reach:
            touching[count] = pair
            count += 1
    return touching[:count]
