"""Novelty search: NEAT's selection, with a score for doing what has not been done."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from components.component import Array
from components.genomes.heredity import Heredity
from components.scene.selection import Novelty
from engine.selection.population import Plan, Population
from engine.selection.ranking import ranked
from engine.selection.species import by_species


def by_novelty(
    scheme: Novelty, heredity: Heredity, population: Population, measures: dict[str, Array], rng: np.random.Generator
) -> tuple[Plan, Array]:
    """The plan, and the scores that it rests on."""
    behaviours = np.column_stack([measures[name] for name in scheme.behaviour]).astype(np.float64)
    archive = population.memory.get("novelty.archive", behaviours[:0])
    if archive.shape[1] != behaviours.shape[1]:  # A fork of the run has changed what a behaviour is.
        archive = behaviours[:0]
    valid = np.isfinite(behaviours).all(1)
    score = np.full(len(behaviours), -np.inf)
    if valid.any():
        score[valid] = novelty(behaviours[valid], archive, scheme.nearest)
    archive = np.r_[archive, behaviours[ranked(score, rng)[: min(scheme.archived, valid.sum())]]]
    if len(archive) > scheme.archive:
        archive = archive[rng.choice(len(archive), scheme.archive, replace=False)]
    plan = by_species(scheme, heredity, population, score, rng)
    return replace(plan, memory=plan.memory | {"novelty.archive": archive}), score


def novelty(behaviours: Array, archive: Array, nearest: int) -> Array:
    """Each behaviour's mean distance to its nearest others, of this generation or the archive."""
    known = np.r_[behaviours, archive]
    count = min(nearest, len(known) - 1)
    gaps, _ = KDTree(known).query(behaviours, range(1, count + 2))  # The nearest is itself, at 0.
    return gaps.sum(1) / max(count, 1)
