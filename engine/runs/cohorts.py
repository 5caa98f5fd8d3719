"""What lasts of one kind from a generation to the next: its genomes with their ids, and what its scheme remembers."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from components.selection.scheme import Population, Search
from components.values import Array, Genome
from engine.runs.snapshot import Snapshot


@dataclass(frozen=True)
class Cohort:
    """A population with permanent ids; its `parents` are ids too."""

    population: Population
    ids: Array

    def ranked(self, fitness: Array) -> "Cohort":
        order, all_ = np.argsort(-fitness, kind="stable"), self.population
        return Cohort(
            Population([all_.genomes[i] for i in order], all_.parents[order], all_.species[order]), self.ids[order]
        )

    def save(self, snapshot: Snapshot, name: str) -> None:
        snapshot.genomes[name] = self.population.genomes
        snapshot.put(name, {"ids": self.ids, "parents": self.population.parents, "species": self.population.species})
        if self.population.paired > 1:
            snapshot.put(name, {"paired": np.array([self.population.paired], np.int64)})

    @classmethod
    def restored(cls, snapshot: Snapshot, name: str) -> Self:
        arrays = snapshot.under(name)
        paired = int(arrays["paired"][0]) if "paired" in arrays else 1
        return cls(Population(snapshot.genomes[name], arrays["parents"], arrays["species"], paired), arrays["ids"])


@dataclass(frozen=True)
class Recollection:
    """The lasting parts of a `Search`."""

    state: dict[str, Array] = field(default_factory=dict)
    kept: list[Genome] = field(default_factory=list)
    ids: Array = field(default_factory=lambda: np.zeros(0, np.int64))  # of `kept`; -1 for one that has never played
    task: Array = field(default_factory=lambda: np.zeros(0))  # How far ramps and changes had come when it was told.

    def after(self, search: Search, played: Cohort, task: list[float]) -> "Recollection":
        """What a search has come to since it was given these."""
        ids = dict(zip(map(id, played.population.genomes + self.kept), [*played.ids, *self.ids], strict=True))
        kept = np.array([ids.get(id(genome), -1) for genome in search.kept], np.int64)
        return Recollection(search.state, search.kept, kept, np.array(task, np.float64))

    def save(self, snapshot: Snapshot, kind: str) -> None:
        snapshot.put(f"coming/{kind}/memory", self.state)
        if self.kept:
            snapshot.genomes[f"kept/{kind}"] = self.kept
            snapshot.put(f"kept/{kind}", {"ids": self.ids, "task": self.task})

    @classmethod
    def restored(cls, snapshot: Snapshot, kind: str, *, same_task: bool) -> Self:
        arrays = snapshot.under(f"kept/{kind}") | ({} if same_task else {"task": np.zeros(0)})
        return cls(snapshot.under(f"coming/{kind}/memory"), snapshot.genomes.get(f"kept/{kind}", []), **arrays)
