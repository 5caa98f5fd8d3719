"""Jointed bodies in Bullet."""

from typing import NamedTuple

import numpy as np
from panda3d.core import BitMask32

from components.body import Body
from components.component import Array
from components.pose import Pose, Size
from components.skeleton import Gait, Skeleton
from components.space.bullet import rigid_body
from components.space.grid import Grid
from components.space.grounds import PLAIN, Grounds
from components.space.nearness import SKIN
from components.space.rigs import Rigs
from components.table import Table
from components.world import SYNC_FRAMES, World
from systems.system import System

HOVER = 0.005  # Metres that keep a plain body off the ground.


class Party(NamedTuple):
    """The rows of a table that Bullet holds in this frame."""

    table: Table
    rows: Array
    extent: Array  # How far from its centre each can make contact.


class Articulating(System):
    """Plays a frame of every skeleton, with the plain bodies that one could touch, and sets the velocities of both.

    Bullet keeps state that cannot be saved, so it starts afresh from the tables wherever a checkpoint can fall.
    """

    needs = (Skeleton,)
    reads = (Gait, Body, Size)
    writes = (Skeleton, Pose)

    def process(self, world: World) -> None:
        grounds = world.resource(Grounds)
        if world.frame % SYNC_FRAMES == 0:
            grounds.close()
        walkers = [_walking(rigs, world.step) for rigs in grounds.rigs]
        near = [_within_reach(world, table, walkers) for table in world.tables_with(Body)]
        homes = _homes(grounds, walkers + near)
        for rigs, own in zip(grounds.rigs, homes, strict=False):
            rigs.write(grounds.of, own, world.step)
        guests = list(zip(near, homes[len(walkers) :], strict=True))
        _invite(grounds, guests)
        for physics in grounds.physics.values():
            for _ in range(world.scene.world.substeps):
                physics.do_physics(grounds.substep, 0)
        for rigs in grounds.rigs:
            rigs.read(world.step, motion=(world.frame + 1) % SYNC_FRAMES == 0)
        for (table, rows, _), own in guests:
            if len(rows) and not table[Body].fixed:
                keys = zip(own.tolist(), table.id[rows].tolist(), strict=True)
                ends = np.array([tuple(grounds.guests[key][0].get_pos()) for key in keys])
                pose = table[Pose]
                pose.velocity[rows, :2] = (ends - pose.position[rows].astype(np.float32))[:, :2] / world.step


def _walking(rigs: Rigs, step: float) -> Party:
    table = rigs.table
    fastest = max(table[Gait].speed.max(initial=0), abs(table[Pose].velocity).max(initial=0))
    return Party(table, np.arange(len(table)), np.full(len(table), rigs.anatomy.extent + fastest * step + SKIN))


def _within_reach(world: World, table: Table, walkers: list[Party]) -> Party:
    """The plain bodies that a skeleton could touch in this frame."""
    extent = table[Size].radius + table[Size].length / 2 + np.hypot(*table[Pose].velocity.T[:2]) * world.step
    near = np.zeros(len(table), bool)
    for party in walkers:
        pairs = world.resource(Grid).pairs(table, party.table, extent.max() + party.extent.max(initial=0))
        near[pairs.here[pairs.distance <= extent[pairs.here] + party.extent[pairs.there]]] = True
    return Party(table, near.nonzero()[0], extent[near])


def _homes(grounds: Grounds, parties: list[Party]) -> list[Array]:
    columns = [(table.arena[rows], table[Pose].position[rows], extent) for table, rows, extent in parties]
    homes = grounds.homes(*map(np.concatenate, zip(*columns, strict=True)))
    return np.split(homes, np.cumsum([len(party.rows) for party in parties])[:-1])


def _invite(grounds: Grounds, guests: list[tuple[Party, Array]]) -> None:
    """Makes these the plain bodies that Bullet holds, each where it stands."""
    before, grounds.guests = grounds.guests, {}
    for (table, rows, _), homes in guests:
        pose, size, body = table[Pose], table[Size], table[Body]
        columns = table.id, table.arena, pose.position, pose.velocity, pose.heading, size.radius, size.length, body.mass
        for home, *values in zip(homes.tolist(), *(column[rows].tolist() for column in columns), strict=True):
            body_id, arena, (x, y, _), (vx, vy, _), heading, radius, length, mass = values
            physics, group = grounds.of(home, arena)
            known = before.pop((home, body_id), None)
            path, node = grounds.guests[home, body_id] = known or rigid_body(radius, length, 0 if body.fixed else mass)
            path.set_pos_hpr(x, y, radius + HOVER, np.degrees(heading), 0, 0)
            node.set_linear_velocity((vx, vy, 0))
            if not known:
                node.set_into_collide_mask(BitMask32.bit(group + PLAIN))
                physics.attach(node)
    for (home, _), (_, node) in before.items():
        grounds.physics[home].remove(node)
