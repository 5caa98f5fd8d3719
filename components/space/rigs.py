"""The skeletons of one kind in Bullet, and the way of their state to and from the table."""

from collections import deque
from collections.abc import Callable
from itertools import repeat
from typing import Any

import numpy as np
from numba import njit
from panda3d.bullet import (
    BulletCapsuleShape,
    BulletGenericConstraint,
    BulletRigidBodyNode,
    BulletRotationalLimitMotor,
    BulletSphereShape,
    BulletWorld,
    YUp,
)
from panda3d.core import BitMask32, Datagram, LMatrix3f, LMatrix4f, LQuaternionf, NodePath, TransformState

from components.body.skeleton import Gait, Skeleton
from components.component import Array
from components.pose import Pose
from components.space.anatomy import Anatomy

Ground = Callable[[Any], BulletWorld]  # As `Grounds.of`.
STOUT, SLENDER, PLAIN, GROUND = range(4)  # Collision groups: two sorts of parts, plain bodies, and the ground.
MARGIN = 0.04  # Metres by which Bullet pads a capsule. A thinner one would be as thick as that.
UP = np.array([0.0, 0.0, 1.0])
MENDING = 0.6  # The share of a joint's gap that a step closes. Bullet's own 0.2 lets a crowd stretch legs.
ASTRAY = 1e-3  # Metres or radians between a pose and Bullet's, from which something else must have moved it.


def rounded(radius: float, length: float) -> Any:
    """Bullet's shape for a capsule along y, or with no length a sphere."""
    if not length:
        return BulletSphereShape(radius)
    shape = BulletCapsuleShape(radius, length, YUp)
    if radius < MARGIN:
        shape.set_margin(radius)
    return shape


class Rig:
    """One creature's rigid bodies, joints and motors."""

    physics: BulletWorld

    def __init__(self) -> None:
        self.nodes: list[BulletRigidBodyNode] = []
        self.paths: list[NodePath] = []
        self.joints: dict[int, BulletGenericConstraint] = {}
        self.motors: list[BulletRotationalLimitMotor] = []

    def attach(self, physics: BulletWorld, gravity: float) -> None:
        self.physics = physics
        for node in self.nodes:
            physics.attach(node)
            node.set_gravity((0, 0, -gravity))
        for joint in self.joints.values():
            physics.attach_constraint(joint, True)

    def remove(self) -> None:
        for each in (*self.joints.values(), *self.nodes):
            self.physics.remove(each)


