"""Collisions between solid bodies."""

import numpy as np
from numba import njit

from components.body.body import Body
from components.component import Array
from components.pose import Pose, Size
from components.space.grid import Grid
from components.space.separation import BODY, separate
from components.storage.table import Table
from components.world import World
from systems.system import System

COLUMNS = "pose.position", "arena", "pose.velocity", "pose.heading", "size.radius", "size.length", "body.mass"
ANYWHERE = complex(np.inf, np.inf)


class BodySystem(System):
    """Changes the velocities of bodies so that they end the frame apart, and on their own side of every wall."""

    needs = (Body,)
    reads = (Body, Size)
    writes = (Pose,)

    def process(self, world: World) -> None:
        # Loose bodies come first. Contacts are solved in the order of the rows, which the order of a file must not set.
        tables = sorted(world.tables_with(Body), key=lambda table: (table[Body].fixed, table.name))
        loose = [table for table in tables if not table[Body].fixed]
        if not loose:
            return
        space, grid, count = world.scene.world, world.resource(Grid), sum(map(len, loose))
        position, arena, *columns = (_joined(tables, name) for name in COLUMNS)
        edges = space.size if space.edges == "walls" else (np.inf, np.inf)
        bodies = np.empty(len(arena), BODY)
        crowd_reach, wall_reach = _describe(position, arena, *columns, count, world.arenas, *edges, world.step, bodies)
        period, ours = space.size if space.edges == "wrap" else (0.0, 0.0), (position[:count], arena[:count])
        crowd = grid.between(*ours, *ours, crowd_reach, same=True, key=Body, period=period)
        walls = crowd.where(np.empty(0, np.int64))
        if count < len(bodies):
            walls = grid.between(*ours, position[count:], arena[count:], wall_reach, key=BodySystem, period=period)
        velocity = separate(bodies, count, *crowd[:3], *walls[:3], space.substeps, world.step)
        for table in loose:
            table[Pose].velocity[:, :2], velocity = velocity[: len(table)], velocity[len(table) :]


def _joined(tables: list[Table], name: str) -> Array:
    return tables[0].columns[name] if len(tables) == 1 else np.concatenate([table.columns[name] for table in tables])


@njit(cache=True)
def _describe(
    position: Array,
    arena: Array,
    velocity: Array,
    heading: Array,
    radius: Array,
    length: Array,
    mass: Array,
    loose: int,
    arenas: int,
    width: float,
    depth: float,
    step: float,
    bodies: Array,
) -> tuple[float, float]:
    """Fills in `bodies`, and returns how far from a loose one to look for other loose ones, and for fixed ones."""
    fastest = np.zeros(arenas)
    for i in range(len(bodies)):
        body = bodies[i]
        body.move = complex(velocity[i, 0], velocity[i, 1]) * step
        body.heading, body.radius, body.give = heading[i], radius[i], 1 / mass[i] if i < loose else 0.0
        body.half = complex(-np.sin(heading[i]), np.cos(heading[i])) * length[i] / 2 if length[i] else 0j
        room = complex(max(width / 2 - radius[i], 0), max(depth / 2 - radius[i], 0)) if i < loose else ANYWHERE
        place = complex(position[i, 0], position[i, 1])
        body.low, body.high = -room - place, room - place
        travel = np.sqrt(body.move.real**2 + body.move.imag**2)
        body.extent, fastest[arena[i]] = radius[i] + length[i] / 2 + travel, max(fastest[arena[i]], travel)
    widest = furthest = wall = 0.0
    for i in range(len(bodies)):
        body = bodies[i]
        body.most = fastest[arena[i]] + radius[i]
        if i < loose:
            body.extent += radius[i] / 4  # Room for being pushed.
            widest, furthest = max(widest, body.extent), max(furthest, radius[i] + length[i] / 2 + body.most)
        else:
            wall = max(wall, body.extent)
    return 2 * widest, furthest + wall
