"""The turn of a generation."""

import numpy as np

from components.component import Array
from components.genomes.heredity import Heredity
from components.scene.selection import Drift, NeatScheme, Novelty, Rank, Select, Threshold, Truncation
from engine.selection.novelty import by_novelty
from engine.selection.population import Plan, Population
from engine.selection.ranking import by_rank
from engine.selection.species import by_species


def breed(
    scheme: Select,
    heredity: Heredity,
    population: Population,
    fitness: Array,
    measures: dict[str, Array],
    rng: np.random.Generator,
) -> Population:
    """The next generation, of the same size. A fitness that is not a finite number counts as the worst."""
    size = len(population.genomes)
    score = np.where(np.isfinite(fitness), fitness, -np.inf)
    match scheme:
        case NeatScheme():
            plan = by_species(scheme, heredity, population, score, rng)
        case Novelty():
            plan, score = by_novelty(scheme, heredity, population, measures, rng)
        case Truncation() | Rank():
            plan = by_rank(scheme, heredity, population, score, rng)
        case Threshold() | Drift():
            able = np.flatnonzero(score >= scheme.fitness) if isinstance(scheme, Threshold) else np.arange(size)
            if not len(able):
                return Population.founded([heredity.random(rng) for _ in range(size)])
            plan, score = Plan(able[:0], rng.choice(able, (size, 2)), population.species), np.zeros(size)

    couples = plan.couples.copy()
    two = (rng.random(len(couples)) < scheme.crossover) & (couples[:, 0] != couples[:, 1])
    swapped = two & (score[couples[:, 1]] > score[couples[:, 0]])
    couples[swapped] = couples[swapped, ::-1]
    couples[~two, 1] = -1
    mutants = rng.random(len(couples)) < scheme.mutation
    old = population.genomes
    genomes = [old[place] for place in plan.kept.tolist()]
    for (fitter, other), mutant in zip(couples.tolist(), mutants.tolist(), strict=True):
        child = old[fitter] if other < 0 else heredity.cross(old[fitter], old[other], rng)
        genomes.append(heredity.mutate(child, rng) if mutant else child)
    parents = np.r_[np.c_[plan.kept, np.full(len(plan.kept), -1)], couples].astype(np.int64)
    return Population(genomes, parents, plan.species[parents[:, 0]], plan.memory)
