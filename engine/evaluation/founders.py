"""Random brains for an evaluation. They are made only when their batch plays, so memory follows the batch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from components.component import Array
from components.genomes.heredity import Heredity
from components.scene.kind import Kind
from components.values import Genome
from components.world import stream
from engine.playing.episodes import Lineup


@dataclass(frozen=True)
class RandomGenomes(Sequence[Genome]):
    """Each comes from the seed and its own number, whenever it is asked for. None is kept."""

    kind: Kind
    seed: tuple[int, ...]
    name: str
    numbers: Array

    @cached_property
    def _heredity(self) -> Heredity:
        return Heredity(self.kind)

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: Any) -> Any:
        return self._heredity.random(stream(self.seed, "random brains", self.name, int(self.numbers[index])))


@dataclass(frozen=True)
class RandomLineup(Lineup):
    genomes: RandomGenomes

    def part(self, arenas: slice | Array) -> "RandomLineup":
        used, seats = np.unique(self.seats[arenas], return_inverse=True)
        genomes = replace(self.genomes, numbers=self.genomes.numbers[used])
        return RandomLineup(genomes, seats.reshape(-1, self.seats.shape[1]))
