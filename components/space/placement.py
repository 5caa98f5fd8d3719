"""Where new entities appear."""

import numpy as np

from components.component import Array
from components.pose import Pose, Size
from components.scene.scene import Space
from components.scene.spawn import PIECE, Spawn
from components.storage.columns import Rows
from components.storage.table import Table
from components.world import World


def in_disc(count: int, radius: Array | float, rng: np.random.Generator) -> Array:
    """(count, 2) points spread evenly over a disc."""
    return _at_random_bearings(radius * np.sqrt(rng.random(count)), rng)


def confined(places: Array, space: Space) -> Array:
    """Places brought back inside the edges."""
    half = np.array(space.size) / 2
    if space.edges == "wrap":
        return (places + half) % space.size - half
    return np.minimum(np.maximum(places, -half), half) if space.edges == "walls" else places


def beside(world: World, source: Table, rows: Array, table: Table, within: float, rng: np.random.Generator) -> Rows:
    """Drafts one entity near each of some rows of another table, in its arena and facing anywhere."""
    new = table.draft(len(rows), rng)
    new["arena"] = source.arena[rows]
    places = source[Pose].position[rows, :2] + in_disc(len(rows), within, rng)
    new["pose.position"][:, :2] = confined(places, world.scene.world)
    new["pose.heading"] = rng.uniform(-np.pi, np.pi, len(rows))
    return new


def placed(world: World, name: str, arenas: Array, rng: np.random.Generator) -> Rows:
    """Drafts what a spawner makes: an entity, a clump or a line for each entry of `arenas`."""
    spawn = world.scene.spawn[name]
    table, count = world.tables[spawn.kind], len(arenas)
    if spawn.line:
        places, headings, lengths = _pieces(np.array(spawn.line))
        new = table.draft(count * len(places), rng, spawn.changes)
        new["arena"], new["size.length"] = arenas.repeat(len(places)), np.tile(lengths, count)
        new["pose.position"][:, :2], new["pose.heading"] = np.tile(places, (count, 1)), np.tile(headings, count)
    else:
        places = scattered(world, spawn, arenas, rng)
        if spawn.clump:
            clumps = np.arange(count).repeat(rng.integers(*spawn.clump.size, count, endpoint=True))
            new = table.draft(count if spawn.clump.alike else len(clumps), rng, spawn.changes)
            if spawn.clump.alike:
                new = {column: values[clumps] for column, values in new.items()}
            new["clump"] = world.counts["clumps"] + clumps
            world.counts["clumps"] += count
            arenas, places = arenas[clumps], places[clumps] + in_disc(len(clumps), spawn.clump.within, rng)
        else:
            new = table.draft(count, rng, spawn.changes)
        new["arena"], new["pose.position"][:, :2] = arenas, confined(places, world.scene.world)
        anywhere = rng.uniform(-np.pi, np.pi, len(arenas))
        new["pose.heading"][:] = anywhere if spawn.heading is None else np.radians(spawn.heading)
    new["spawner"][:] = list(world.scene.spawn).index(name)
    return new


def scattered(world: World, spawn: Spawn, arenas: Array, rng: np.random.Generator) -> Array:
    """(len(arenas), 2) random places, as a spawner's placement says."""
    count, centre = len(arenas), np.array(spawn.at or (0.0, 0.0))
    if spawn.spacing:
        centre = centre + np.outer(np.arange(count) - arenas.searchsorted(arenas), spawn.spacing)
    if spawn.inside:
        zones = world.tables[world.scene.spawn[spawn.inside].kind]
        rows = np.flatnonzero(zones.columns["spawner"] == list(world.scene.spawn).index(spawn.inside))
        rows = rows[zones.arena[rows].argsort(kind="stable")]
        first, last = (zones.arena[rows].searchsorted(arenas, side) for side in ("left", "right"))
        housed, places = last > first, np.empty((count, 2))
        zone = rows[rng.integers(first[housed], last[housed])]
        places[housed] = zones[Pose].position[zone, :2] + in_disc(len(zone), zones[Size].radius[zone], rng)
        places[~housed] = (rng.random((count - len(zone), 2)) - 0.5) * world.scene.world.size
        return places
    if spawn.spread:
        kept = 1.0 if spawn.within is None else -np.expm1(-0.5 * (spawn.within / spawn.spread) ** 2)
        return centre + _at_random_bearings(spawn.spread * np.sqrt(-2 * np.log1p(-kept * rng.random(count))), rng)
    if spawn.within is not None:
        return centre + in_disc(count, spawn.within, rng)
    exact = (spawn.at or spawn.spread == 0) and not spawn.box
    return centre + (rng.random((count, 2)) - 0.5) * (0 if exact else spawn.box or world.scene.world.size)


def _at_random_bearings(distances: Array, rng: np.random.Generator) -> Array:
    return (distances * np.exp(2j * np.pi * rng.random(len(distances)))).view(np.float64).reshape(-1, 2)


def _pieces(points: Array) -> tuple[Array, Array, Array]:
    """The centres, headings and lengths of the pieces of a line."""
    legs = np.diff(points, axis=0)
    counts = np.maximum(np.ceil(np.hypot(*legs.T) / PIECE), 1).astype(np.int64)
    steps = (legs / counts[:, None]).repeat(counts, 0)
    return points[0] + steps.cumsum(0) - steps / 2, np.arctan2(-steps[:, 0], steps[:, 1]), np.hypot(*steps.T)
