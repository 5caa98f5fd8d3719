"""Perceptrons: layers that are dense, or sparse with a fixed number of links into each neuron."""

from typing import Any

import numpy as np
import torch

from components.brains.brain import Perceptron
from components.component import Array
from components.genomes.perceptron import offsets
from components.scene.kind import Kind
from components.values import Genome
from systems.brains.networks.network import Network
from systems.brains.networks.synapses import Synapses, activated

SUMS_AT_ONCE = {"cpu": 1 << 17, "cuda": 1 << 26}  # They should stay in the processor's cache.


class SparseSynapses(Synapses):
    """(slots, links + bias, width) weights. Each link reads a shifted run of the layer before, with no gathering."""

    def __init__(self, before: int, links: int, width: int, dtype: Any, device: str) -> None:
        super().__init__(links + 1, width, dtype, device)
        self.offsets = offsets(before, links).tolist()

    def fire(self, slots: Array, inputs: Array, neurons: Any = None) -> Array:
        width = self.weights.shape[2]
        fired = np.empty((len(slots), width), np.float32)
        batch = max(1, SUMS_AT_ONCE[self.device.type] // width)
        for start in range(0, len(slots), batch):
            part = slice(start, start + batch)
            own = torch.from_numpy(slots[part]).to(self.device)
            wrapped = torch.from_numpy(inputs[part]).to(self.device).repeat(1, width // inputs.shape[1] + 2)
            sums = self.weights[:, -1].index_select(0, own).float()
            for link, offset in enumerate(self.offsets):
                sums += self.weights[:, link].index_select(0, own).float().mul_(wrapped[:, offset : offset + width])
            fired[part] = activated(sums)
        return fired


class Layers(Network, of=Perceptron):
    def __init__(self, kind: Kind, device: str) -> None:
        super().__init__(kind, device)
        self.layers = [
            Synapses(links + 1, width, dtype, device)
            if links == before
            else SparseSynapses(before, links, width, dtype, device)
            for before, links, width, dtype in self.encoding.brain.layers()
        ]

    def take_up(self, genomes: dict[int, Genome]) -> None:
        # Main memory costs nothing until it is written to, and a pool that has to grow is copied whole.
        slots = max(max(genomes) + 1, self.expected if self.device == "cpu" else 0)
        for depth, layer in enumerate(self.layers):
            layer.reserve(slots, 0, 0)
            for slot, genome in genomes.items():
                biases = genome.get(f"biases.{depth}")
                layer.weights[slot, :-1] = torch.from_numpy(genome[f"weights.{depth}"])
                layer.weights[slot, -1] = 0 if biases is None else torch.from_numpy(biases)

    def think(self, slots: Array, inputs: Array, activity: Array) -> None:
        start = self.encoding.outputs
        for layer in self.layers:
            inputs = layer.fire(slots, inputs)
            start %= activity.shape[1]  # The outputs come last in the network, and first in its activity.
            activity[:, start : start + inputs.shape[1]] = inputs
            start += inputs.shape[1]
