"""Continuous-time recurrent networks."""

from collections.abc import Iterator
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from components.brains.brain import MOST_LINKED, Amount, Brain, Mutation
from components.brains.symmetry import reflection
from components.component import State, setting
from components.scene.kind import Kind
from components.scene.scene import Scene

Seconds = Annotated[float, Field(ge=1e-4, le=1e6)]


class Ctrnn(Brain):
    """A continuous-time recurrent network (Beer, 1995). Each neuron's potential y follows τ dy/dt = -y + its weighted
    inputs, and it gives tanh(y + bias). Weights, biases and time constants τ evolve."""

    shaping = ("hidden", "symmetric", "mirror")

    type: Literal["ctrnn"] = setting("ctrnn", "Neurons with time constants.")
    hidden: int = setting(4, "Hidden neurons.", ge=0, le=MOST_LINKED)
    time_constants: tuple[Seconds, Seconds] = setting((0.05, 2.0), "The shortest and the longest, in seconds.")
    symmetric: bool = setting(False, "It answers a mirrored view with the mirrored action.")
    mirror: dict[str, str] = setting(
        {}, 'For `symmetric`, the mirror images of channels that names do not give away. "-NAME" has the other sign.'
    )
    initial_weights: Amount = setting(1.0, "Founders' weights span plus to minus this.")
    initial_biases: Amount = setting(0.3, "Founders' biases span plus to minus this.")
    crossover: Literal["uniform", "blend"] = setting("uniform", "Take each value from one parent, or mix the two.")
    mutation: Mutation = setting(Mutation(), "How children differ. A time constant's logarithm mutates as a weight.")

    potential = State("Of each neuron.", lambda brain: (brain.neurons(),), np.float32)

    def problems(self, kind: Kind, scene: Scene) -> Iterator[tuple[str, str]]:
        yield from super().problems(kind, scene)
        if self.time_constants[0] > self.time_constants[1]:
            yield "time_constants", "write the lower end first"
        if self.mirror and not self.symmetric:
            yield "mirror", "this has a meaning only with `symmetric = true`"
        try:
            if self.symmetric:
                reflection(kind, self.mirror)
        except ValueError as error:
            yield "symmetric", str(error)
