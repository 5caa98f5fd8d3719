"""A hand-wired brain inherits nothing: every creature has the circuit that content gives."""

import numpy as np

from components.brains.brain import Wired
from components.genomes.encoding import Circuit, Encoding
from components.scene.kind import Kind
from components.values import Genome


class WiredEncoding(Encoding, of=Wired):
    def __init__(self, kind: Kind) -> None:
        super().__init__(kind)
        links = np.array(self.brain.links(kind), np.float64).reshape(-1, 3)
        source, target = links[:, :2].T.astype(np.int64, order="C")
        hidden = len(self.brain.hidden)
        level = np.r_[np.full(self.outputs, hidden), np.arange(hidden)]
        self._circuit = Circuit(source, target, links[:, 2].astype(np.float32), level, list(self.brain.hidden))

    def circuit(self, genome: Genome) -> Circuit:
        return self._circuit
