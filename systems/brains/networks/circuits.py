"""Networks in which any neuron may feed any other: those of every type of brain that has no other."""

import numpy as np
import torch
from numba import njit

from components.brains.brain import Brain
from components.component import Array
from components.scene.kind import Kind
from components.values import Genome
from systems.brains.networks.network import Network
from systems.brains.networks.synapses import Synapses

LANE = 8  # The pool widens by this many neurons at a time.


class Circuits(Network, of=Brain):
    """Circuits padded to the widest so far. Each level takes one product, and a recurrent brain has one level."""

    def __init__(self, kind: Kind, device: str) -> None:
        super().__init__(kind, device)
        self.synapses = Synapses(0, 0, np.float32, device)
        self.level = np.zeros((0, self.encoding.brain.neurons()), np.int16)  # (slots, neurons)
        self.depth = np.zeros(0, np.int16)  # (slots,) the highest level

    def take_up(self, genomes: dict[int, Genome]) -> None:
        circuits = {slot: self.encoding.checked_circuit(genome) for slot, genome in genomes.items()}
        widest = max(len(circuit.level) for circuit in circuits.values())
        width = min(widest + -widest % LANE, self.level.shape[1])
        self.synapses.reserve(max(genomes) + 1, self.encoding.inputs + 1 + width, width)
        capacity, sources, width = self.synapses.weights.shape
        if more := capacity - len(self.depth):
            self.level, self.depth = np.pad(self.level, ((0, more), (0, 0))), np.pad(self.depth, (0, more))
        for slot, (source, target, weight, level, _) in circuits.items():
            self.synapses.weights[slot] = torch.from_numpy(_matrix(source, target, weight, sources, width))
            self.level[slot] = 0
            self.level[slot, : len(level)], self.depth[slot] = level, level.max()

    def think(self, slots: Array, inputs: Array, activity: Array) -> None:
        level = deepest = 0
        while level <= deepest:
            fired = self.synapses.fire(slots, inputs, activity)
            deepest = _keep(fired, level, slots, self.level, self.depth, activity)
            level += 1


@njit(cache=True)
def _matrix(source: Array, target: Array, weight: Array, sources: int, width: int) -> Array:
    matrix = np.zeros((sources, width), np.float32)
    for link in range(len(source)):
        matrix[source[link], target[link]] += weight[link]
    return matrix


@njit(cache=True)
def _keep(fired: Array, level: int, slots: Array, levels: Array, depth: Array, activity: Array) -> int:
    """Copies the neurons of one level into `activity`, and returns the highest level of any creature."""
    deepest = 0
    for creature, slot in enumerate(slots):
        deepest = max(deepest, depth[slot])
        for neuron in range(fired.shape[1]):
            if levels[slot, neuron] == level:
                activity[creature, neuron] = fired[creature, neuron]
    return deepest