class Rigs:
    """Rigs for the rows of a table. Rotations are matrices whose rows are axes, as in Panda3D."""

    def __init__(self, anatomy: Anatomy, substep: float) -> None:
        self.anatomy, self.table = anatomy, anatomy.table
        # Bullet limits a motor by its impulse in one step.
        self._impulses = np.array([anatomy.parts[part].torque * substep for part in anatomy.moved])
        self._rest = np.array([_along(half) for half in anatomy.half])  # How each shape is turned at rest.
        self._shapes = list(map(rounded, anatomy.radius, 2 * np.linalg.norm(anatomy.half, axis=1)))
        self._sockets = {
            index: (self._socket(index, parent), self._socket(index, index))
            for index, parent in enumerate(anatomy.parent.tolist())
            if parent >= 0
        }
        self.clear()

    def clear(self) -> None:
        self._rigs: dict[int, Rig] = {}
        self._nodes: list[BulletRigidBodyNode] = []
        self._motors: list[BulletRotationalLimitMotor] = []
        self._ids, self._homes, self._origins = np.zeros(0, np.int64), np.zeros((0, 6), np.int64), np.zeros((0, 2))
        self._held = np.zeros((0, 4))  # The x, y, heading and strength that each has in Bullet.

    def forget(self, ids: Array) -> None:
        """Has some creatures built anew from the table, so that they keep none of the motion that Bullet holds."""
        kept = ~np.isin(self._ids, ids)
        self._ids, self._held, self._homes = self._ids[kept], self._held[kept], self._homes[kept]

    def write(self, ground: Ground, homes: Array, origins: Array, step: float) -> None:
        """Brings Bullet into line with the table, and sets each motor to reach its target in one frame."""
        table, pose, skeleton = self.table, self.table[Pose], self.table[Skeleton]
        self._origins = origins
        now = np.column_stack((pose.position[:, :2] - origins, pose.heading, table[Gait].strength))
        if not np.array_equal(table.id, self._ids):
            self._enrol(ground, homes, now)
        for row in np.flatnonzero((homes != self._homes).any(1)).tolist():
            (rig := self._rigs[table.id[row]]).remove()
            rig.attach(ground(tuple(homes[row].tolist())), skeleton.gravity)
        for row in np.flatnonzero(abs(now[:, :3] - self._held[:, :3]).max(1, initial=0) > ASTRAY).tolist():
            self._place(self._rigs[table.id[row]], row)
        for row in np.flatnonzero(now[:, 3] != self._held[:, 3]).tolist():
            for motor, impulse in zip(self._rigs[table.id[row]].motors, self._impulses * now[row, 3], strict=True):
                motor.set_max_motor_force(impulse)
        self._held, self._homes = now, homes
        speeds = ((skeleton.angles - skeleton.targets) / step).ravel().tolist()  # Bullet counts angles clockwise.
        deque(map(BulletRotationalLimitMotor.set_target_velocity, self._motors, speeds), 0)

    def read(self, step: float, *, motion: bool) -> None:
        """Gives the table Bullet's parts and heading, and the velocity that takes each creature where Bullet has it."""
        anatomy, pose, skeleton = self.anatomy, self.table[Pose], self.table[Skeleton]
        data, shape = Datagram(), skeleton.frames.shape[:2]
        matrices = map(TransformState.get_mat, map(BulletRigidBodyNode.get_transform, self._nodes))
        deque(map(LMatrix4f.write_datagram_fixed, matrices, repeat(data)), 0)
        found = np.frombuffer(bytes(data), "<f4").reshape(*shape, 4, 4)
        _localise(found, self._rest, anatomy.root, anatomy.centre[anatomy.root], skeleton.frames, self._held)
        _bend(skeleton.frames, anatomy.moved, anatomy.parent, anatomy.lifts, anatomy.outward, skeleton.angles)
        pose.velocity[:, :2] = (self._held[:, :2] + self._origins - pose.position[:, :2]) / step
        pose.heading = self._held[:, 2]
        if motion and self._nodes:
            moving = np.array([(*node.get_linear_velocity(), *node.get_angular_velocity()) for node in self._nodes])
            turns = np.array([_turn(-heading) for heading in pose.heading])
            skeleton.motion = moving.reshape(*shape, 2, 3) @ turns[:, None]

    def _enrol(self, ground: Ground, homes: Array, now: Array) -> None:
        before, self._rigs, held, homes = self._rigs, {}, now.copy(), homes.copy()
        known, stayed = np.isin(self.table.id, self._ids), np.isin(self._ids, self.table.id)
        held[known], held[~known, 3], homes[known] = self._held[stayed], np.nan, self._homes[stayed]
        for row, (creature, home) in enumerate(zip(self.table.id.tolist(), homes.tolist(), strict=True)):
            self._rigs[creature] = before.pop(creature) if known[row] else self._build(row, ground(tuple(home)))
        for rig in before.values():
            rig.remove()
        self._nodes = [node for rig in self._rigs.values() for node in rig.nodes]
        self._motors = [motor for rig in self._rigs.values() for motor in rig.motors]
        self._ids, self._held, self._homes = self.table.id.copy(), held, homes

    def _build(self, row: int, physics: BulletWorld) -> Rig:
        anatomy, skeleton, rig = self.anatomy, self.table[Skeleton], Rig()
        motion = (skeleton.motion[row] @ _turn(self.table[Pose].heading[row])).tolist()
        for part, shape, (velocity, spin) in zip(anatomy.parts, self._shapes, motion, strict=True):
            node = BulletRigidBodyNode("part")
            node.add_shape(shape)
            node.set_mass(part.mass)
            if part.parent:  # That of a rod about its end, every way: thin parts would spin faster than joints hold.
                node.set_inertia(part.mass * (np.linalg.norm(part.limb) + 2 * part.radius) ** 2 / 3)
            elif skeleton.upright:
                node.set_angular_factor((0, 0, 1))
            node.set_friction(part.friction)
            node.set_deactivation_enabled(False)
            slender = part.lift if part.slender is None else part.slender
            node.set_into_collide_mask(BitMask32.bit(SLENDER if slender else STOUT))
            node.set_linear_velocity(tuple(velocity))
            node.set_angular_velocity(tuple(spin))
            rig.nodes.append(node)
            rig.paths.append(NodePath(node))
        self._place(rig, row)
        for index, sockets in self._sockets.items():
            part, ends = anatomy.parts[index], (rig.nodes[anatomy.parent[index]], rig.nodes[index])
            joint = rig.joints[index] = BulletGenericConstraint(*ends, *sockets, True)
            for axis, (low, high) in enumerate((part.lift or (0, 0), (0, 0), part.swing or (0, 0))):
                joint.set_linear_limit(axis, 0, 0)
                joint.set_param(BulletGenericConstraint.CP_stop_erp, MENDING, axis)
                joint.set_angular_limit(axis, -high, -low)
        rig.attach(physics, skeleton.gravity)
        for index, lifts in zip(anatomy.moved.tolist(), anatomy.lifts.tolist(), strict=True):
            rig.motors.append(rig.joints[index].get_rotational_limit_motor(0 if lifts else 2))
            rig.motors[-1].set_motor_enabled(True)
        return rig

    def _place(self, rig: Rig, row: int) -> None:
        pose = self.table[Pose]
        frames = self.table[Skeleton].frames[row] @ _turn(pose.heading[row])
        centres = (frames[:, 3] + np.append(pose.position[row, :2] - self._origins[row], 0)).tolist()
        for path, centre, axes in zip(rig.paths, centres, self._rest @ frames[:, :3], strict=True):
            path.set_pos_quat(tuple(centre), _quaternion(axes))

    def _socket(self, index: int, holder: int) -> TransformState:
        """A part's joint as it or its parent holds it: x is the axis of `lift`, and z that of `swing`."""
        part, outward, back = self.anatomy.parts[index], self.anatomy.outward[index], self._rest[holder].T
        place = (np.array(part.pivot or part.at) - self.anatomy.centre[holder]) @ back
        axes = np.array([np.cross(outward, UP), outward, UP]) @ back
        return TransformState.make_pos_quat_scale(tuple(place), _quaternion(axes), 1)


