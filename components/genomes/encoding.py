"""What every sort of brain's genome offers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from components.component import Array
from components.errors import BadInput
from components.scene.kind import Kind
from components.values import Genome


class Circuit(NamedTuple):
    """A brain as links. Neurons are numbered as in `Brain.activity`: the outputs, then the hidden ones."""

    source: Array  # (links,) counts the inputs, the bias, then the neurons
    target: Array  # (links,) counts only the neurons
    weight: Array  # (links,) float32
    level: Array  # (neurons,) Those of a level fire together, the lowest level first.
    names: Sequence[str] = ()  # of the hidden neurons, if they have any


class Encoding:
    """The operators on a brain's arrays. They read only their own arrays of a genome, and return only those.

    This base has no arrays, which suits a brain that does not evolve, or none.
    """

    def __init__(self, kind: Kind) -> None:
        self.brain: Any = kind.get("brain")
        self.inputs, self.outputs = len(kind.senses()), len(kind.actions())

    def random(self, rng: np.random.Generator) -> Genome:
        return {}

    def mutate(self, genome: Genome, rate: float, rng: np.random.Generator) -> Genome:
        """`rate` multiplies every chance."""
        return {}

    def cross(self, fitter: Genome, other: Genome, rng: np.random.Generator) -> Genome:
        return {}

    def distance(self, a: Genome, b: Genome) -> float:
        return 0.0

    def check(self, genome: Genome) -> None:
        """Raises BadInput unless the genome's arrays are exactly those of such a brain."""
        expect(genome, {})

    def circuit(self, genome: Genome) -> Circuit:
        raise NotImplementedError


def expect(genome: Genome, forms: dict[str, tuple[tuple[int, ...], Any]]) -> None:
    """Raises BadInput unless a genome has just these arrays, each of its (shape, dtype), with finite values."""
    if genome.keys() != forms.keys():
        raise BadInput(f"a genome has the arrays {sorted(genome)}, where this brain needs {sorted(forms)}")
    for name, (shape, dtype) in forms.items():
        found = genome[name]
        if found.shape != shape or found.dtype != dtype:
            raise BadInput(f"`{name}` is {found.dtype} {found.shape}, where {np.dtype(dtype)} {shape} is needed")
        if not np.isfinite(found).all():
            raise BadInput(f"`{name}` holds a value that is not a finite number")
