"""Fine-tuning one genome's genes by finite differences. It suits a scene whose fitness has little noise."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from components.component import Array
from components.errors import BadInput
from components.scene.scene import Scene
from components.values import Brains, Genome
from components.world import stream
from engine.evaluation.conditions import generational, group_of, subject
from engine.playing.episodes import Episode, Lineup, Mapper, play, seating

TUNING = 2**41  # Part of every seed here, so that neither evolution nor `evaluate` plays these worlds.
STRIDES = np.array([0.0, 0.25, 0.5, 1.0, 2.0, 4.0])  # Tried along the gradient, in steps.

Score = Callable[[Array, int], Array]  # The fitness of each row of genes, in the worlds of a numbered draw.


@dataclass(frozen=True)
class Tuned:
    genome: Genome
    before: float  # Both in the same worlds, which the tuning did not see.
    after: float


def climb(genes: Array, score: Score, rounds: int, step: float, announce: Callable[[int, float], None]) -> Array:
    """Nudges each gene up and down, then moves along the slope or to the best nudge. With no gain, the step halves."""
    for number in range(rounds):
        probes = (genes + step * np.r_[np.eye(len(genes)), -np.eye(len(genes))]).clip(0, 1)
        probed = score(probes, 2 * number + 1)
        up, down = np.split(probed, 2)
        slope = (up - down) / np.diagonal(np.subtract(*np.split(probes, 2)))
        way = slope / (abs(slope).max() or 1)
        tried = np.r_[(genes + step * STRIDES[:, None] * way).clip(0, 1), probes[[probed.argmax()]]]
        scores = score(tried, 2 * number + 2)
        genes, step = tried[scores.argmax()], step if scores.argmax() else max(step / 2, 1e-9)
        announce(number + 1, float(scores.max()))
    return genes


def tune(
    scene: Scene,
    brains: Brains,
    *,
    rounds: int = 10,
    step: float = 0.05,
    arenas: int | None = None,
    seed: int = 0,
    mapper: Mapper = map,
    announce: Callable[[int, float], None] = lambda number, fitness: None,
) -> Tuned:
    """Tunes the first genome of the kind that is evaluated, in groups of its clones. A worse one is never kept."""
    kind = subject(scene)[0]
    if not (rules := generational(scene, kind)) or not scene.kinds[kind].genes():
        raise BadInput(f"there is nothing to tune: kinds.{kind} needs a `gene`, and a generational `fitness`")
    if not brains.get(kind):
        raise BadInput(f"there are no saved brains of kind {kind} to tune")
    winner, each, frames = brains[kind][0], arenas or rules.trials, scene.world.frames(rules.seconds)

    def score(rows: Array, draw: int) -> Array:
        seats = np.arange(len(rows)).repeat(each)[:, None].repeat(group_of(scene, kind).size or 1, 1)
        lineups = {kind: Lineup([winner | {"genes": row} for row in rows], seats)}
        for name in (name for name in brains if name != kind and brains[name]):
            rng = stream([seed, TUNING], name, draw)
            lineups[name] = Lineup(brains[name], seating(len(brains[name]), group_of(scene, name), len(seats), rng))
        measures = play(Episode(scene, lineups, frames, (seed, TUNING, draw)), mapper).measures[kind]
        return rules.fitness_of(measures).reshape(len(rows), -1).mean(1)

    genes = climb(winner["genes"], score, rounds, step, announce)
    before, after = (
        float(score(np.tile(row, (scene.evaluate.arenas // each + 1, 1)), 0).mean()) for row in (winner["genes"], genes)
    )
    return Tuned(winner | {"genes": genes}, before, after) if after > before else Tuned(winner, before, before)
