"""Formicary's side of each comparison."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from components.genomes.heredity import Heredity
from components.world import World
from engine import api, profiling
from engine.content import load
from engine.episodes import outcome_of
from engine.runs.opening import start
from engine.selection import Population, breed
from engine.subjects import find
from systems.schedule import install
from systems.upkeep.spawning import stock
from tools.bench.timing import SECONDS, per_second

NAVIGATION = Path(__file__).with_name("navigation.toml")


def frame(
    scene: str, agents: int | None = None, sets: Sequence[str] = (), *, champion: bool = False, device: str = "cpu"
) -> dict[str, Any]:
    """What `profile` gives for whole frames, over a second or two."""
    found = find(scene, agents=agents, sets=sets, champion=champion)
    with profiling.first_world(found.content, 0, found.brains(), device) as world:
        world.advance(10)
        frames = np.clip(SECONDS * per_second(world.advance, seconds=0), 20, 600)
        return profiling.profile(world, int(frames))


def part_rate(costs: dict[str, Any], stage: str, system: str) -> float:
    """Creatures a second through one system."""
    return 1000 * costs["agents"] / costs["systems"][stage]["parts"][system]["mean_ms"]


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
    assert rules
    held = [Population.founded([heredity.random(rng) for _ in range(150)])]
    return per_second(lambda: held.append(breed(rules.select, heredity, held.pop(), rng.random(150), {}, rng)), 0.3)


def interfaces(scene: str, agents: int) -> tuple[float, float]:
    """Agent-steps a second of a headless run with its logs, and of the API with a column read in each frame."""
    found = find(scene, agents=agents)
    with tempfile.TemporaryDirectory() as folder, start(found.content, seed=1, out=Path(folder)) as run:
        headless = _steps_per_second(run.advance, lambda: run.status()["agent_steps"])
    with api.load(scene, seed=1, agents=agents) as simulation:
        creatures, counts = simulation[simulation.scene.creatures[0]], simulation.world.counts
        return headless, _steps_per_second(
            lambda: (simulation.step(), creatures["pose.position"].mean(0)), lambda: counts["agent_steps"]
        )


def _steps_per_second(advance: Callable[[], Any], steps: Callable[[], int]) -> float:
    advance()
    before, begun = steps(), time.perf_counter()
    while time.perf_counter() - begun < SECONDS:
        advance()
    return (steps() - before) / (time.perf_counter() - begun)


def command(*arguments: object) -> float:
    """Seconds that a command takes, start-up included."""
    begun = time.perf_counter()
    subprocess.run([sys.executable, "-m", "engine", *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - begun


def commands() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        run = ("--headless", "--seed", 1, "--out")
        return {
            "`--help`": min(command("--help") for _ in range(3)),
            "`check wolf`": min(command("check", "wolf") for _ in range(3)),
            "`wolf --frames 1`": command("wolf", "--frames", 1, *run, Path(folder, "wolf")),
            "`ants --frames 1`": command("ants", "--frames", 1, *run, Path(folder, "ants")),
            "`evaluate wolf --champion`": command("evaluate", "wolf", "--champion"),
            "`report` of that ant run, without verdicts": command("report", Path(folder, "ants"), "--evaluate", "none"),
        }


def surroundings() -> dict[str, float]:
    """Milliseconds of what lies between frames."""
    found = find("wolf")
    costs: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as folder:
        with start(found.content, seed=1, out=Path(folder, "wolf")) as run:
            run.advance()
            run.mapper = lambda _, batches: [_timed(batch, costs) for batch in batches]
            whole = 1000 / per_second(run.advance, warm_up=0)
            frames = costs.pop("frames") / costs.pop("episodes")
            costs = {"A wolf generation": whole, "Of that, all but its frames": whole - frames}
        with start(find("ants").content, seed=1, out=Path(folder, "ants"), checkpoint_seconds=0) as run:
            costs["A checkpoint of 100 ants, with its brain file"] = 1000 / per_second(run._mark, 0.5)
    return costs


def _timed(batch: Any, costs: dict[str, float]) -> Any:
    with batch.open() as world:
        begun = time.perf_counter()
        world.advance(batch.frames)
        costs["frames"] = costs.get("frames", 0) + 1000 * (time.perf_counter() - begun)
        costs["episodes"] = costs.get("episodes", 0) + 1
        return outcome_of(world, batch)
