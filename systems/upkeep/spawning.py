"""Spawners: stocking a new world, and keeping it stocked."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from components.component import Array
from components.pose import Pose
from components.scene.spawn import Spawn
from components.space.placement import confined, placed
from components.storage.columns import Rows
from components.storage.dice import Dice
from components.storage.table import Table
from components.values import Genome
from components.world import World
from systems.system import System


@dataclass(frozen=True)
class Founders:
    """Creatures that take the place of those that their kind's spawners would make, in order of arena."""

    genomes: list[Genome]
    arenas: Array
    columns: Rows = field(default_factory=dict)  # Values to set, such as `heritage.species`.


def stock(world: World, founders: Mapping[str, Founders] = {}, only: Array | None = None) -> None:
    """Fills a new world, or `only` some of its arenas, which hold all the founders.

    It goes spawner by spawner. Each has its own stream, so that a change to one moves no other.
    """
    for name, spawn in world.scene.spawn.items():
        table, dice = world.tables[spawn.kind], partial(world.dice, f"spawn.{name}")
        if given := founders.get(spawn.kind):
            mine = np.flatnonzero(_dealt(world, spawn.kind, given.arenas) == name)
            new = _seats(placed(world, name, dice(given.arenas[mine])), given.arenas[mine])
            columns = {column: values[mine] for column, values in given.columns.items()}
            world.queue.spawn(table, new | columns, [given.genomes[index] for index in mine.tolist()])
        else:
            arenas = (np.arange(world.arenas) if only is None else only).repeat(spawn.initial)
            new = placed(world, name, dice(arenas))
            if spawn.drift is not None:
                lasting = world.fresh_dice(world.landscape, f"lasting.{name}").at(arenas)
                places, lasting = placed(world, name, lasting)["pose.position"][:, :2], lasting.at(new["arena"])
                for _ in range(world.epoch):
                    places = _drifted(world, places, spawn, lasting)
                new["pose.position"][:, :2] = places
            world.queue.spawn(table, new)
        world.settle()


def _dealt(world: World, kind: str, arenas: Array) -> Array:
    """The name of each founder's spawner. An arena's founders are split in proportion to the spawners' counts."""
    spawners = {name: spawn.initial for name, spawn in world.scene.spawn.items() if spawn.kind == kind}
    bounds = np.cumsum(list(spawners.values())) / max(sum(spawners.values()), 1)
    place = (np.arange(len(arenas)) - arenas.searchsorted(arenas) + 0.5) / np.bincount(arenas)[arenas]
    return np.array(list(spawners))[bounds.searchsorted(place) % len(bounds)]


class Spawning(System):
    """Tops up what spawners keep, shifts what drifts, and lets in whatever has waited long enough."""

    writes = (Pose,)

    def process(self, world: World) -> None:
        for index, (name, spawn) in enumerate(world.scene.spawn.items()):
            table = world.tables[spawn.kind]
            closed = table.creature and not world.realtime  # Nobody joins an episode.
            if spawn.keep and not closed and (spawn.rate or table.thinned):
                _top_up(world, name, index, spawn, table)
            if spawn.drift and world.realtime and (world.frame + 1) % max(world.frames(spawn.drift_every), 1) == 0:
                position, mine = table[Pose].position, table.columns["spawner"] == index
                dice = world.dice(f"spawn.{name}", table.arena[mine])
                position[mine, :2] = _drifted(world, position[mine, :2], spawn, dice)
        for table in world.tables.values():
            table.thinned = False
            if table.waiting.count and (due := table.waiting["born"] <= world.frame + 1).any():
                _let_in(world, table, table.waiting.rows(due))
                table.waiting.keep(~due)


def _seats(new: Rows, arenas: Array) -> Rows:
    """Picks one placement for each founder, since a spawner of clumps makes more than there are founders."""
    rows = new["arena"].searchsorted(arenas) + np.arange(len(arenas)) - arenas.searchsorted(arenas)
    return {name: values[rows] for name, values in new.items()}


def _top_up(world: World, name: str, index: int, spawn: Spawn, table: Table) -> None:
    allowed = spawn.keep
    if spawn.rate:
        each = spawn.rate * world.step
        allowed = math.floor(each * (world.frame + 1) + 1e-9) - math.floor(each * world.frame + 1e-9)
    mine, coming = (table.columns["spawner"] == index) & table.alive, table.waiting["spawner"] == index
    arenas = np.concatenate((table.arena[mine], table.waiting["arena"][coming]))
    if spawn.clump:
        clumps = np.concatenate((table.columns["clump"][mine], table.waiting["clump"][coming]))
        arenas = arenas[np.unique(clumps, return_index=True)[1]]
    missing = np.minimum(np.maximum(spawn.keep - np.bincount(arenas, minlength=world.arenas), 0), allowed)
    missing *= world.stocked
    if missing.any():
        new = placed(world, name, world.dice(f"spawn.{name}", np.arange(world.arenas).repeat(missing)))
        if spawn.delay:
            new["born"][:] = world.frame + 1 + world.frames(spawn.delay)
            table.waiting.append(new)
        else:
            _let_in(world, table, new)


def _let_in(world: World, table: Table, new: Rows) -> None:
    if table.creature:
        world.counts[f"immigrants.{table.name}"] += len(new["id"])
    world.queue.spawn(table, new)


def _drifted(world: World, places: Array, spawn: Spawn, dice: Dice) -> Array:
    return confined(places + dice.normal(0, spawn.drift or 0, places.shape), world.scene.world)
