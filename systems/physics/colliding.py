"""Collisions between solid bodies."""

import numpy as np
from numba import njit

from components.body.body import Body
from components.component import Array
from components.pose import Pose, Size
from components.space.bullet import Bullet, dealt
from components.space.grid import Grid
from components.space.nearness import SKIN, islands
from components.space.panda import UNCACHED, configured
from components.world import World
from systems.system import System

CROWD = 1000  # An arena's bodies to a Bullet world, which looks through all that it holds to take one out.


class Colliding(System):
    """Hands Bullet the bodies that could touch in this frame, and gives them the velocities that it moved them at.

    A body that touches nothing would only go straight on, so it costs Bullet nothing.
    """

    needs = (Body,)
    reads = (Body, Size)
    writes = (Pose,)

    @configured(UNCACHED)
    def process(self, world: World) -> None:
        tables, space = world.tables_with(Body), world.scene.world
        if not tables:
            return world.resource(_bullets).clear()
        names = ("id", "arena", "pose.position", "pose.velocity", "pose.heading", "size.radius", "size.length")
        ids, arena, position, velocity, heading, radius, length = (
            _joined([table.columns[name] for table in tables]) for name in names
        )
        mass = _joined([np.zeros(len(table)) if table[Body].fixed else table[Body].mass for table in tables])
        # Bullet looks for contacts at the start of each substep, so the last substep's travel cannot add one.
        extent, widest = _extents(radius, length, velocity, world.step * (1 - 1 / space.substeps))
        period = space.size if space.edges == "wrap" else (0.0, 0.0)
        pairs = world.resource(Grid).between(position, arena, position, arena, 2 * widest, same=True, period=period)
        rows, places, leaders = islands(*pairs, extent, mass, position)
        bodies = _described(rows, places, arena, velocity, heading, radius, length, mass)
        bullets, worlds = world.resource(_bullets), max(len(ids) // (CROWD * world.arenas), 1)
        bullets += [Bullet(world) for _ in range(len(bullets), worlds)]
        homes = dealt(position[leaders], arena[leaders], widest, worlds) if len(bullets) > 1 else None
        for home, bullet in enumerate(bullets):
            own = slice(None) if homes is None else homes == home
            bullet.step(world.frame, ids[rows[own]].tolist(), played := bodies[own])
            velocity[rows[own], :2] = played[:, 3:5]
        if len(tables) > 1:
            for table, stop in zip(tables, np.cumsum([len(table) for table in tables]), strict=True):
                table[Pose].velocity = velocity[stop - len(table) : stop]


def _bullets(world: World) -> list[Bullet]:
    return []


def _joined(arrays: list[Array]) -> Array:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


@njit(cache=True)
def _extents(radius: Array, length: Array, velocity: Array, seconds: float) -> tuple[Array, float]:
    """How far from its centre each body can make contact, and the largest of those."""
    extent = radius + length / 2 + np.sqrt(velocity[:, 0] ** 2 + velocity[:, 1] ** 2) * seconds + SKIN / 2
    return extent, extent.max()


@njit(cache=True)
def _described(
    rows: Array, places: Array, arena: Array, velocity: Array, heading: Array, radius: Array, length: Array, mass: Array
) -> Array:
    """The rows that `Bullet.step` takes. Arenas lie one above the other, so that all are equally precise."""
    bodies, storey = np.empty((len(rows), 9)), np.ceil(2 * radius.max() + 1)
    for k, i in enumerate(rows):
        bodies[k, 0], bodies[k, 1], bodies[k, 2] = places[k, 0], places[k, 1], arena[i] * storey
        bodies[k, 3], bodies[k, 4], bodies[k, 5] = velocity[i, 0], velocity[i, 1], np.degrees(heading[i])
        bodies[k, 6], bodies[k, 7], bodies[k, 8] = radius[i], length[i], mass[i]
    return bodies
