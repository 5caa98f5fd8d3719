"""An attention brain's genome: the weights of its three networks, in rows that are named after what feeds them."""

import numpy as np

from components.brains.attention import RELATIONS, Attention
from components.brains.percepts import sort_of_channels, sorts
from components.genomes.encoding import Circuit
from components.genomes.weights import FixedEncoding
from components.scene.kind import Kind
from components.values import Genome

STEERING = ("toward", "aside")  # The way to go: along the gaze, and to the left of it.


class AttentionEncoding(FixedEncoding, of=Attention):
    """Each network feeds its outputs both directly and through its hidden neurons."""

    def __init__(self, kind: Kind) -> None:
        super().__init__(kind)
        known, self._read, span = sorts(kind), sort_of_channels(kind), self.brain.initial_weights
        features = [f"{sort}.{name}" for sort, names in known.items() for name in names]
        ordinary = [name for name, sort in zip(self.senses, self._read, strict=True) if sort is None]
        hidden, acts = self.neurons[self.outputs :], [*self.actions, *STEERING]
        summary = [*(f"context.{i}" for i in range(self.brain.context)), *(f"nearest.{sort}" for sort in known)]
        self._rows = [*features, *ordinary, *summary]
        self.declare("gaze", [*features, *ordinary], [*hidden, "score"], span=span)
        self.declare("score", hidden, span=span)
        self.declare("company", list(known), list(known), span=span)  # Adds to a score, for what lies around it.
        self.declare(
            "context", [f"{sort}.{name}" for sort in known for name in RELATIONS], self.brain.context, span=span
        )
        self.declare("action", self._rows, [*acts, *hidden], span=span)
        self.declare("output", hidden, acts, span=span)

    def circuit(self, genome: Genome) -> Circuit:
        """The network that acts. A channel has the weights of its percept, and the motor those of the steering."""
        pairs = zip(self.senses, self._read, strict=True)
        rows = [
            self._rows.index(name)
            for name in (*(f"{sort}.is" if sort else name for name, sort in pairs), "nearest.ahead")
        ]
        steered = {"motor.speed": self.outputs, "motor.turn": self.outputs + 1}
        acts = [steered.get(name, place) for place, name in enumerate(self.actions)]
        hidden = len(genome["output"])
        direct = genome["action"][rows][:, [*acts, *(self.outputs + len(STEERING) + np.arange(hidden))]]
        onward = np.pad(genome["output"][:, acts], ((self.outputs, 0), (0, hidden)))
        source, target = (weights := np.r_[direct, onward]).nonzero()
        return Circuit(
            source, target, weights[source, target], np.r_[[1] * self.outputs, [0] * hidden].astype(np.int64)
        )
