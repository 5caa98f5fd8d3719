"""A master tournament (Nolfi and Floreano, 1998): each generation of a kind against each of its opponents'."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from components.scene.evolution import Group
from components.scene.scene import Scene
from components.values import Array, Brains, Genome
from components.world import stream
from engine.evaluation.trials import FRESH
from engine.playing.episodes import Episode, Lineup, play, seating

Course = Literal["progress", "cycling", "decline", "unclear"]
CLEAR = 2.5  # Standard errors by which two scores must differ.
OFTEN = 0.1  # The share of comparisons that must be clear. Chance alone makes about 0.01 so.


def master_tournament(scene: Scene, eras: Sequence[Brains], arenas: int, seed: int) -> dict[str, Array]:
    """Fitness by kind, as (its era, the other kinds' era, arena). All matches are played in the same worlds.

    The first evolving kind meets all the others. So with more than two kinds, those others share their era.
    """
    rules, count, rng = scene.generational, len(eras), stream([seed, FRESH], "ancestry")
    first, lineups = next(iter(rules)), {}
    for kind in (kind for kind in eras[0] if all(kind in era for era in eras)):
        own = rules.get(kind)
        group = Group(size=own.group.size or own.population, of=own.group.of) if own else None
        if not (group or scene.initial(kind)):
            continue
        group = group or Group(size=scene.initial(kind))
        genomes: list[Genome] = []
        seats = []
        for era in eras:
            seats.append(len(genomes) + seating(len(era[kind]), group, arenas, rng))
            genomes += era[kind]
        which = np.arange(count).repeat(count) if kind == first else np.tile(np.arange(count), count)
        lineups[kind] = Lineup(genomes, np.concatenate([seats[era] for era in which]))
    frames = scene.world.frames(max(each.seconds for each in rules.values()))
    measures = play(
        Episode(scene, lineups, frames, (seed, FRESH), worlds=np.tile(np.arange(arenas), count**2))
    ).measures
    scores = {
        kind: each.fitness_of(measures[kind]).mean(1).reshape(count, count, arenas) for kind, each in rules.items()
    }
    return {kind: each if kind == first else each.swapaxes(0, 1) for kind, each in scores.items()}


def course(scores: Array) -> tuple[Course, int, int, int]:
    """What (era, opponents' era, arena) scores show; and how many comparisons were gains, losses, and made in all.

    Each era is compared with each earlier one, against the opponents that both could have met: those no later than it.
    """
    means, eras = scores.mean(2), np.arange(len(scores))
    error = np.sqrt(2 * scores.var(2, ddof=1).mean(0) / scores.shape[2])  # of a difference, for each opponent
    later, earlier, opponent = np.meshgrid(eras, eras, eras, indexing="ij")
    made = (later > earlier) & (opponent <= earlier)
    change, bar = (means[later, opponent] - means[earlier, opponent])[made], CLEAR * error[opponent[made]]
    gains, losses = int((change > bar).sum()), int((change < -bar).sum())
    rises, falls = gains > OFTEN * len(change), losses > OFTEN * len(change)
    found: Course = ("cycling" if falls else "progress") if rises else "decline" if falls else "unclear"
    return found, gains, losses, len(change)
