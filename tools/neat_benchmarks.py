"""NEAT's published benchmarks (Stanley and Miikkulainen, 2002), on the engine's own genomes, networks and selection.

Run `python -m tools.neat_benchmarks`. An evaluation is one genome tried once; a run's count includes the whole
generation in which it first finds a solution, and the elites that each generation tries again.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import typer
from numba import njit

from components.brains.brain import Neat
from components.component import Array, Component
from components.genomes.heredity import Heredity
from components.scene.kind import Kind
from components.selection.scheme import Population, Search
from components.selection.species import NeatScheme
from systems.brains.networks.circuits import Circuits

POPULATION = 150
MOST_GENERATIONS = 300  # A run that has found nothing by then has failed.
BALANCED = 100_000  # steps
TRACK, FALLEN = 2.4, math.radians(36)
SCALE = np.array([4.8, 2.0, 0.52, 2.0, 0.52, 2.0])  # divides the state: place and speed of the cart and each pole


class Terminals(Component):
    """A body that is nothing but inputs and one output."""

    internal = True
    count: int

    def senses(self) -> list[str]:
        return [f"in.{i}" for i in range(self.count)]

    def actions(self) -> list[str]:
        return ["out"]


def xor(network: Circuits, count: int) -> tuple[Array, bool]:
    """Fitness is (4 - the summed error)², and a solution is on the right side of one half in all four cases."""
    cases, wanted = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]], np.float32), np.array([0, 1, 1, 0])
    activity = np.zeros((4 * count, network.encoding.brain.neurons()), np.float32)
    network.think(np.arange(count).repeat(4), np.tile(cases, (count, 1)), activity)
    error = np.abs((activity[:, 0].reshape(count, 4) + 1) / 2 - wanted)
    return (4 - error.sum(1)) ** 2, bool((error < 0.5).all(1).any())


def double_pole(network: Circuits, count: int) -> tuple[Array, bool]:
    """Fitness is the steps until a pole falls or the cart leaves the track. The long pole starts at one degree."""
    slots, steps = np.arange(count), np.zeros(count)
    state = np.tile([0, 0, math.radians(1), 0, 0, 0], (count, 1))
    activity = np.zeros((count, network.encoding.brain.neurons()), np.float32)
    for step in range(BALANCED):
        network.think(slots, (state / SCALE).astype(np.float32), activity)
        if not push(state, activity):
            up = (np.abs(state[:, ::2]) <= [TRACK, FALLEN, FALLEN]).all(1)
            steps[slots[~up]] = step
            slots, state, activity = slots[up], state[up], activity[up]
            if not len(slots):
                return steps, False
    steps[slots] = BALANCED
    return steps, True


@njit(cache=True)
def push(state: Array, activity: Array) -> bool:
    """One decision of up to 10 N, over two Runge-Kutta steps of 0.01 s. True if every cart is still in bounds."""
    fine = True
    for cart in range(len(state)):
        now, force = state[cart], 10.0 * activity[cart, 0]
        for _ in range(2):
            a = rates(now, force)
            b = rates(now + 0.005 * a, force)
            c = rates(now + 0.005 * b, force)
            now += 0.01 / 6 * (a + 2 * b + 2 * c + rates(now + 0.01 * c, force))
        fine &= abs(now[0]) <= TRACK and abs(now[2]) <= FALLEN and abs(now[4]) <= FALLEN
    return fine


@njit(cache=True)
def rates(state: Array, force: float) -> Array:
    """Wieland's equations: a 1 kg cart with poles of 1 m and 0.1 m, at 0.1 kg a metre."""
    rate = np.empty(6)
    poles = ((2, 0.5, 0.1), (4, 0.05, 0.01))  # place in the state, half length, mass
    inertia = 1.0
    for i, half, mass in poles:
        sin, cos = math.sin(state[i]), math.cos(state[i])
        rate[i + 1] = 2e-6 * state[i + 1] / (mass * half) - 9.8 * sin  # hinge friction and gravity
        force += mass * half * state[i + 1] ** 2 * sin + 0.75 * mass * cos * rate[i + 1]
        inertia += mass * (1 - 0.75 * cos**2)
    rate[0], rate[1] = state[1], force / inertia
    for i, half, _ in poles:
        rate[i], rate[i + 1] = state[i + 1], -0.75 * (rate[1] * math.cos(state[i]) + rate[i + 1]) / half
    return rate


@dataclass(frozen=True)
class Task:
    score: Callable[[Circuits, int], tuple[Array, bool]]
    inputs: int
    published: int  # mean evaluations
    brain: dict[str, Any]
    scheme: dict[str, Any]


TASKS = {
    "xor": Task(
        xor,
        inputs=2,
        published=4755,
        brain={
            "recurrent": False,
            "initial_weights": 3,
            "mutation": {"chance": 1, "step": [0.3, 3], "add_link": 1, "add_neuron": 0.5},
        },
        scheme={"species": 8, "crossover": 0.5, "stagnation": 8, "elite": 0.05},
    ),
    "double-pole": Task(
        double_pole,
        inputs=6,
        published=3600,
        brain={"initial_weights": 2, "crossover": "blend", "mutation": {"chance": 0.5, "step": [0.1, 2.0]}},
        scheme={"species": 5, "crossover": 0.5},
    ),
}


def evaluations(task: Task, seed: int) -> int | None:
    """How many one run needs, or None if it fails."""
    kind = Kind(brain=Neat.model_validate(task.brain), terminals=Terminals(count=task.inputs))
    kind["brain"].fit(kind)
    heredity, network, scheme = Heredity(kind), Circuits(kind, "cpu"), NeatScheme.model_validate(task.scheme)
    rng = np.random.default_rng(seed)
    search = Search(heredity, Population.of([heredity.random(rng) for _ in range(POPULATION)]), rng)
    for generation in range(1, MOST_GENERATIONS + 1):
        network.take_up(dict(enumerate(search.genomes)))
        fitness, solved = task.score(network, POPULATION)
        if solved:
            return generation * POPULATION
        scheme.turn(search, fitness, {})
    return None


def main(
    runs: Annotated[int, typer.Option(min=2, help="Runs of each task.")] = 100,
    seed: Annotated[int, typer.Option(min=0, help="The first run's seed.")] = 0,
) -> None:
    """Exits with 1 if a run fails, or a task needs more evaluations on average than the paper reports."""
    passed = True
    for name, task in TASKS.items():
        counts = [count for run in range(runs) if (count := evaluations(task, seed + run))]
        print(
            f"{name}: {len(counts)} of {runs} solved; evaluations: mean {np.mean(counts):,.0f}, "
            f"deviation {np.std(counts, ddof=1):,.0f}, most {max(counts):,} (published mean {task.published:,})"
        )
        passed &= len(counts) == runs and bool(np.mean(counts) < task.published)
    raise typer.Exit(0 if passed else 1)


if __name__ == "__main__":
    typer.run(main)
