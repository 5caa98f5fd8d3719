"""Formicary's frames, with nothing around them."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from components.genomes.heredity import Heredity
from components.selection.scheme import Population, Scheme, Search
from components.world import World
from engine.content import load
from engine.runs import profiling
from engine.subjects import Subject, find
from systems.schedule import install
from systems.upkeep.spawning import stock
from tools.bench.timing import SECONDS, per_second

NAVIGATION = Path(__file__).with_name("navigation.toml")
TURNS = 10  # that each world takes, when several are played side by side


class Trial(NamedTuple):
    scene: str
    agents: int | None = None
    sets: Sequence[str] = ()
    champion: bool = False
    device: str = "cpu"

    def subject(self) -> Subject:
        return find(self.scene, agents=self.agents, sets=self.sets, champion=self.champion)

    def world(self) -> World:
        found = self.subject()
        return profiling.first_world(found.content, 0, found.brains(), self.device)


def frame(trial: Trial) -> dict[str, Any]:
    """What `profile` gives for whole frames, over a second or two."""
    with trial.world() as world:
        return profiling.profile(world, _frames_for(world))


def side_by_side(*trials: Trial) -> list[float]:
    """Agent-steps a second over the same frames of several worlds, which take turns."""
    with ExitStack() as stack:
        worlds = [stack.enter_context(trial.world()) for trial in trials]
        frames = min(_frames_for(world, 2 * SECONDS) for world in worlds) // TURNS
        spent = np.zeros((len(worlds), 2))
        for _ in range(TURNS):
            for world, total in zip(worlds, spent, strict=True):
                world.advance()  # The others have emptied the processor's caches.
                steps, begun = world.counts["agent_steps"], time.perf_counter()
                world.advance(frames)
                total += world.counts["agent_steps"] - steps, time.perf_counter() - begun
                world.departures.clear()
        return list(spent[:, 0] / spent[:, 1])


def _frames_for(world: World, seconds: float = SECONDS) -> int:
    world.advance(10)
    return int(np.clip(seconds * per_second(world.advance, seconds=0), 20, 500))


def megabytes(trial: Trial) -> float:
    """The process's peak, so call it `apart`."""
    with trial.world() as world:
        return float(profiling.profile(world, 10)["peak_memory_mb"])


def parts(costs: dict[str, Any]) -> dict[str, float]:
    """Each system's milliseconds in a frame."""
    return {name: part["mean_ms"] for stage in costs["systems"].values() for name, part in stage["parts"].items()}


def rate(trial: Trial, system: str | None = None) -> float:
    """Creatures a second through one system, or through the whole frame."""
    costs = frame(trial)
    return float(1000 * costs["agents"] / parts(costs)[system] if system else costs["agent_steps_per_s"])


def navigation(arenas: int, agents: int) -> float:
    side = 10 * (agents / 4) ** 0.5
    scene = load(NAVIGATION, sets=[f"spawn.discs.count={agents}", f"world.size=[{side}, {side}]"]).scene()
    with World(scene, [0], arenas=arenas) as world:
        stock(world)
        install(world)
        return arenas * agents * per_second(world.advance, warm_up=30)


def generations() -> float:
    """Generations of the wolf's 150 genomes bred and speciated a second."""
    scene, rng = load("wolf").scene(), np.random.default_rng(0)
    heredity, rules = Heredity(scene.kinds["hunter"]), scene.evolution["hunter"].generational
    scheme = rules and rules.select
    assert isinstance(scheme, Scheme)
    search = Search(heredity, Population.of([heredity.random(rng) for _ in range(150)]), rng)
    return per_second(lambda: scheme.turn(search, rng.random(150), {}), 0.3)
