"""A generation of genomes, and the plan from which the next is made."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from components.component import Array
from components.values import Genome


@dataclass(frozen=True)
class Population:
    genomes: list[Genome]
    parents: Array  # (n, 2) int64: places in the generation before, the fitter first, or -1
    species: Array  # (n,) int64
    memory: dict[str, Array] = field(default_factory=dict)  # All that the scheme keeps between generations.

    @classmethod
    def founded(cls, genomes: list[Genome]) -> Self:
        return cls(list(genomes), np.full((len(genomes), 2), -1, np.int64), np.zeros(len(genomes), np.int64))


@dataclass(frozen=True)
class Plan:
    """What a scheme decides. Genomes are named by their places in the generation that was scored."""

    kept: Array  # (k,) These live on unchanged.
    couples: Array  # (n - k, 2) The parents of the rest.
    species: Array  # (n,) of the generation that was scored; children join their fitter parent's
    memory: dict[str, Array] = field(default_factory=dict)
