"""Mutation and crossover of arrays of weights, and the genomes that are nothing more."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from components.brains.brain import Mutation
from components.component import Array
from components.errors import BadInput
from components.genomes.encoding import Encoding, expect, matched, relaid
from components.scene.kind import Kind
from components.values import Genome

Axis = int | Sequence[str]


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
    """A brain whose structure is set by content, so that its genome is the arrays of weights that it declares.

    Its settings need a `mutation`, and may have a `crossover`.
    """

    def __init__(self, kind: Kind) -> None:
        super().__init__(kind)
        self.arrays: dict[str, tuple[tuple[int, ...], type, float]] = {}  # shape, dtype, and founders' span
        self.axes: dict[str, tuple[Axis, ...]] = {}

    @cached_property
    def neurons(self) -> list[str]:
        """Names for the outputs and the hidden neurons, in the order of `Brain.activity`."""
        return [*self.actions, *map(str, range(self.brain.neurons() - self.outputs))]

    @property
    def sources(self) -> list[str]:
        """Names for all that can feed a neuron, in the order of a `Circuit`."""
        return [*self.senses, "bias", *self.neurons]

    def declare(self, name: str, *axes: Axis, span: float = 1.0, dtype: type = np.float32) -> None:
        """Adds an array, whose founders' values lie within ±`span`.

        An axis is a length, or a list of names, such as `senses`. In another body, weights follow their names.
        """
        self.axes[name] = axes
        self.arrays[name] = tuple(axis if isinstance(axis, int) else len(axis) for axis in axes), dtype, span

    def random(self, rng: np.random.Generator) -> Genome:
        return {
            name: ((rng.random(shape, np.float32) - 0.5) * (2 * span)).astype(dtype)
            for name, (shape, dtype, span) in self.arrays.items()
        }

    def mutate(self, genome: Genome, rate: float, rng: np.random.Generator) -> Genome:
        arrays = mutated([genome[name] for name in self.arrays], self.brain.mutation, rate, rng)
        return dict(zip(self.arrays, arrays, strict=True))

    def cross(self, fitter: Genome, other: Genome, rng: np.random.Generator) -> Genome:
        crossover = getattr(self.brain, "crossover", "uniform")
        return {name: crossed(fitter[name], other[name], crossover, rng) for name in self.arrays}

    def distance(self, a: Genome, b: Genome) -> float:
        """The mean difference between their weights."""
        total = sum(np.abs(np.subtract(a[name], b[name], dtype=np.float32)).sum() for name in self.arrays)
        return float(total) / max(1, sum(a[name].size for name in self.arrays))

    def check(self, genome: Genome) -> None:
        expect(genome, {name: (shape, dtype) for name, (shape, dtype, _) in self.arrays.items()})

    def size(self, genome: Genome) -> tuple[int, int]:
        return self.brain.neurons(), sum(genome[name].size for name in self.arrays)

    def refit(self, genomes: list[Genome], former: Self) -> list[Genome]:
        refitted: list[Genome] = [{} for _ in genomes]
        for name, (shape, dtype, _) in self.arrays.items():
            known = name in former.axes
            places = [_places(name, *pair) for pair in zip(self.axes[name], former.axes.get(name, ()), strict=known)]
            for new, old in zip(refitted, genomes, strict=True):
                new[name] = relaid(old[name], *places).astype(dtype) if known else np.zeros(shape, dtype)
        return refitted


def _places(name: str, axis: Axis, former: Axis) -> Array:
    if not (isinstance(axis, int) or isinstance(former, int)):
        return matched(axis, former)
    if not (isinstance(axis, int) and axis == former):
        raise BadInput(f"the weights in `{name}` are not tied to channels by name, so they cannot move to this body")
    return np.arange(axis)
