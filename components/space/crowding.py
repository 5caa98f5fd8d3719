"""The cap on a population, which holds however its members come to be."""

from components.scene.evolution import Realtime
from components.storage.table import Table
from components.world import World


def room(world: World, table: Table, wanted: int) -> int:
    """How many of the wanted newcomers the population's cap allows."""
    evolution = world.scene.evolution.get(table.name)
    cap = (evolution and evolution.realtime) or Realtime()
    expected = sum(len(new["id"]) for queued, new, _ in world.queue.spawns if queued is table)
    allowed = min(wanted, max(cap.cap * world.arenas - int(table.alive.sum()) - expected, 0))
    if allowed < wanted:
        world.counts[f"capped.{table.name}"] += 1
    return allowed


def room_for_fruit(world: World, table: Table, wanted: int) -> int:
    """The same for what is dropped or grown. Only creatures, and things that make more things, have a cap."""
    multiplies = table.creature or "crop" in table.kind or "prey" in table.kind
    return room(world, table, wanted) if multiplies else wanted
