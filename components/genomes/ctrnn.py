"""A CTRNN's genome: `weights` (inputs + neurons, neurons), `biases`, and `times`, the logarithms of time constants."""

from functools import cached_property

import numpy as np

from components.brains.ctrnn import Ctrnn
from components.brains.symmetry import reflection
from components.component import Array
from components.genomes.encoding import Circuit
from components.genomes.weights import FixedEncoding
from components.scene.kind import Kind
from components.values import Genome


class CtrnnEncoding(FixedEncoding, of=Ctrnn):
    def __init__(self, kind: Kind) -> None:
        super().__init__(kind)
        self.kind, self.ends = kind, np.log(self.brain.time_constants).astype(np.float32)
        self.declare("weights", [*self.senses, *self.neurons], self.neurons, span=self.brain.initial_weights)
        self.declare("biases", self.neurons, span=self.brain.initial_biases)
        self.declare("times", self.neurons, span=float(np.ptp(self.ends)) / 2)

    def random(self, rng: np.random.Generator) -> Genome:
        genome = super().random(rng)
        return genome | {"times": genome["times"] + self.ends.mean()}

    def mutate(self, genome: Genome, rate: float, rng: np.random.Generator) -> Genome:
        child = super().mutate(genome, rate, rng)
        return child | {"times": child["times"].clip(*self.ends)}

    def develop(self, genome: Genome) -> Genome:
        """Time constants are in seconds. A symmetric brain is the mean of its genome and that genome's mirror image."""
        weights, biases, times = genome["weights"], genome["biases"], genome["times"].clip(*self.ends)
        if self.brain.symmetric:
            place, sign = self._mirror
            neuron, own = place[self.inputs :] - self.inputs, sign[self.inputs :]
            weights = (weights + np.outer(sign, own) * weights[np.ix_(place, neuron)]) / 2
            biases, times = (biases + own * biases[neuron]) / 2, (times + times[neuron]) / 2
        return {"weights": weights, "biases": biases, "times": np.exp(times)}

    def circuit(self, genome: Genome) -> Circuit:
        grown = self.develop(genome)
        names = [f"{index}: τ {time:.2g} s" for index, time in enumerate(grown["times"][self.outputs :])]
        return Circuit.dense(np.insert(grown["weights"], self.inputs, grown["biases"], 0), names=names)

    def size(self, genome: Genome) -> tuple[int, int]:
        return len(self.neurons), self.brain.weight_count()

    @cached_property
    def _mirror(self) -> tuple[Array, Array]:
        """The place and sign of each row's mirror image. The first hidden neuron's is the last, and so on."""
        place, sign = reflection(self.kind, self.brain.mirror)
        hidden = len(place) + np.arange(self.brain.hidden)[::-1]
        return np.r_[place, hidden], np.r_[sign, np.ones(len(hidden))].astype(np.float32)
