"""Transfer networks. Their neurons fire one by one, so they are a kernel and not a product; it runs in float64."""

import numpy as np
from numba import njit

from components.classic.transfer import Transfer
from components.component import Array
from components.scene.kind import Kind
from components.values import Genome
from systems.brains.networks.network import Network

LINEAR, SIGN, SIGMA = range(3)
LARGEST = float(np.finfo(np.float32).max)


class Transfers(Network, of=Transfer):
    """A pool of networks, padded to the largest so far."""

    def __init__(self, kind: Kind, device: str) -> None:
        super().__init__(kind, device)
        self.bounds = np.array(self.encoding.brain.bounds())
        self.shape = np.zeros((0, 3), np.int64)  # (slots, 3): neurons, passes, and whether a link runs backward
        self.neurons = np.zeros((0, 0, 4))  # (slots, neurons, 4): the function and its parameters
        self.weights = np.zeros((0, 0, 0))  # (slots, target, source)

    def take_up(self, genomes: dict[int, Genome]) -> None:
        slots = 0 if max(genomes) < len(self.shape) else max(genomes) * 3 // 2 + 1 - len(self.shape)
        wider = max(max(len(genome["functions"]) for genome in genomes.values()) - self.neurons.shape[1], 0)
        if slots or wider:
            self.shape = np.pad(self.shape, ((0, slots), (0, 0)))
            self.neurons = np.pad(self.neurons, ((0, slots), (0, wider), (0, 0)))
            self.weights = np.pad(self.weights, ((0, slots), (0, wider), (0, wider)))
        for slot, genome in genomes.items():
            size = len(genome["functions"])
            self.shape[slot] = size, genome["passes"][0], _loops(genome["weights"])
            self.neurons[slot, :size, 0], self.neurons[slot, :size, 1:] = genome["functions"], genome["parameters"]
            self.weights[slot, :size, :size] = genome["weights"].T

    def think(self, slots: Array, inputs: Array, activity: Array) -> None:
        _fire(slots, inputs, self.shape, self.neurons, self.weights, self.bounds, activity)


@njit(cache=True)
def _loops(weights: Array) -> bool:
    return bool(np.tril(weights).any())


@njit(cache=True, nogil=True, error_model="numpy")
def _fire(
    slots: Array, inputs: Array, shape: Array, neurons: Array, weights: Array, bounds: Array, activity: Array
) -> None:
    """A link from a neuron that has not fired yet carries its last value. What is not finite is kept as 0."""
    fired, outputs = np.zeros(neurons.shape[1]), len(bounds)
    for row, slot in enumerate(slots):
        size, passes, loops = shape[slot, 0], shape[slot, 1], shape[slot, 2]
        for i in range(size if loops else 0):
            fired[i] = activity[row, (i + outputs) % size]
        for sweep in range(passes):
            for j in range(np.uint64(size)):
                x = np.float64(inputs[row, j]) if j < inputs.shape[1] and sweep == 0 else 0.0
                for i in range(np.uint64(size) if loops else j):
                    weight = weights[slot, j, i]
                    x += weight * fired[i] if weight else 0.0  # No link, so no infinity times 0.
                function, a, b = neurons[slot, j, 0], neurons[slot, j, 1], neurons[slot, j, 2]
                if function == LINEAR:
                    fired[j] = a * x + b
                elif function == SIGN:
                    fired[j] = x > a
                else:
                    fired[j] = a / (b + np.exp(-neurons[slot, j, 3] * x))
        for i in range(size):
            value, output = fired[i] if abs(fired[i]) <= LARGEST else 0.0, i + outputs - size
            if output < 0:
                activity[row, i + outputs] = value
            else:
                activity[row, output] = min(max(value, -bounds[output]), bounds[output])
