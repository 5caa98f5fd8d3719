"""An evolution strategy with mirrored pairs (Salimans and others, 2017)."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from components.scene.kind import Kind
from components.selection.probing import Probing
from components.selection.scheme import Array, Population, Search, setting

MOMENTUM, SQUARES, TINY = 0.9, 0.999, 1e-8  # Adam's usual constants.


class Strategy(Probing):
    """Pairs of opposite probes meet the same worlds, and Adam moves the mean toward the better of each pair."""

    type: Literal["es"] = setting("es", "An evolution strategy, for noisy fitness.")
    sigma: float = setting(0.1, "The standard deviation of a probe, in each weight.", gt=0, le=100)
    rate: float = setting(0.03, "About the most that a weight of the mean moves in a generation.", gt=0, le=1)
    decay: float = setting(0.02, "Each generation shrinks the weights by this times `rate`.", ge=0, le=1)
    halving: int | None = setting(
        None, "Slows the mean as it settles: `rate` is halved after this many generations.", ge=1
    )

    def problems(self, kind: Kind, population: int) -> Iterator[str]:
        yield from super().problems(kind, population)
        if population % 2:
            yield f"`es` plays pairs, so it needs an even `population`, such as {population + 1}"

    def first_state(self, length: int) -> dict[str, Array]:
        return {"momentum": np.zeros(length), "squares": np.zeros(length), "steps": np.zeros(1, np.int64)}

    def ask(self, search: Search) -> Population:
        noise = search.rng.standard_normal((search.size // 2, len(search.state["mean"])), np.float32)
        search.state["noise"] = noise
        return self.probes(search, self.sigma * np.stack([noise, -noise], 1).reshape(search.size, -1), paired=2)

    def learn(self, search: Search, fitness: Array) -> None:
        state = search.state
        # Not `@`, whose last bits can depend on the number of cores.
        slope = np.einsum("p,pw->w", leads(fitness[::2], fitness[1::2]), state["noise"]) / len(state["noise"])
        state["steps"] += 1
        state["momentum"] += (1 - MOMENTUM) * (slope - state["momentum"])
        state["squares"] += (1 - SQUARES) * (slope**2 - state["squares"])
        momentum = state["momentum"] / (1 - MOMENTUM ** state["steps"])
        spread = np.sqrt(state["squares"] / (1 - SQUARES ** state["steps"])) + TINY
        rate = self.rate / (1 + state["steps"] / (self.halving or np.inf))
        state["mean"] = state["mean"] * (1 - rate * self.decay) + rate * momentum / spread


def leads(first: Array, second: Array) -> Array:
    """How far the first of each pair is ahead of the second, as centred ranks between -1 and 1. A tie is 0.

    Differences are ranked, and not scores, so that the luck of a pair's world cancels out.
    """
    lead = np.subtract(first, second, out=np.zeros(len(first)), where=first != second)  # Both may be -inf.
    both = np.sort(np.r_[lead, -lead])
    return (both.searchsorted(lead, "left") + both.searchsorted(lead, "right")) / len(both) - 1
