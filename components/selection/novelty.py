"""Novelty search: NEAT's selection, with a score for doing what has not been done."""

from typing import Literal

import numpy as np

from components.selection.breeding import ranked
from components.selection.scheme import Array, Search, setting
from components.selection.species import Speciated
from components.values import MeasureName


class Novelty(Speciated):
    """NEAT's scheme, scoring how far a behaviour is from those seen so far (Lehman and Stanley, 2011)."""

    type: Literal["novelty"] = setting("novelty", "Selection for new behaviour; fitness is ignored.")
    behaviour: list[MeasureName] = setting(..., "The measures that describe a behaviour, on like scales.", min_length=1)
    nearest: int = setting(15, "Novelty is the mean distance to this many nearest behaviours.", ge=1, le=1000)
    archive: int = setting(2000, "The most past behaviours kept; beyond it, random ones go.", ge=0, le=1_000_000)
    archived: int = setting(5, "The most novel behaviours of each generation that join the archive.", ge=0)

    def tell(self, search: Search, fitness: Array, measures: dict[str, Array]) -> None:
        behaviours = np.column_stack([measures[name] for name in self.behaviour]).astype(np.float64)
        archive = search.state.get("novelty.archive", behaviours[:0])
        if archive.shape[1] != behaviours.shape[1]:  # A fork of the run has changed what a behaviour is.
            archive = behaviours[:0]
        valid = np.isfinite(behaviours).all(1)
        score = np.full(len(behaviours), -np.inf)
        if valid.any():
            score[valid] = novelty(behaviours[valid], archive, self.nearest)
        archive = np.r_[archive, behaviours[ranked(score, search.rng)[: min(self.archived, valid.sum())]]]
        if len(archive) > self.archive:
            archive = archive[search.rng.choice(len(archive), self.archive, replace=False)]
        search.state["novelty.archive"], search.fitness = archive, score
        super().tell(search, score, measures)


def novelty(behaviours: Array, archive: Array, nearest: int) -> Array:
    """Each behaviour's mean distance to its nearest others, of this generation or the archive."""
    from scipy.spatial import KDTree  # It is slow to import.

    known = np.r_[behaviours, archive]
    count = min(nearest, len(known) - 1)
    gaps, _ = KDTree(known).query(behaviours, range(1, count + 2))  # The nearest is itself, at 0.
    return gaps.sum(1) / max(count, 1)
