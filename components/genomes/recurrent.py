"""A dense recurrent network's genome: `weights` (inputs + bias + neurons, neurons)."""

import numpy as np

from components.genomes.encoding import Circuit
from components.genomes.weights import FixedEncoding
from components.scene.kind import Kind
from components.values import Genome


class RecurrentEncoding(FixedEncoding):
    def __init__(self, kind: Kind) -> None:
        super().__init__(kind)
        neurons = self.brain.neurons()
        shape = (self.inputs + 1 + neurons, neurons)
        self.arrays = {"weights": (shape, np.float32, self.brain.initial_weights)}

    def circuit(self, genome: Genome) -> Circuit:
        weights = genome["weights"]
        source, target = np.indices(weights.shape).reshape(2, -1)
        return Circuit(source, target, weights.ravel(), np.zeros(weights.shape[1], np.int64))
