"""A world's Bullet physics."""

import numpy as np
from panda3d.bullet import BulletCapsuleShape, BulletRigidBodyNode, BulletSphereShape, BulletWorld, YUp
from panda3d.core import NodePath

from components.component import Array
from components.world import SYNC_FRAMES, World

PLOT = 30  # A plot's side, in extents of a body.


class Bullet:
    """Holds the bodies that are in contact, for as long as they are.

    Bullet keeps state that cannot be saved, so it starts afresh at every frame where a checkpoint can fall.
    """

    def __init__(self, world: World) -> None:
        self._seconds, self._substeps = world.step, world.scene.world.substeps
        self._physics: BulletWorld | None = None
        self._held: dict[int, tuple[NodePath, BulletRigidBodyNode]] = {}

    def step(self, frame: int, ids: list[int], bodies: Array) -> None:
        """Plays a frame, and replaces each velocity by the mean one that its body had.

        A row of `bodies` is x, y, z, the velocity in x and y, the heading in degrees, radius, length and mass.
        """
        if frame % SYNC_FRAMES == 0:
            self.close()
        if not ids and not self._held:
            return
        if self._physics is None:
            self._physics = BulletWorld()
        physics, before, held = self._physics, self._held, {}
        for body_id, (x, y, z, vx, vy, heading, radius, length, mass) in zip(ids, bodies.tolist(), strict=True):
            known = before.pop(body_id, None)
            path, node = held[body_id] = known or rigid_body(radius, length, mass)
            if length:
                path.set_pos_hpr(x, y, z, heading, 0, 0)
            else:
                path.set_pos(x, y, z)
            node.set_linear_velocity((vx, vy, 0))
            if not known:
                physics.attach(node)
        for _, node in before.values():
            physics.remove(node)
        self._held = held
        if ids:
            for _ in range(self._substeps):
                physics.do_physics(self._seconds / self._substeps, 0)
            ends = [(path.get_x(), path.get_y()) for path, _ in held.values()]
            bodies[:, 3:5] = (ends - bodies[:, :2].astype("float32")) / self._seconds

    def close(self) -> None:
        self._physics, self._held = None, {}


def dealt(position: Array, arena: Array, extent: float, worlds: int) -> Array:
    """One of so many Bullet worlds for each place. A plot has one throughout, so that bodies seldom have to change."""
    x, y = (position[:, :2] // (PLOT * extent)).astype(np.int64).T
    return (x + 7 * y + arena) % worlds


def rigid_body(radius: float, length: float, mass: float) -> tuple[NodePath, BulletRigidBodyNode]:
    """A plain body, which slides on the level and does not turn."""
    node = BulletRigidBodyNode("body")
    node.add_shape(BulletCapsuleShape(radius, length, YUp) if length else BulletSphereShape(radius))
    node.set_mass(mass)
    node.set_friction(0)
    node.set_deactivation_enabled(False)
    node.set_linear_factor((1, 1, 0))
    node.set_angular_factor((0, 0, 0))
    return NodePath(node), node
