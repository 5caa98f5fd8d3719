"""Jointed bodies in Bullet."""

from typing import NamedTuple

import numpy as np
from panda3d.core import BitMask32

from components.body.body import Body
from components.body.skeleton import Gait, Skeleton
from components.component import Array
from components.pose import Pose, Size
from components.space.bullet import rigid_body
from components.space.grid import Grid
from components.space.grounds import PLAIN, Grounds
from components.space.nearness import SKIN
from components.space.panda import UNCACHED, configured
from components.space.rigs import Rigs
from components.storage.table import Table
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

    @configured(UNCACHED)
    def process(self, world: World) -> None:
        grounds = world.resource(Grounds)
        if world.frame % SYNC_FRAMES == 0:
            grounds.close()
        walkers = [_walking(rigs, world.step) for rigs in grounds.rigs]
        met = {table: _meetings(world, table, walkers) for table in world.tables_with(Body)}
        loose = [_sliding(table, np.unique(met[table][0]), world.step) for table in met if not table[Body].fixed]
        homes = _homes(grounds, walkers + loose)
        for rigs, own in zip(grounds.rigs, homes, strict=False):
            rigs.write(grounds.of, own, world.step)
        moving = [(party.table, party.rows, own) for party, own in zip(loose, homes[len(walkers) :], strict=True)]
        hosts = np.concatenate(homes)
        fixed = [_beside(table, met[table], hosts) for table in met if table[Body].fixed]
        _invite(grounds, moving + fixed)
        for physics in grounds.physics.values():
            for _ in range(world.scene.world.substeps):
                physics.do_physics(grounds.substep, 0)
        for rigs in grounds.rigs:
            rigs.read(world.step, motion=(world.frame + 1) % SYNC_FRAMES == 0)
        for table, rows, own in moving:
            if len(rows):
                keys = zip(own.tolist(), table.id[rows].tolist(), strict=True)
                ends = np.array([tuple(grounds.guests[key][0].get_pos()) for key in keys])
                pose = table[Pose]
                pose.velocity[rows, :2] = (ends - pose.position[rows].astype(np.float32))[:, :2] / world.step


def _walking(rigs: Rigs, step: float) -> Party:
    table = rigs.table
    fastest = max(table[Gait].speed.max(initial=0), abs(table[Pose].velocity).max(initial=0))
    return Party(table, np.arange(len(table)), np.full(len(table), rigs.anatomy.extent + fastest * step + SKIN))


def _extent(table: Table, step: float) -> Array:
    return table[Size].radius + table[Size].length / 2 + np.hypot(*table[Pose].velocity.T[:2]) * step


def _sliding(table: Table, rows: Array, step: float) -> Party:
    return Party(table, rows, _extent(table, step)[rows])


def _meetings(world: World, table: Table, walkers: list[Party]) -> Array:
    """(2, meetings): a plain body's row, and a skeleton that could touch it, counted through all the walkers."""
    extent, found, first = _extent(table, world.step), [], 0
    for party in walkers:
        pairs = world.resource(Grid).pairs(table, party.table, extent.max() + party.extent.max(initial=0))
        pairs = pairs.where(pairs.distance <= extent[pairs.here] + party.extent[pairs.there])
        found.append([pairs.here, first + pairs.there])
        first += len(party.rows)
    return np.concatenate(found, axis=1)


def _homes(grounds: Grounds, parties: list[Party]) -> list[Array]:
    columns = [(table.arena[rows], table[Pose].position[rows], extent) for table, rows, extent in parties]
    homes = grounds.homes(*map(np.concatenate, zip(*columns, strict=True)))
    return np.split(homes, np.cumsum([len(party.rows) for party in parties])[:-1])


def _beside(table: Table, meetings: Array, hosts: Array) -> tuple[Table, Array, Array]:
    """A fixed body ties no skeletons together: it stands in the Bullet world of each that meets it."""
    rows, homes = np.unique([meetings[0], hosts[meetings[1]]], axis=1)
    return table, rows, homes


def _invite(grounds: Grounds, guests: list[tuple[Table, Array, Array]]) -> None:
    """Makes these rows the plain bodies that Bullet holds, each in a home and where it stands."""
    before, grounds.guests = grounds.guests, {}
    for table, rows, homes in guests:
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
