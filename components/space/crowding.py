"""The cap on a kind in each arena, which holds however its members come to be."""

import numpy as np

from components.component import Array
from components.scene.evolution import Realtime
from components.space.placement import beside
from components.storage.table import Table
from components.world import World

Source = tuple[Table, Array, float]  # A row for each new thing, and the metres from it within which that falls.


def admitted(world: World, table: Table, arenas: Array, turn: Array) -> Array:
    """A mask of the newcomers to some arenas that the cap has room for: the lowest `turn` first, and ties by lot."""
    evolution = world.scene.evolution.get(table.name)
    cap = ((evolution and evolution.realtime) or Realtime()).cap
    held = [table.arena[table.alive], *(new["arena"] for queued, new, _ in world.queue.spawns if queued is table)]
    room = cap - np.bincount(np.concatenate(held), minlength=world.arenas)
    allowed = (np.bincount(arenas, minlength=world.arenas) <= room)[arenas]
    if not allowed.all():
        world.counts[f"capped.{table.name}"] += 1
        rows = np.flatnonzero(~allowed)
        rows = rows[world.dice(f"cap.{table.name}", arenas[rows]).ranked(turn[rows])]
        allowed[rows] = np.arange(len(rows)) - arenas[rows].searchsorted(arenas[rows]) < room[arenas[rows]]
    return allowed


def scatter(world: World, table: Table, sources: list[Source]) -> None:
    """Queues what is dropped or grown. Only creatures, and things that make more things, have a cap."""
    if table.creature or "crop" in table.kind or "prey" in table.kind:
        arenas = [source.arena[rows] for source, rows, _ in sources]
        allowed = admitted(world, table, joined := np.concatenate(arenas), np.zeros(len(joined)))
        shares = np.split(allowed, np.cumsum([len(each) for each in arenas])[:-1])
        sources = [(source, rows[own], within) for (source, rows, within), own in zip(sources, shares, strict=True)]
    for source, rows, within in sources:
        world.queue.spawn(table, beside(world, source, rows, table, within))
