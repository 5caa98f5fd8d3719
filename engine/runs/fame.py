"""A hall of fame (Rosin and Belew, 1997): past champions, whom the genomes of other kinds must still beat."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from components.values import Genome
from engine.runs.snapshot import Snapshot


@dataclass(frozen=True)
class HallOfFame:
    """The champions of one kind, from generations that are spread evenly over the whole run."""

    genomes: list[Genome] = field(default_factory=list)
    generations: list[int] = field(default_factory=list)

    def joined(self, champion: Genome, generation: int, places: int) -> Self:
        """Whenever the run outgrows the places, every second champion leaves, and half as many enter from then on."""
        stride = 1 << (generation // places).bit_length()
        everyone = dict(zip([*self.generations, generation], [*self.genomes, champion], strict=True))
        first = min(everyone)  # A fork can open a hall late.
        staying = [each for each in everyone if (each - first) % stride == 0]
        return type(self)([everyone[each] for each in staying], staying)

    def save(self, snapshot: Snapshot, kind: str) -> None:
        snapshot.genomes[f"fame/{kind}"] = self.genomes
        snapshot.put(f"fame/{kind}", {"generations": np.array(self.generations, np.int64)})

    @classmethod
    def restored(cls, snapshot: Snapshot, kind: str) -> Self:
        return cls(snapshot.genomes[f"fame/{kind}"], snapshot.under(f"fame/{kind}")["generations"].tolist())
