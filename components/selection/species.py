"""NEAT's selection: speciation, fitness sharing, stagnation and elitism."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from components.selection.breeding import Breeding, distances, ranked
from components.selection.scheme import Array, Population, Search, setting

PROTECTED = 2  # Stagnation spares this many species, the best, so it never ends them all.


class Speciated(Breeding):
    """What the schemes with species share."""

    crossover: float = setting(1.0, "The chance that a child has two parents.", ge=0, le=1)
    species: int = setting(3, "Split the population into this many species, if it is varied enough.", ge=1, le=1000)
    distance: float = setting(0.0, "Only a genome further than this from every species can found another.", ge=0)
    keep: float = setting(0.2, "The best share of each species, which breeds.", gt=0, le=1)
    elite: float = setting(0.1, "The share of a species' places that its best members keep, unchanged.", ge=0, lt=1)
    stagnation: int = setting(15, "Generations without a record after which a species ends. The best two stay.", ge=1)

    def tell(self, search: Search, fitness: Array, measures: dict[str, Array]) -> None:
        """Sorts the genomes into species, and notes how long each species has waited for a record."""
        state = search.state
        unused = int(max(state.get("species.next", np.zeros(1))[0], search.population.species.max() + 1))
        species = self._speciate(search, unused)
        ids = np.unique(species)
        best = np.array([fitness[species == own].max() for own in ids])
        record, waited = np.full(len(ids), -np.inf), np.zeros(len(ids), np.int64)
        if "species.ids" in state:
            _, now, then = np.intersect1d(ids, state["species.ids"], return_indices=True)
            record[now], waited[now] = state["species.record"][then], state["species.waited"][then]
        search.population = replace(search.population, species=species)
        search.state |= {
            "species.ids": ids,
            "species.record": np.maximum(record, best),
            "species.waited": np.where(best > record, 0, waited + 1),
            "species.next": np.array([max(unused, ids[-1] + 1)], np.int64),
        }

    def ask(self, search: Search) -> Population:
        score, order = search.fitness, ranked(search.fitness, search.rng)
        members = [order[search.population.species[order] == own] for own in search.state["species.ids"]]  # best first
        thriving = search.state["species.waited"] < self.stagnation
        thriving[np.argsort(-score[[own[0] for own in members]], kind="stable")[:PROTECTED]] = True
        merit = _above_worst(score)
        claims = np.array([merit[own].mean() for own in members]) * thriving
        survivors, couples = [], []
        for own, places in zip(members, _apportion(claims if claims.any() else thriving, len(score)), strict=True):
            survivors.append(own[: min(math.ceil(self.elite * places), max(places - 1, 0))])
            breeders = own[: math.ceil(self.keep * len(own))]
            couples.append(breeders[search.rng.integers(len(breeders), size=(places - len(survivors[-1]), 2))])
        return self.bred(search, np.concatenate(survivors), np.concatenate(couples), score)

    def _speciate(self, search: Search, unused: int) -> Array:
        """Each genome's species: that of the nearest representative, who is the first of its line in the population.

        While there are too few species, the genome furthest from all representatives founds one, with ids from
        `unused`. Unlike a threshold that is nudged toward a target, this cannot swing between one species and hundreds.
        """
        lines, firsts = np.unique(search.population.species, return_index=True)
        gaps = np.array([distances(search, search.genomes[first]) for first in firsts])
        species, gap = lines[gaps.argmin(0)], gaps.min(0)
        for new in range(unused, unused + self.species - len(lines)):
            if gap.max() <= self.distance:
                break
            from_founder = distances(search, search.genomes[gap.argmax()])
            species[from_founder < gap] = new
            gap = np.minimum(gap, from_founder)
        return species


class NeatScheme(Speciated):
    """NEAT's: genomes compete within species, which have children in proportion to their mean fitness."""

    type: Literal["neat"] = setting("neat", "Speciation with fitness sharing.")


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
