"""A skeleton as arrays, and where its parts are in the world."""

import numpy as np
from numba import njit

from components.body.skeleton import Skeleton
from components.component import Array
from components.pose import Pose
from components.world import World


class Anatomy:
    """A world's resource for each kind with a skeleton: `world.resource(Anatomy, "beetle").ends()`."""

    def __init__(self, world: World, kind: str) -> None:
        self.table = world.tables[kind]
        skeleton = self.table.kind.each(Skeleton)["skeleton"]
        self.names, self.parts, self.axes = list(skeleton.parts), list(skeleton.parts.values()), skeleton.axes()
        self.parent = np.array([self.names.index(part.parent) if part.parent else -1 for part in self.parts])
        self.root = int(self.parent.argmin())
        self.radius = np.array([part.radius for part in self.parts])
        self.centre = np.array([part.centre for part in self.parts])
        self.half = self.centre - [part.at for part in self.parts]  # From the centre to the far end.
        self.outward = np.array([_level(part.limb) for part in self.parts])  # The way that `lift` raises.
        self.moved = np.array([self.names.index(axis.part) for axis in self.axes], np.int64)  # Each motor's part.
        self.lifts = np.array([axis.way == "lift" for axis in self.axes], bool)
        self.low, self.high = np.array([(axis.low, axis.high) for axis in self.axes]).reshape(-1, 2).T.copy()
        self.extent = max(self._stretch(index, self.centre[index]) + np.linalg.norm(self.half[index]) + part.radius
                          for index, part in enumerate(self.parts))  # fmt: skip

    def ends(self) -> Array:
        """(creatures, parts, 2, 3): the two ends of every part."""
        pose = self.table[Pose]
        return _ends(self.table[Skeleton].frames, self.half, pose.position, pose.heading)

    def mount(self, part: str, point: tuple[float, float, float]) -> tuple[Array, Array]:
        """Where a sense that rides on a part is, and where it faces.

        Senses are placed relative to a creature at rest. So this returns, for each creature, the position and heading
        of an imaginary one at rest whose `point` is where the part has carried it.
        """
        pose, index = self.table[Pose], self.names.index(part)
        frames = self.table[Skeleton].frames
        return _mount(frames, index, self.centre[index], np.array(point, np.float64), pose.position, pose.heading)

    def _stretch(self, index: int, point: Array) -> float:
        """The farthest that a point of a part can be from the root's centre, in any posture."""
        part = self.parts[index]
        if index == self.root:
            return float(np.linalg.norm(point - part.centre) + np.hypot(*part.centre[:2]))
        pivot = np.array(part.pivot or part.at)
        return float(np.linalg.norm(point - pivot)) + self._stretch(self.parent[index], pivot)


def _level(limb: Array) -> Array:
    length = np.hypot(*limb[:2])
    return np.array([limb[0] / length, limb[1] / length, 0.0] if length else [0.0, 1.0, 0.0])


@njit(cache=True)
def _ends(frames: Array, half: Array, position: Array, heading: Array) -> Array:
    ends = np.empty((len(frames), len(half), 2, 3))
    for i in range(len(frames)):
        sin, cos = np.sin(heading[i]), np.cos(heading[i])
        for p in range(len(half)):
            for end in range(2):
                way = 2.0 * end - 1
                x, y, z = _carried(frames, i, p, half[p, 0] * way, half[p, 1] * way, half[p, 2] * way)
                ends[i, p, end, 0] = position[i, 0] + x * cos - y * sin
                ends[i, p, end, 1] = position[i, 1] + x * sin + y * cos
                ends[i, p, end, 2] = z
    return ends


@njit(cache=True)
def _mount(frames: Array, p: int, centre: Array, point: Array, position: Array, heading: Array) -> tuple[Array, Array]:
    bases, facing = np.empty((len(frames), 3)), np.empty(len(frames))
    for i in range(len(frames)):
        x, y, z = _carried(frames, i, p, point[0] - centre[0], point[1] - centre[1], point[2] - centre[2])
        facing[i] = heading[i] + np.arctan2(
            frames[i, p, 0, 1] - frames[i, p, 1, 0], frames[i, p, 0, 0] + frames[i, p, 1, 1]
        )
        sin, cos, s, c = np.sin(heading[i]), np.cos(heading[i]), np.sin(facing[i]), np.cos(facing[i])
        bases[i, 0] = position[i, 0] + x * cos - y * sin - (point[0] * c - point[1] * s)
        bases[i, 1] = position[i, 1] + x * sin + y * cos - (point[0] * s + point[1] * c)
        bases[i, 2] = max(z, 0.01) - point[2]
    return bases, facing


@njit(cache=True, inline="always")
def _carried(frames: Array, i: int, p: int, x: float, y: float, z: float) -> tuple[float, float, float]:
    """Where a point of part `p` is now, in creature `i`'s frame. (x, y, z) is its offset from the part's centre."""
    return (
        frames[i, p, 3, 0] + x * frames[i, p, 0, 0] + y * frames[i, p, 1, 0] + z * frames[i, p, 2, 0],
        frames[i, p, 3, 1] + x * frames[i, p, 0, 1] + y * frames[i, p, 1, 1] + z * frames[i, p, 2, 1],
        frames[i, p, 3, 2] + x * frames[i, p, 0, 2] + y * frames[i, p, 1, 2] + z * frames[i, p, 2, 2],
    )
