"""Graph memory."""

import numpy as np
from numba import njit

from components.brains.memory import Memory
from components.component import Array
from components.world import World
from systems.system import System


class Remembering(System):
    """Carries out the commands that each brain gave its graph in the last frame, and shows it where it now stands."""

    needs = writes = (Memory,)

    def process(self, world: World) -> None:
        for table in world.sensing(Memory):
            memory = table[Memory]
            _recall(
                memory.outputs, memory.labels, memory.links, memory.visited, memory.at, memory.adding, memory.inputs
            )


@njit(cache=True)
def _recall(
    outputs: Array, labels: Array, links: Array, visited: Array, at: Array, adding: Array, inputs: Array
) -> None:
    """`outputs` is (creatures, write + add + link + walk + label), and `inputs` is (creatures, here + next)."""
    nodes, size = labels.shape[1:]
    graph = outputs, labels, links, visited

    for who in range(len(at)):
        here = at[who]
        clock = visited[who, here] if here >= 0 else 0
        if outputs[who, 0] > 0 and here >= 0:
            for i in range(size):
                labels[who, here, i] = outputs[who, 4 + i]
        if outputs[who, 1] > 0 and not adding[who]:
            new = visited[who].argmin()
            for node in range(nodes):
                links[who, new, node] = links[who, node, new] = node == here
            for i in range(size):
                labels[who, new, i] = outputs[who, 4 + i]
            here, clock = new, clock + 1
            visited[who, here] = clock
        adding[who] = outputs[who, 1] > 0
        if outputs[who, 2] > 0:
            other = _nearest(graph, who, here, False)
            if other >= 0:
                links[who, here, other] = links[who, other, here] = True
        ahead = _nearest(graph, who, here, True)
        if outputs[who, 3] > 0 and ahead >= 0:
            here = ahead
            visited[who, here] = clock + 1
            ahead = _nearest(graph, who, here, True)
        at[who] = here
        for i in range(size):
            inputs[who, i] = labels[who, here, i] if here >= 0 else 0
            inputs[who, size + i] = labels[who, ahead, i] if ahead >= 0 else 0


@njit(cache=True)
def _nearest(graph: tuple[Array, Array, Array, Array], who: int, here: int, linked: bool) -> int:
    """The other node, linked to this one or not, whose label is nearest; of equals, the one visited longest ago.

    It is -1 if there is none, as in an empty graph.
    """
    outputs, labels, links, visited = graph
    best, least = -1, np.inf
    for node in range(labels.shape[1]):
        if links[who, here, node] == linked and visited[who, node] and node != here:
            gap = 0.0
            for i in range(labels.shape[2]):
                gap += (labels[who, node, i] - outputs[who, 4 + i]) ** 2
            if gap < least or (gap == least and visited[who, node] < visited[who, best]):
                best, least = node, gap
    return best
