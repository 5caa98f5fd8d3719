"""A perceptron's genome: `weights.N` (links into a neuron, width) and `biases.N` (width,) for each layer."""

from typing import Self

import numpy as np

from components.brains.brain import Perceptron
from components.component import Array
from components.errors import BadInput
from components.genomes.encoding import Circuit
from components.genomes.weights import FixedEncoding
from components.scene.kind import Kind
from components.values import Genome

GOLDEN = (5**0.5 - 1) / 2


def offsets(before: int, links: int) -> Array:
    """A sparse layer's wiring: link k of neuron j comes from neuron (j + offsets[k]) % before of the layer before.

    There is one offset in each of `links` equal stretches, placed irregularly so that they form no lattice.
    """
    edges = np.arange(links + 1) * before // links
    return edges[:-1] + (np.diff(edges) * (np.arange(links) ** 2 * GOLDEN % 1)).astype(np.int64)


class PerceptronEncoding(FixedEncoding, of=Perceptron):
    def __init__(self, kind: Kind) -> None:
        super().__init__(kind)
        spans = self.brain.initial_weights
        for depth, (before, links, width, dtype) in enumerate(self.brain.layers()):
            span = spans[min(depth, len(spans) - 1)] if spans else 5 / max(links, 25) ** 0.5
            own = self.actions if depth == len(self.brain.hidden) else width
            read = self.senses if depth == 0 and links == before else links
            self.declare(f"weights.{depth}", read, own, span=span, dtype=dtype)
            if self.brain.biases:
                self.declare(f"biases.{depth}", own, span=self.brain.initial_biases, dtype=dtype)

    def refit(self, genomes: list[Genome], former: Self) -> list[Genome]:
        if self.senses != former.senses and any(isinstance(each.axes["weights.0"][0], int) for each in (self, former)):
            raise BadInput("with `fan_in`, the number of inputs decides which each neuron reads; keep the same senses")
        return super().refit(genomes, former)

    def circuit(self, genome: Genome) -> Circuit:
        level = np.empty(self.brain.neurons(), np.int64)
        parts = []
        first_source, first_target = 0, self.outputs
        for depth, (before, links, width, _) in enumerate(self.brain.layers()):
            first_target %= len(level)  # The outputs come last in the network, and first in its activity.
            own = np.arange(width)
            source = np.arange(links)[:, None] if links == before else (own + offsets(before, links)[:, None]) % before
            parts.append((first_source + source, first_target + own, genome[f"weights.{depth}"]))
            if self.brain.biases:
                parts.append((np.array(self.inputs), first_target + own, genome[f"biases.{depth}"]))
            level[first_target + own] = depth
            first_source, first_target = self.inputs + 1 + first_target, first_target + width
        columns = zip(*(np.broadcast_arrays(*part) for part in parts), strict=True)
        source, target, weight = (np.concatenate(column, axis=None) for column in columns)
        return Circuit(source, target, weight.astype(np.float32), level)