def _turn(heading: float) -> Array:
    sin, cos = np.sin(heading), np.cos(heading)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def _along(way: Array) -> Array:
    """A rotation whose y axis points along a vector, if that has any length."""
    ahead = way / np.linalg.norm(way) if way.any() else np.array([0.0, 1.0, 0.0])
    right = np.cross(ahead, UP) / np.hypot(*ahead[:2]) if ahead[:2].any() else np.array([1.0, 0.0, 0.0])
    return np.array([right, ahead, np.cross(right, ahead)])


def _quaternion(axes: Array) -> LQuaternionf:
    """A rotation as a quaternion. Given a matrix, Bullet would mistake its rounding errors for a scale."""
    turn = LQuaternionf()
    turn.set_from_matrix(LMatrix3f(*axes.ravel().tolist()))
    turn.normalize()
    return turn


@njit(cache=True)
def _localise(found: Array, rest: Array, root: int, centre: Array, frames: Array, held: Array) -> None:
    """Splits Bullet's matrices into each creature's place and heading, and its parts in its own frame."""
    for i in range(len(found)):
        for p in range(len(rest)):
            for k in range(3):
                frames[i, p, 3, k] = found[i, p, 3, k]
                for axis in range(3):
                    frames[i, p, axis, k] = 0
                    for inner in range(3):
                        frames[i, p, axis, k] += rest[p, inner, axis] * found[i, p, inner, k]
        own = frames[i, root]
        heading = np.arctan2(own[0, 1] - own[1, 0], own[0, 0] + own[1, 1])
        sin, cos = np.sin(heading), np.cos(heading)
        x, y = own[3, 0] - centre[0] * cos + centre[1] * sin, own[3, 1] - centre[0] * sin - centre[1] * cos
        held[i, 0], held[i, 1], held[i, 2] = x, y, heading
        for p in range(len(rest)):
            frames[i, p, 3, 0] -= x
            frames[i, p, 3, 1] -= y
            for axis in range(4):
                u, v = frames[i, p, axis, 0], frames[i, p, axis, 1]
                frames[i, p, axis, 0], frames[i, p, axis, 1] = u * cos + v * sin, v * cos - u * sin


@njit(cache=True)
def _bend(frames: Array, moved: Array, parent: Array, lifts: Array, outward: Array, angles: Array) -> None:
    """A joint swings about its parent's z axis, and then lifts about its own x axis."""
    for i in range(len(frames)):
        for motor, p in enumerate(moved):
            x, y, above, sine, cosine = outward[p, 0], outward[p, 1], parent[p], 0.0, 0.0
            for k in range(3):
                if lifts[motor]:
                    sine += (x * frames[i, p, 0, k] + y * frames[i, p, 1, k]) * frames[i, above, 2, k]
                    cosine += frames[i, p, 2, k] * frames[i, above, 2, k]
                else:
                    hinge = y * frames[i, p, 0, k] - x * frames[i, p, 1, k]
                    sine += hinge * (x * frames[i, above, 0, k] + y * frames[i, above, 1, k])
                    cosine += hinge * (y * frames[i, above, 0, k] - x * frames[i, above, 1, k])
            angles[i, motor] = np.arctan2(sine, cosine)
