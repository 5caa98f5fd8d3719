"""An attention brain's genome: the weights of its three networks, in rows that are named after what feeds them."""

import numpy as np

from components.brains.attention import RELATIONS, Attention
from components.brains.percepts import STRAIGHT_ON, sort_of_channels, sorts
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
        inputs = [f"{STRAIGHT_ON}.is", *self.weighted(kind)]
        hidden, acts = self.neurons[self.outputs :], [*self.actions, *STEERING]
        summary = [*(f"context.{i}" for i in range(self.brain.context)), *(f"nearest.{sort}" for sort in known)]
        self._rows = [*inputs, *summary]
        self.declare("gaze", inputs, [*hidden, "score"], span=span)
        self.declare("score", hidden, span=span)
        self.declare("company", list(known), list(known), span=span)  # Adds to a score, for what lies around it.
        self.declare(
            "context", [f"{sort}.{name}" for sort in known for name in RELATIONS], self.brain.context, span=span
        )
        self.declare("action", self._rows, [*acts, *hidden], span=span)
        self.declare("output", hidden, acts, span=span)

    @classmethod
    def weighted(cls, kind: Kind) -> list[str]:
        """The features of each sort that is sensed, then the ordinary channels."""
        features = [f"{sort}.{name}" for sort, names in sorts(kind).items() for name in names if sort != STRAIGHT_ON]
        return features + [name for name, sort in zip(kind.senses(), sort_of_channels(kind), strict=True) if not sort]

    def circuit(self, genome: Genome) -> Circuit:
        """The network that acts. A channel has the weights of its percept, and the motor those of the steering."""
        pairs = zip(self.senses, self._read, strict=True)
        rows = [
            self._rows.index(name)
            for name in (*(f"{sort}.is" if sort else name for name, sort in pairs), "nearest.ahead")
        ]
        steered = {f"motor.{name}": self.outputs for name in ("speed", "accelerate", "north")}
        steered |= {f"motor.{name}": self.outputs + 1 for name in ("turn", "east")}
        acts = [steered.get(name, place) for place, name in enumerate(self.actions)]
        hidden = len(genome["output"])
        direct = genome["action"][rows][:, [*acts, *(self.outputs + len(STEERING) + np.arange(hidden))]]
        onward = np.pad(genome["output"][:, acts], ((self.outputs, 0), (0, hidden)))
        source, target = (weights := np.r_[direct, onward]).nonzero()
        return Circuit(
            source, target, weights[source, target], np.r_[[1] * self.outputs, [0] * hidden].astype(np.int64)
        )
