"""A dense recurrent network's genome: `weights` (inputs + bias + neurons, neurons)."""

from components.brains.brain import Recurrent
from components.genomes.encoding import Circuit
from components.genomes.weights import FixedEncoding
from components.scene.kind import Kind
from components.values import Genome


class RecurrentEncoding(FixedEncoding, of=Recurrent):
    def __init__(self, kind: Kind) -> None:
        super().__init__(kind)
        self.declare("weights", self.sources, self.neurons, span=self.brain.initial_weights)

    def circuit(self, genome: Genome) -> Circuit:
        return Circuit.dense(genome["weights"])
