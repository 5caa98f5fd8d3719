"""Mutation and crossover of arrays of weights, and the genomes that are nothing more."""

import numpy as np

from components.brains.brain import Mutation
from components.component import Array
from components.genomes.encoding import Encoding, expect
from components.values import Genome


def mutated(arrays: list[Array], mutation: Mutation, rate: float, rng: np.random.Generator) -> list[Array]:
    """Copies with some weights changed. The cost follows the changes: it samples which weights they hit."""
    chance, step = (
        rng.uniform(*ends) if isinstance(ends, tuple) else ends for ends in (mutation.chance, mutation.step)
    )
    copies = [weights.copy() for weights in arrays]
    for copy in copies:
        count = rng.binomial(copy.size, min(chance * rate, 1.0))
        hit = rng.choice(copy.size, count, replace=False, shuffle=False)
        old = copy.take(hit)
        if mutation.rule == "gaussian":
            new = old + rng.normal(0, step, count)
        elif mutation.rule == "fixed":
            new = old + np.copysign(step, rng.random(count) - 0.5)
        else:
            new = old * rng.uniform(1 - step, 1 + step, count)
        copy.put(hit, np.minimum(np.maximum(new, -mutation.limit), mutation.limit))
    return copies


def crossed(a: Array, b: Array, crossover: str, rng: np.random.Generator) -> Array:
    """Each weight from either parent ("uniform"), or all from one point between the two ("blend")."""
    if crossover == "uniform":
        return np.where(rng.random(a.shape, np.float32) < 0.5, a, b)
    return (a + rng.random() * np.subtract(b, a, dtype=np.float32)).astype(a.dtype)


class FixedEncoding(Encoding):
    """A brain whose structure is set by content, so that its genome is weights alone."""

    arrays: dict[str, tuple[tuple[int, ...], type, float]]  # shape, dtype, and the span of founders' weights

    def random(self, rng: np.random.Generator) -> Genome:
        return {
            name: ((rng.random(shape, np.float32) - 0.5) * (2 * span)).astype(dtype)
            for name, (shape, dtype, span) in self.arrays.items()
        }

    def mutate(self, genome: Genome, rate: float, rng: np.random.Generator) -> Genome:
        arrays = mutated([genome[name] for name in self.arrays], self.brain.mutation, rate, rng)
        return dict(zip(self.arrays, arrays, strict=True))

    def cross(self, fitter: Genome, other: Genome, rng: np.random.Generator) -> Genome:
        return {name: crossed(fitter[name], other[name], self.brain.crossover, rng) for name in self.arrays}

    def distance(self, a: Genome, b: Genome) -> float:
        """The mean difference between their weights."""
        total = sum(np.abs(np.subtract(a[name], b[name], dtype=np.float32)).sum() for name in self.arrays)
        return float(total) / max(1, sum(a[name].size for name in self.arrays))

    def check(self, genome: Genome) -> None:
        expect(genome, {name: (shape, dtype) for name, (shape, dtype, _) in self.arrays.items()})
