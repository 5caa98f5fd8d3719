"""Founders that have to earn their place."""

from collections.abc import Callable

import numpy as np

from components.component import Array
from components.scene.evolution import Admission
from components.values import Genome


def admit(
    rule: Admission, first: list[Genome], draw: Callable[[], Genome], score: Callable[[list[Genome], int], Array]
) -> list[Genome]:
    """As many genomes as `first`, which are tried first, that reach the threshold. `score` plays a numbered round.

    If the rounds run out before enough have, the best of the rest make up the number.
    """
    size, kept, fitness = len(first), first[:0], np.zeros(0)
    for number in range(rule.rounds):
        tried = [draw() for _ in range(size)] if number else first
        kept, fitness = kept + tried, np.r_[fitness, np.minimum(score(tried, number), rule.fitness)]
        best = np.argsort(-fitness, kind="stable")[:size]  # All who pass are equal, so the earliest stay.
        kept, fitness = [kept[place] for place in best], fitness[best]
        if fitness[-1] >= rule.fitness:
            break
    return kept
