"""A spiking brain has no arrays of its own: all that it inherits is the kind's `genes`."""

import numpy as np

from components.brains.spiking import Spiking, Tracts
from components.genomes.encoding import Circuit, Encoding
from components.scene.kind import Kind
from components.values import Genome, extremes


class SpikingEncoding(Encoding, of=Spiking):
    def __init__(self, kind: Kind) -> None:
        super().__init__(kind)
        self.kind, self.wiring = kind, self.brain.wiring(kind)

    def size(self, genome: Genome) -> tuple[int, int]:
        return self.outputs + sum(self.brain.pools.values()), self.brain.weight_count()

    def circuit(self, genome: Genome) -> Circuit:
        """The brain at birth. A weight that is drawn or ramped stands at the middle of its range."""
        wiring, genes = self.wiring, self.kind.genes()
        inherited = {name: gene.express(genome["genes"][i]) for i, (name, gene) in enumerate(genes.items())}
        tracts = self.kind.each(Tracts).items()
        weights = np.array([inherited.get(f"{path}.weight", np.mean(extremes(each.weight))) for path, each in tracts])
        sensory = np.flatnonzero(wiring.sense >= 0)
        level = np.where(wiring.sense >= 0, 0, 1)
        level[: self.outputs] = 2
        return Circuit(
            np.r_[wiring.sense[sensory], self.inputs + 1 + wiring.source],
            np.r_[sensory, wiring.target],
            np.r_[np.ones(len(sensory)), weights[wiring.tract] * wiring.scale].astype(np.float32),
            level,
            [f"neuron.{name}" for name in wiring.names[self.outputs :]],
        )
