"""The best genomes of all time, kept beside the latest population. They have no part in what happens next."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from components.scene.scene import Scene
from components.values import Array, Genome
from engine.runs.snapshot import ASIDE, Snapshot

PLACES = 20
FADING = 0.9  # What is left, a generation later, of the weight of an estimate of noise.
UNKNOWN_TRUST = 0.5  # Until a genome has played twice, half of each lead is put down to luck.
ARRAYS = ("ids", "merit", "task", "noise", "earlier")


def _nothing() -> Array:
    return np.zeros(0)


@dataclass(frozen=True)
class Leaders:
    """The best of one kind so far, the very best first."""

    genomes: list[Genome] = field(default_factory=list)
    ids: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    merit: Array = field(default_factory=_nothing)
    task: Array = field(default_factory=_nothing)  # How far ramps and changes had come when the merits were earned.
    noise: Array = field(default_factory=lambda: np.zeros(2))  # A fading sum of variances, and of how many they are.
    earlier: Array = field(default_factory=_nothing)  # Each coming genome's last fitness, or NaN if it is new.

    def facing(self, task: list[float]) -> Self:
        """Scores from an easier or another task say nothing of this one, so the list starts again."""
        return self if self.task.tolist() == task else type(self)(task=np.array(task, np.float64))

    def joined(self, genomes: list[Genome], ids: Array, merit: Array, outdated: Array) -> Self:
        """With some contenders, and without the `outdated` ids. Among equals the latest born leads."""
        everyone, all_ids, all_merit = self.genomes + genomes, np.r_[self.ids, ids], np.r_[self.merit, merit]
        valid = np.flatnonzero(np.r_[~np.isin(self.ids, outdated), np.isfinite(merit)])
        best = valid[np.lexsort((-all_ids[valid], -all_merit[valid]))[:PLACES]]
        return replace(self, genomes=[everyone[place] for place in best], ids=all_ids[best], merit=all_merit[best])

    def after_generation(self, genomes: list[Genome], ids: Array, parents: Array, fitness: Array) -> Self:
        """The highest fitness ever seen is mostly luck. So a genome's merit is its generation's mean, plus as much of
        its lead over that as is repeatable, which the genomes that have played twice unchanged show.
        """
        valid = np.isfinite(fitness)
        if not valid.any():
            return self
        change = fitness - (self.earlier if len(self.earlier) else np.nan)
        again = np.isfinite(change)
        noise = self.noise * FADING + [np.square(change[again]).sum() / 2, again.sum()]
        mean, variance = fitness[valid].mean(), fitness[valid].var()
        trust = 1 - noise[0] / noise[1] / variance if noise[1] and variance else UNKNOWN_TRUST
        merit = mean + max(trust, 1e-6) * (fitness - mean)  # A trace of the lead keeps a generation in order.
        return replace(self, noise=noise).joined(genomes, ids, merit, parents[again, 0])

    def expecting(self, played: list[Genome], fitness: Array, coming: list[Genome]) -> Self:
        """Notes which of the coming genomes are about to play for a second time."""
        scored = dict(zip(map(id, played), fitness.tolist(), strict=True))
        return replace(self, earlier=np.array([scored.get(id(genome), np.nan) for genome in coming]))


def save_best(best: dict[str, Leaders], snapshot: Snapshot) -> None:
    for kind, leaders in best.items():
        snapshot.genomes[f"{ASIDE}/{kind}"] = leaders.genomes
        snapshot.put(f"{ASIDE}/{kind}", {name: getattr(leaders, name) for name in ARRAYS})


def restored_best(snapshot: Snapshot, scene: Scene, played: Scene) -> dict[str, Leaders]:
    if not same_task(scene, played):
        return {}
    names = {kind: name for kind in scene.creatures if (name := f"{ASIDE}/{kind}") in snapshot.genomes}
    return {kind: Leaders(snapshot.genomes[name], **snapshot.under(name)) for kind, name in names.items()}


def same_task(scene: Scene, played: Scene) -> bool:
    """Whether a fork changes no more than where its phases end, so that old scores still count."""
    ends = {"evolution": {"__all__": {"generational": {"until"}, "realtime": {"seconds"}}}}
    return scene.model_dump(exclude=ends) == played.model_dump(exclude=ends)
