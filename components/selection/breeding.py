"""Schemes that pick parents, whose children come by the encoding's own crossover and mutation."""

from typing import Literal

import numpy as np

from components.selection.scheme import Array, Genome, Population, Scheme, Search, setting


class Breeding(Scheme):
    """What the schemes that breed share."""

    crossover: float = setting(0.5, "The chance that a child has two parents.", ge=0, le=1)
    mutation: float = setting(1.0, "The chance that a child is mutated.", ge=0, le=1)

    def bred(self, search: Search, survivors: Array, couples: Array, score: Array) -> Population:
        """The `survivors` unchanged, and a child of each of the (n, 2) `couples`, in its fitter parent's species."""
        rng, heredity, old, couples = search.rng, search.heredity, search.genomes + search.kept, couples.copy()
        two = (rng.random(len(couples)) < self.crossover) & (couples[:, 0] != couples[:, 1])
        swapped = two & (score[couples[:, 1]] > score[couples[:, 0]])
        couples[swapped] = couples[swapped, ::-1]
        couples[~two, 1] = -1
        mutants = rng.random(len(couples)) < self.mutation
        genomes = [old[place] for place in survivors.tolist()]
        for (fitter, other), mutant in zip(couples.tolist(), mutants.tolist(), strict=True):
            child = old[fitter] if other < 0 else heredity.cross(old[fitter], old[other], rng)
            genomes.append(heredity.mutate(child, rng) if mutant else child)
        parents = np.r_[np.c_[survivors, np.full(len(survivors), -1)], couples].astype(np.int64)
        species = np.pad(search.population.species, (0, len(search.kept)))
        return Population(genomes, parents, species[parents[:, 0]])

    def bred_evenly(self, search: Search, able: Array) -> Population:
        """Children of parents drawn evenly from the `able`, whatever their fitness."""
        return self.bred(search, able[:0], search.rng.choice(able, (search.size, 2)), np.zeros(search.size))


class Threshold(Breeding):
    """Only those whose fitness reaches a value breed, each as likely as another. If none does, founders start anew."""

    type: Literal["threshold"] = setting("threshold", "Survivors breed.")
    fitness: float = setting(..., "The least fitness with which a genome breeds.")

    def ask(self, search: Search) -> Population:
        able = np.flatnonzero(search.fitness >= self.fitness)
        if not len(able):
            return Population.of([search.heredity.random(search.rng) for _ in range(search.size)])
        return self.bred_evenly(search, able)


class Drift(Breeding):
    """The control: parents are drawn at random, whatever their fitness."""

    type: Literal["random"] = setting("random", "No selection.")

    def ask(self, search: Search) -> Population:
        return self.bred_evenly(search, np.arange(search.size))


def ranked(score: Array, rng: np.random.Generator) -> Array:
    """Places, the best first. Ties fall at random, so that a place in the population is no advantage."""
    return np.lexsort((rng.random(len(score)), -score))


def distances(search: Search, origin: Genome) -> Array:
    return np.array([search.heredity.distance(origin, genome) for genome in search.genomes])
