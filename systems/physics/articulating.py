"""Jointed bodies in Bullet."""

import numpy as np
from panda3d.bullet import BulletPlaneShape, BulletRigidBodyNode, BulletWorld
from panda3d.core import BitMask32, NodePath, load_prc_file_data, unload_prc_file

from components.body import Body
from components.component import Array
from components.pose import Pose, Size
from components.skeleton import Gait, Skeleton
from components.space.anatomy import Anatomy
from components.space.bullet import rigid_body
from components.space.grid import Grid
from components.space.nearness import SKIN
from components.space.rigs import Rigs
from components.table import Table
from components.world import SYNC_FRAMES, World
from systems.system import System

ARENAS = 10  # in a Bullet world, which has 32 collision groups
STOUT, SLENDER, PLAIN = GROUPS = range(3)  # of an arena: two sorts of parts, and plain bodies
GROUND = len(GROUPS) * ARENAS
HOVER = 0.005  # Metres that keep a plain body off the ground.


class Grounds:
    """The resource that holds Bullet worlds with a ground. Arenas lie in one place, so that all are equally precise,
    and each has collision groups of its own."""

    def __init__(self, world: World) -> None:
        self.substep = world.step / world.scene.world.substeps
        self.rigs = [
            Rigs(world.resource(Anatomy, name), self.substep)
            for name, table in world.tables.items()
            if Skeleton in table
        ]
        self.physics: dict[int, BulletWorld] = {}
        self.guests: dict[int, tuple[NodePath, BulletRigidBodyNode, BulletWorld]] = {}  # Plain bodies, by id.

    def of(self, arena: int) -> tuple[BulletWorld, int]:
        index, place = divmod(arena, ARENAS)
        if index not in self.physics:
            self.physics[index] = _with_ground()
        return self.physics[index], len(GROUPS) * place

    def close(self) -> None:
        self.physics, self.guests = {}, {}
        for rigs in self.rigs:
            rigs.clear()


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
        for rigs in grounds.rigs:
            rigs.write(grounds.of, world.step)
        near = [(table, _within_reach(world, grounds, table)) for table in world.tables_with(Body)]
        _invite(grounds, near)
        for physics in grounds.physics.values():
            for _ in range(world.scene.world.substeps):
                physics.do_physics(grounds.substep, 0)
        for rigs in grounds.rigs:
            rigs.read(world.step, motion=(world.frame + 1) % SYNC_FRAMES == 0)
        for table, rows in near:
            if len(rows) and not table[Body].fixed:
                ends = np.array([tuple(grounds.guests[body][0].get_pos()) for body in table.id[rows].tolist()])
                pose = table[Pose]
                pose.velocity[rows, :2] = (ends - pose.position[rows].astype(np.float32))[:, :2] / world.step


def _with_ground() -> BulletWorld:
    page = load_prc_file_data("", "bullet-filter-algorithm groups-mask")  # A world reads this as it is made.
    physics = BulletWorld()
    unload_prc_file(page)
    for first in range(0, len(GROUPS) * ARENAS, len(GROUPS)):  # By default, a group meets only itself.
        for one, other, meet in ((STOUT, PLAIN, True), (SLENDER, PLAIN, True), (SLENDER, SLENDER, False)):
            physics.set_group_collision_flag(first + one, first + other, meet)
    for group in range(GROUND):
        physics.set_group_collision_flag(group, GROUND, True)
    ground = BulletRigidBodyNode("ground")
    ground.add_shape(BulletPlaneShape((0, 0, 1), 0))
    ground.set_friction(1)
    ground.set_into_collide_mask(BitMask32.bit(GROUND))
    physics.attach(ground)
    return physics


def _within_reach(world: World, grounds: Grounds, table: Table) -> Array:
    """The rows of plain bodies that a skeleton could touch in this frame."""
    extent = table[Size].radius + table[Size].length / 2 + np.hypot(*table[Pose].velocity.T[:2]) * world.step
    near = np.zeros(len(table), bool)
    for rigs in grounds.rigs:
        fastest = max(rigs.table[Gait].speed.max(initial=0), abs(rigs.table[Pose].velocity).max(initial=0))
        reach = extent + rigs.anatomy.extent + fastest * world.step + SKIN
        pairs = world.resource(Grid).pairs(table, rigs.table, reach.max())
        near[pairs.here[pairs.distance <= reach[pairs.here]]] = True
    return near.nonzero()[0]


def _invite(grounds: Grounds, near: list[tuple[Table, Array]]) -> None:
    """Makes these the plain bodies that Bullet holds, each where it stands."""
    before, grounds.guests = grounds.guests, {}
    for table, rows in near:
        pose, size, body = table[Pose], table[Size], table[Body]
        columns = table.id, table.arena, pose.position, pose.velocity, pose.heading, size.radius, size.length, body.mass
        for values in zip(*(column[rows].tolist() for column in columns), strict=True):
            body_id, arena, (x, y, _), (vx, vy, _), heading, radius, length, mass = values
            physics, group = grounds.of(arena)
            known = before.pop(body_id, None)
            path, node = known[:2] if known else rigid_body(radius, length, 0 if body.fixed else mass)
            path.set_pos_hpr(x, y, radius + HOVER, np.degrees(heading), 0, 0)
            node.set_linear_velocity((vx, vy, 0))
            if not known:
                node.set_into_collide_mask(BitMask32.bit(group + PLAIN))
                physics.attach(node)
            grounds.guests[body_id] = path, node, physics
    for _, node, physics in before.values():
        physics.remove(node)
