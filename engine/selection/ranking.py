"""Schemes that go by rank alone: truncation, and rank-weighted parents."""

import numpy as np

from components.component import Array
from components.genomes.heredity import Heredity
from components.scene.selection import Rank, Truncation
from components.values import Genome
from engine.selection.population import Plan, Population


def ranked(score: Array, rng: np.random.Generator) -> Array:
    """Places, the best first. Ties fall at random, so that a place in the population is no advantage."""
    return np.lexsort((rng.random(len(score)), -score))


def distances(heredity: Heredity, genomes: list[Genome], origin: Genome) -> Array:
    return np.array([heredity.distance(origin, genome) for genome in genomes])


def by_rank(
    scheme: Truncation | Rank, heredity: Heredity, population: Population, score: Array, rng: np.random.Generator
) -> Plan:
    size, order = len(score), ranked(score, rng)
    weight = np.zeros(size)
    if isinstance(scheme, Truncation):
        weight[order[: max(1, round(scheme.keep * size))]] = 1
        elite = scheme.keep if scheme.elite is None else scheme.elite
    else:
        weight[order] = (np.arange(size, 0, -1) / size) ** scheme.pressure
        elite = scheme.elite
    diverse = round(scheme.diverse * size)
    kept = order[: min(max(round(elite * size), elite > 0), size - diverse - 1)]
    if diverse:
        outliers = _furthest(heredity, population.genomes, order[: max(1, len(kept))], diverse)
        weight[outliers] = np.maximum(weight[outliers], weight[weight > 0].mean())
        kept = np.r_[kept, outliers]
    return Plan(kept, rng.choice(size, (size - len(kept), 2), p=weight / weight.sum()), population.species)


def _furthest(heredity: Heredity, genomes: list[Genome], leaders: Array, count: int) -> Array:
    """Genomes picked one by one, each the furthest from the leaders and from those picked before."""
    gap = np.min([distances(heredity, genomes, genomes[leader]) for leader in leaders], axis=0)
    gap[leaders] = -1
    picked = []
    for _ in range(count):
        picked.append(place := int(gap.argmax()))
        gap = np.minimum(gap, distances(heredity, genomes, genomes[place]))
        gap[place] = -1
    return np.array(picked)
