"""How a selection scheme is declared: its settings, `tell` and `ask`. All that it remembers is in its `Search`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Self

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
    parents: Array  # (n, 2) int64: the fitter first, by place in `search.genomes + search.kept`, or -1
    species: Array  # (n,) int64
    paired: int = 1  # Each run of this many genomes is compared, and so must meet the same worlds.

    @classmethod
    def of(cls, genomes: list[Genome], parents: ArrayLike = -1, *, paired: int = 1) -> Self:
        """Genomes of one species, each with one parent, or by default none."""
        both = np.full((len(genomes), 2), -1, np.int64)
        both[:, 0] = parents
        return cls(list(genomes), both, np.zeros(len(genomes), np.int64), paired)


@dataclass
class Search:
    """Where the evolution of one kind stands."""

    heredity: "Heredity"  # Makes, mutates and crosses its genomes.
    population: Population  # The genomes that were last asked for.
    rng: np.random.Generator  # The only source of chance, so that runs repeat.
    state: dict[str, Array] = field(default_factory=dict)  # Arrays of numbers, which checkpoints hold.
    kept: list[Genome] = field(default_factory=list)  # If any, the run stands for these, the best first.
    changed: bool = False  # Whether a ramp, a change or a fork has made earlier scores out of date.
    fitness: Array = field(init=False)  # Of `population`, once it has played. One that is not finite is -inf.

    @property
    def genomes(self) -> list[Genome]:
        return self.population.genomes

    @property
    def size(self) -> int:
        return len(self.genomes)


class Scheme(Select):
    """How the next generation is made from the scores of the last."""

    champion: ClassVar[str] = "The fittest of the last generation."  # What a report calls a run's first brain.
    probing: ClassVar[bool] = False  # Its genomes are only probes around `search.kept[0]`, which is the result.

    def start(self, search: Search) -> Population:
        """Generation 0. `search.genomes` are founders: random ones, or saved brains with the best first."""
        return search.population

    def tell(self, search: Search, fitness: Array, measures: dict[str, Array]) -> None:
        """Learns from the scores of `search.genomes`, and notes in `search.state` what it must remember."""

    def ask(self, search: Search) -> Population:
        """The genomes to play next, as many as before."""
        raise Failure(f"give {type(self).__name__} a method `ask(self, search)`")

    def begin(self, search: Search) -> None:
        """Takes a search from its founders to generation 0."""
        self._accept(search, self.start(search))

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
        if not -1 <= asked.parents.min() <= asked.parents.max() < search.size + len(search.kept):
            raise Failure(f"{name}.ask must give each parent as its place in `search.genomes`, or as -1")
        if asked.paired < 1 or search.size % asked.paired:
            raise Failure(f"{name}.ask must give a `paired` that divides the population of {search.size}")
        search.state = {key: np.asarray(values, order="C") for key, values in search.state.items()}
        if odd := [key for key, values in search.state.items() if values.dtype.kind not in "biuf"]:
            raise Failure(f"{name} must keep arrays of numbers in `search.state`, and `{odd[0]}` is not one")
        search.population = asked
