"""Brains whose neurons evolve their transfer functions."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, PrivateAttr, model_validator

from components.brains.brain import Amount, Brain, Chance, Mutation, matching
from components.classic.propulsion import Throttle
from components.component import setting
from components.scene.kind import Kind

FUNCTIONS = {"linear": 2, "sign": 1, "sigma": 3}  # with their numbers of parameters; a genome holds a place in this
MOST_FIRING = 2048  # neurons of all sorts
MOST_PASSES = 100


class TransferMutation(Mutation):
    """A transfer network's mutation: of its weights and parameters alike, and of its functions."""

    chance: Chance | tuple[Chance, Chance] = setting((0.0, 0.06), "The chance that each weight or parameter changes.")
    step: Amount | tuple[Amount, Amount] = setting(3.0, "The size of the largest changes.")
    finer: float = setting(100.0, "Each child's step is divided by up to this, all ratios as likely.", ge=1, le=1e9)
    renew: Chance = setting(
        0.3, "The chance that a child's only change is a new output neuron, which half the time starts without links."
    )
    jolt: Chance = setting(0.03, "The chance that each neuron has one of its parameters drawn anew.")
    function: Chance = setting(0.005, "The chance that each neuron gets a new function, with plain parameters.")


class Transfer(Brain):
    """Neurons that each inherit a function of their summed inputs x: a·x + b, a step at x > a, or a / (b + e^(-c·x)).

    There is one for each input, then the hidden ones, then the outputs; they fire in that order, and each feeds all
    later ones. Outputs are cut to ±1, except a `throttle` motor's. This is the brain that XML brain files hold.
    """

    inherits = "structure"
    shaping = ("hidden",)

    type: Literal["transfer"] = setting("transfer", "Evolving transfer functions.")
    hidden: int = setting(7, "A founder's hidden neurons.", ge=0, le=MOST_FIRING)
    most_hidden: int = setting(32, "The most hidden neurons in a brain that is read from a file.", ge=0, le=MOST_FIRING)
    initial_weights: Amount = setting(1.0, "Founders' weights span plus to minus this.")
    initial_parameters: Amount = setting(
        8.0, "New parameters lie within this of a plain function's: x, x > 0, 1/(1+e^-x)."
    )
    functions: dict[str, Annotated[list[Literal["linear", "sign", "sigma"]], Field(min_length=1)]] = setting(
        {}, 'The functions that evolution may give some outputs, by name or pattern: `{ motor = ["sigma"] }`.'
    )
    connected: Chance = setting(0.3, "The share of a founder's weights that are not zero.")
    crossover: Literal["uniform", "blend"] = setting("uniform", "Take each neuron from one parent, or mix like ones.")
    mutation: TransferMutation = setting(TransferMutation(), "How children differ.")

    _bounds: tuple[float, ...] = PrivateAttr(())

    @model_validator(mode="after")
    def _within_size(self) -> Self:
        if self.hidden > self.most_hidden:
            raise ValueError(f"`hidden` is more than `most_hidden`; raise that to {self.hidden}")
        return self

    def fit(self, kind: Kind) -> None:
        super().fit(kind)
        for pattern in self.functions:
            matching(pattern, kind.actions())
        if self.neurons() > MOST_FIRING:
            raise ValueError(f"with one for each input it has {self.neurons():,} neurons; the limit is {MOST_FIRING:,}")
        self._bounds = tuple(
            np.inf if isinstance(part, Throttle) else 1.0 for part in kind.values() for _ in part.actions()
        )

    def bounds(self) -> tuple[float, ...]:
        """The size that each output is cut to."""
        return self._bounds

    def neurons(self) -> int:
        return self._outputs + self._inputs + self.most_hidden

    def genome_bytes(self) -> int:
        return 16 * (self._outputs + self._inputs + self.hidden + 2) ** 2
