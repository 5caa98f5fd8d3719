"""The Bullet worlds that skeletons walk in, and who walks in which."""

import numpy as np
from panda3d.bullet import BulletPlaneShape, BulletRigidBodyNode, BulletWorld
from panda3d.core import BitMask32, NodePath

from components.body.skeleton import Skeleton
from components.component import Array
from components.space.anatomy import Anatomy
from components.space.bullet import dealt
from components.space.grid import Grid
from components.space.nearness import islands
from components.space.panda import configured
from components.space.rigs import Rigs
from components.world import World

ARENAS = 10  # in a Bullet world, which has 32 collision groups
STOUT, SLENDER, PLAIN = GROUPS = range(3)  # of an arena: two sorts of parts, and plain bodies
GROUND = len(GROUPS) * ARENAS
CROWD = 160  # Skeletons to a Bullet world. Its solver looks through all joints for each group of bodies in contact.


class Grounds:
    """A world's resource. Arenas lie in one place, so that all are equally precise, and each has collision groups of
    its own. A large crowd is dealt among several Bullet worlds."""

    def __init__(self, world: World) -> None:
        self.substep, self._grid = world.step / world.scene.world.substeps, world.resource(Grid)
        self.rigs = [
            Rigs(world.resource(Anatomy, name), self.substep)
            for name, table in world.tables.items()
            if Skeleton in table
        ]
        self.close()

    def homes(self, arena: Array, position: Array, extent: Array) -> Array:
        """For each body, the number of its Bullet world. Those that could touch, even through others, share one."""
        block = arena // ARENAS
        if self._deal == 1 or not len(arena):
            return block * self._deal
        places = position, arena, position, arena
        pairs = self._grid.between(*places, 2 * extent.max(), same=True, key=Grounds, period=(0.0, 0.0))
        rows, _, firsts = islands(*pairs, extent, np.ones(len(arena)), position)
        leader = np.arange(len(arena))
        leader[rows] = firsts
        widest = max(rigs.anatomy.extent for rigs in self.rigs)
        return block * self._deal + dealt(position[leader], arena, widest, self._deal)

    def of(self, home: int, arena: int) -> tuple[BulletWorld, int]:
        """A Bullet world, and an arena's first group in it."""
        if home not in self.physics:
            self.physics[home] = _with_ground()
        return self.physics[home], len(GROUPS) * (arena % ARENAS)

    def close(self) -> None:
        """Starts afresh, with enough Bullet worlds for the crowd as it is now."""
        self.physics: dict[int, BulletWorld] = {}
        self.guests: dict[tuple[int, int], tuple[NodePath, BulletRigidBodyNode]] = {}  # Plain bodies, by home and id.
        for rigs in self.rigs:
            rigs.clear()
        blocks = np.concatenate([rigs.table.arena for rigs in self.rigs]) // ARENAS
        self._deal = max(-(-int(np.bincount(blocks).max(initial=0)) // CROWD), 1)  # Bullet worlds to a block of arenas.


def _with_ground() -> BulletWorld:
    with configured("bullet-filter-algorithm groups-mask"):  # A world reads this as it is made.
        physics = BulletWorld()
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
