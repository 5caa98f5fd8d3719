"""Graph memory."""

import numpy as np
from numba import njit

from components.brains.memory import Memory
from components.component import Array
from components.pose import Pose
from components.space.grid import Grid
from components.world import World
from systems.system import System


class Remembering(System):
    """Carries out the commands that each brain gave its graph in the last frame, and shows it where it now stands."""

    needs = writes = (Memory,)

    def process(self, world: World) -> None:
        for table in world.sensing(Memory):
            memory, pose, wrap = table[Memory], table[Pose], world.resource(Grid).period
            places, nodes = memory.places, (memory.labels, memory.visited, memory.stamps)
            added = _adding(
                memory.outputs, memory.adding, pose.position, places.within if places else 0.0, *wrap, *nodes[1:]
            )
            _recall(memory.outputs, added, memory.labels, memory.links, memory.visited, memory.at, memory.inputs)
            if places:
                scales = places.unit, places.period, *wrap
                _place(added, pose.position, pose.heading, world.time, *scales, *nodes, memory.inputs)


@njit(cache=True)
def _shortest(way: float, side: float) -> float:
    """Over a wrapped edge if that is nearer. A side of 0 does not wrap."""
    return way - side * np.rint(way / side) if side else way


@njit(cache=True)
def _adding(
    outputs: Array,
    adding: Array,
    position: Array,
    within: float,
    width: float,
    depth: float,
    visited: Array,
    stamps: Array,
) -> Array:
    """The node that each makes anew in this frame, or -1: the one visited longest ago, unless a place is too near."""
    added = np.full(len(adding), -1)
    for who in range(len(adding)):
        if outputs[who, 1] > 0 and not adding[who]:
            added[who] = visited[who].argmin()
            for node in range(stamps.shape[1]):
                east, north = stamps[who, node, 0] - position[who, 0], stamps[who, node, 1] - position[who, 1]
                gap = np.hypot(_shortest(east, width), _shortest(north, depth))
                if visited[who, node] and gap < within:
                    added[who] = -1
        adding[who] = outputs[who, 1] > 0
    return added


@njit(cache=True)
def _recall(
    outputs: Array, added: Array, labels: Array, links: Array, visited: Array, at: Array, inputs: Array
) -> None:
    """`outputs` is (creatures, write + add + link + walk + label), and `inputs` begins with here + next."""
    nodes, size = labels.shape[1:]
    for who in range(len(at)):
        here = at[who]
        clock = visited[who, here] if here >= 0 else 0
        if outputs[who, 0] > 0 and here >= 0:
            for i in range(size):
                labels[who, here, i] = outputs[who, 4 + i]
        new = added[who]
        if new >= 0:
            for node in range(nodes):
                links[who, new, node] = links[who, node, new] = node == here
            for i in range(size):
                labels[who, new, i] = outputs[who, 4 + i]
            here, clock = new, clock + 1
            visited[who, here] = clock
        if outputs[who, 2] > 0:
            other = _nearest(outputs, labels, links, visited, who, here, False)
            if other >= 0:
                links[who, here, other] = links[who, other, here] = True
        ahead = _nearest(outputs, labels, links, visited, who, here, True)
        if outputs[who, 3] > 0 and ahead >= 0:
            here = ahead
            visited[who, here] = clock + 1
            ahead = _nearest(outputs, labels, links, visited, who, here, True)
        at[who] = here
        for i in range(size):
            inputs[who, i] = labels[who, here, i] if here >= 0 else 0
            inputs[who, size + i] = labels[who, ahead, i] if ahead >= 0 else 0


@njit(cache=True, fastmath=True)
def _place(
    added: Array,
    position: Array,
    heading: Array,
    now: float,
    unit: float,
    period: float,
    width: float,
    depth: float,
    labels: Array,
    visited: Array,
    stamps: Array,
    inputs: Array,
) -> None:
    """Stamps the new nodes, and writes every node's channels. In a world that wraps, the way is the shortest."""
    nodes, size = labels.shape[1:]
    for who in range(len(added)):
        x, y, sin, cos = position[who, 0], position[who, 1], np.sin(heading[who]) / unit, np.cos(heading[who]) / unit
        if added[who] >= 0:
            stamps[who, added[who], 0], stamps[who, added[who], 1], stamps[who, added[who], 2] = x, y, now
        for node in range(nodes):
            first = 2 * size + node * (5 + size)
            if not visited[who, node]:
                for k in range(5 + size):
                    inputs[who, first + k] = 0
                continue
            east, north = _shortest(stamps[who, node, 0] - x, width), _shortest(stamps[who, node, 1] - y, depth)
            turns = (now - stamps[who, node, 2]) / period
            angle = np.float32(2 * np.pi * (turns - np.rint(turns)))
            inputs[who, first], inputs[who, first + 1] = cos * north - sin * east, -cos * east - sin * north
            inputs[who, first + 2], inputs[who, first + 3] = np.sin(angle), np.cos(angle)
            inputs[who, first + 4] = np.exp(np.float32(-turns))
            for i in range(size):
                inputs[who, first + 5 + i] = labels[who, node, i]


@njit(cache=True)
def _nearest(outputs: Array, labels: Array, links: Array, visited: Array, who: int, here: int, linked: bool) -> int:
    """The other node, linked to this one or not, whose label is nearest; of equals, the one visited longest ago.

    It is -1 if there is none, as in an empty graph.
    """
    best, least = -1, np.inf
    for node in range(labels.shape[1]):
        if links[who, here, node] == linked and visited[who, node] and node != here:
            gap = 0.0
            for i in range(labels.shape[2]):
                gap += (labels[who, node, i] - outputs[who, 4 + i]) ** 2
            if gap < least or (gap == least and visited[who, node] < visited[who, best]):
                best, least = node, gap
    return best
