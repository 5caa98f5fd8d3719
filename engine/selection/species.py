"""NEAT's selection: speciation, fitness sharing, stagnation and elitism."""

import math

import numpy as np

from components.component import Array
from components.genomes.heredity import Heredity
from components.scene.selection import Speciated
from engine.selection.population import Plan, Population
from engine.selection.ranking import distances, ranked

PROTECTED = 2  # Stagnation spares this many species, the best, so it never ends them all.


def by_species(
    scheme: Speciated, heredity: Heredity, population: Population, score: Array, rng: np.random.Generator
) -> Plan:
    memory = population.memory
    unused = int(max(memory.get("species.next", np.zeros(1))[0], population.species.max() + 1))
    species = speciate(scheme, heredity, population, unused)
    order = ranked(score, rng)
    ids = np.unique(species)
    members = [order[species[order] == own] for own in ids]  # each with its best first

    best = score[[own[0] for own in members]]
    record, waited = np.full(len(ids), -np.inf), np.zeros(len(ids), np.int64)
    if "species.ids" in memory:
        _, now, then = np.intersect1d(ids, memory["species.ids"], return_indices=True)
        record[now], waited[now] = memory["species.record"][then], memory["species.waited"][then]
    waited = np.where(best > record, 0, waited + 1)
    thriving = waited < scheme.stagnation
    thriving[np.argsort(-best, kind="stable")[:PROTECTED]] = True

    merit = _above_worst(score)
    claims = np.array([merit[own].mean() for own in members]) * thriving
    kept, couples = [], []
    for own, places in zip(members, _apportion(claims if claims.any() else thriving, len(score)), strict=True):
        kept.append(own[: min(math.ceil(scheme.elite * places), max(places - 1, 0))])
        breeders = own[: math.ceil(scheme.keep * len(own))]
        couples.append(breeders[rng.integers(len(breeders), size=(places - len(kept[-1]), 2))])
    memory = {
        "species.ids": ids,
        "species.record": np.maximum(record, best),
        "species.waited": waited,
        "species.next": np.array([max(unused, ids[-1] + 1)], np.int64),
    }
    return Plan(np.concatenate(kept), np.concatenate(couples), species, memory)


def speciate(scheme: Speciated, heredity: Heredity, population: Population, unused: int) -> Array:
    """Each genome's species: that of the nearest representative, who is the first of its line in the population.

    While there are too few species, the genome furthest from all representatives founds one, with ids from `unused`.
    Unlike a threshold that is nudged toward a target, this cannot swing between one species and hundreds.
    """
    genomes = population.genomes
    lines, firsts = np.unique(population.species, return_index=True)
    gaps = np.array([distances(heredity, genomes, genomes[first]) for first in firsts])
    species, gap = lines[gaps.argmin(0)], gaps.min(0)
    for new in range(unused, unused + scheme.species - len(lines)):
        if gap.max() <= scheme.distance:
            break
        from_founder = distances(heredity, genomes, genomes[gap.argmax()])
        species[from_founder < gap] = new
        gap = np.minimum(gap, from_founder)
    return species


def _above_worst(score: Array) -> Array:
    """Scores from 0 for the worst up to at most 2, whatever their sign and size."""
    valid = np.isfinite(score)
    if not valid.any():
        return np.zeros(len(score))
    scaled = score / (np.abs(score[valid]).max() or 1)
    return np.where(valid, scaled - scaled[valid].min(), 0)


def _apportion(claims: Array, places: int) -> list[int]:
    """Whole numbers in proportion to the claims that add up to `places`, by the largest remainder."""
    exact = claims / claims.sum() * places
    whole = exact.astype(np.int64)
    whole[np.argsort(whole - exact, kind="stable")[: places - whole.sum()]] += 1
    return whole.tolist()
