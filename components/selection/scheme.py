"""How a selection scheme is declared: its settings, `tell` and `ask`. All that it remembers is in its `Search`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from components.errors import Failure
from components.scene.selection import Select
from components.values import Array, Genome, setting

if TYPE_CHECKING:  # It brings kernels, which `check` does without.
    from components.genomes.heredity import Heredity

__all__ = ["Array", "Genome", "Population", "Scheme", "Search", "setting"]


@dataclass(frozen=True)
class Population:
    """A generation of genomes."""

    genomes: list[Genome]
    parents: Array  # (n, 2) int64: places in the generation before, the fitter first, or -1
    species: Array  # (n,) int64

    @classmethod
    def of(cls, genomes: list[Genome], parents: ArrayLike = -1) -> Self:
        """Genomes of one species, each with one parent, or by default none."""
        both = np.full((len(genomes), 2), -1, np.int64)
        both[:, 0] = parents
        return cls(list(genomes), both, np.zeros(len(genomes), np.int64))


@dataclass
class Search:
    """Where the evolution of one kind stands."""

    heredity: "Heredity"  # Makes, mutates and crosses its genomes.
    population: Population  # The genomes that were last asked for.
    rng: np.random.Generator  # The only source of chance, so that runs repeat.
    state: dict[str, Array] = field(default_factory=dict)  # Arrays of numbers, which checkpoints hold.
    fitness: Array = field(init=False)  # Of `population`, once it has played. One that is not finite is -inf.

    @property
    def genomes(self) -> list[Genome]:
        return self.population.genomes

    @property
    def size(self) -> int:
        return len(self.genomes)


class Scheme(Select):
    """How the next generation is made from the scores of the last."""

    def tell(self, search: Search, fitness: Array, measures: dict[str, Array]) -> None:
        """Learns from the scores of `search.genomes`, and notes in `search.state` what it must remember."""

    def ask(self, search: Search) -> Population:
        """The genomes to play next, as many as before."""
        raise Failure(f"give {type(self).__name__} a method `ask(self, search)`")

    def turn(self, search: Search, fitness: Array, measures: dict[str, Array]) -> None:
        """Moves a search on by one generation."""
        search.fitness = np.where(np.isfinite(fitness), fitness, -np.inf)
        search.state = {name: values.copy() for name, values in search.state.items()}  # A checkpoint shares them.
        self.tell(search, search.fitness, measures)
        self._accept(search, self.ask(search))

    def _accept(self, search: Search, asked: Population) -> None:
        """A plugin's mistake is named here, before it can spoil a log or a checkpoint."""
        name = type(self).__name__
        if not (isinstance(asked, Population) and len(asked.genomes) == search.size):
            raise Failure(f"{name}.ask must return a Population of {search.size} genomes")
        if not -1 <= asked.parents.min() <= asked.parents.max() < search.size:
            raise Failure(f"{name}.ask must give each parent as its place in `search.genomes`, or as -1")
        search.state = {key: np.asarray(values, order="C") for key, values in search.state.items()}
        if odd := [key for key, values in search.state.items() if values.dtype.kind not in "biuf"]:
            raise Failure(f"{name} must keep arrays of numbers in `search.state`, and `{odd[0]}` is not one")
        search.population = asked
