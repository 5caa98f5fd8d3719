"""Schemes that go by rank alone: truncation, and rank-weighted parents."""

from typing import Literal

import numpy as np

from components.selection.breeding import Breeding, distances, ranked
from components.selection.scheme import Array, Population, Search, setting


class Ranked(Breeding):
    """What the schemes that go by rank alone share."""

    diverse: float = setting(0.0, "The share of places kept for the genomes furthest from the leaders.", ge=0, le=0.5)

    def by_rank(self, search: Search, chances: Array, elite: float) -> Population:
        """`chances` weighs each rank as a parent, from the best down, and the `elite` share lives on."""
        size, order = search.size, ranked(search.fitness, search.rng)
        weight = np.zeros(size)
        weight[order] = chances
        diverse = round(self.diverse * size)
        survivors = order[: min(max(round(elite * size), elite > 0), size - diverse - 1)]
        if diverse:
            outliers = _furthest(search, order[: max(1, len(survivors))], diverse)
            weight[outliers] = np.maximum(weight[outliers], weight[weight > 0].mean())
            survivors = np.r_[survivors, outliers]
        couples = search.rng.choice(size, (size - len(survivors), 2), p=weight / weight.sum())
        return self.bred(search, survivors, couples, search.fitness)


class Truncation(Ranked):
    """A plain genetic algorithm: the best share breeds, each as likely as another."""

    type: Literal["truncation"] = setting("truncation", "The best breed.")
    keep: float = setting(0.2, "The best share, which breeds.", gt=0, le=1)
    elite: float | None = setting(None, "The best share, which lives on unchanged. Default: `keep`.", ge=0, le=1)

    def ask(self, search: Search) -> Population:
        breeds = np.arange(search.size) < max(1, round(self.keep * search.size))
        return self.by_rank(search, breeds, self.keep if self.elite is None else self.elite)


class Rank(Ranked):
    """Any genome can breed, with a chance that falls with its rank."""

    type: Literal["rank"] = setting("rank", "Rank-weighted parents.")
    pressure: float = setting(3.0, "A parent's weight is its rank from the bottom, to this power.", ge=0, le=100)
    elite: float = setting(0.05, "The best share, which lives on unchanged.", ge=0, le=1)

    def ask(self, search: Search) -> Population:
        return self.by_rank(search, (np.arange(search.size, 0, -1) / search.size) ** self.pressure, self.elite)


def _furthest(search: Search, leaders: Array, count: int) -> Array:
    """Genomes picked one by one, each the furthest from the leaders and from those picked before."""
    gap = np.min([distances(search, search.genomes[leader]) for leader in leaders], axis=0)
    gap[leaders] = -1
    picked = []
    for _ in range(count):
        picked.append(place := int(gap.argmax()))
        gap = np.minimum(gap, distances(search, search.genomes[place]))
        gap[place] = -1
    return np.array(picked)
