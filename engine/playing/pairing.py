"""Seating a generation, so that genomes that are compared meet the same worlds and the same opponents."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from components.scene.evolution import Group
from components.values import Array
from engine.playing.episodes import seating


@dataclass(frozen=True)
class Party:
    """The genomes of one kind that are to be seated."""

    count: int
    group: Group
    trials: int = 0  # How often each is scored. Guests only play along.
    paired: int = 1  # Each run of this many genomes must meet the same worlds.

    @property
    def together(self) -> int:
        """How many different genomes share an arena."""
        return 1 if self.group.of == "clones" else self.group.size or self.count

    @property
    def arenas(self) -> int:
        return self.trials * math.ceil(self.count / self.together)


@dataclass(frozen=True)
class SeatingPlan:
    seats: dict[str, Array]  # by kind: (arenas, group size) genomes
    counted: dict[str, slice]  # by kind: the arenas in which it is scored
    worlds: Array | None  # A number for each arena, or None if each has a world of its own.


def seating_plan(parties: Mapping[str, Party], rng: np.random.Generator) -> SeatingPlan:
    """Kinds without pairs share their arenas. A kind with pairs is scored in arenas of its own, since the other kinds
    are part of its world, and so must be the same for both of a pair.
    """
    # A population that shares one arena meets the same world as it is.
    paired = [kind for kind, party in parties.items() if party.paired > 1 and party.together < party.count]
    shared = max((party.arenas for kind, party in parties.items() if kind not in paired), default=0)
    seats = {kind: [seating(each.count, each.group, shared, rng)] if shared else [] for kind, each in parties.items()}
    counted, worlds = dict.fromkeys(parties, slice(shared)), np.arange(shared)
    for kind in paired:
        own = _by_world(parties[kind], rng)
        count, alike = own.shape[:2]
        for name, other in parties.items():
            seated = own if name == kind else seating(other.count, other.group, count, rng).repeat(alike, 0)
            seats[name].append(seated.reshape(count * alike, -1))
        counted[kind] = slice(len(worlds), len(worlds) + count * alike)
        worlds = np.r_[worlds, worlds.max(initial=-1) + 1 + np.arange(count).repeat(alike)]
    return SeatingPlan(
        {kind: np.concatenate(each) for kind, each in seats.items()}, counted, worlds if paired else None
    )


def _by_world(party: Party, rng: np.random.Generator) -> Array:
    """(worlds, arenas in each, group size) genomes."""
    runs = replace(party, count=party.count // party.paired)
    if party.together <= runs.count:  # Mirror groups: each genome has its partner's seat, among its fellows' partners.
        firsts = seating(runs.count, party.group, runs.arenas, rng) * party.paired
        return firsts[:, None] + np.arange(party.paired)[:, None]
    # There are too few runs to fill a group, so all the groups of a trial meet one world.
    return np.array([seating(party.count, party.group, party.arenas // party.trials, rng) for _ in range(party.trials)])
