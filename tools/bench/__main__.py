"""Prints the tables of docs/performance.md. Ratios are of rates measured side by side; run it on a quiet machine."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from components.errors import BadInput
from engine.content import load, shipped
from tools.bench import ours, peers, plain
from tools.bench.timing import apart

Rows = Iterator[tuple[Any, ...]]  # The first is the heading.
EYE, BRAIN = "kinds.ant.eyes.front", "kinds.ant.brain"
HEADLINE = [("ants", 100), ("ants", 1000), ("wolf", 150), ("wolf", 1000)]
UNTUNED = {
    "Ants with 17x43 eyes": ("ants", 200, [f"{EYE}.columns=17", f"{EYE}.rows=43"]),
    "Ants with 55x55 eyes of 200 degrees": ("ants", 100, [f"{EYE}.columns=55", f"{EYE}.rows=55", f"{EYE}.fov=200"]),
    "Ants with rays": ("ants", 1000, [f"{EYE}.renderer=rays"]),
    "Ants with eight hidden layers": ("ants", 200, [f"{BRAIN}.hidden={[50] * 8}"]),
    "Wolves in a crowd, 40 m square": ("wolf", None, ["world.size=[40, 40]"]),
    "Wolves on 100 km square": ("wolf", None, ["world.size=[100000, 100000]"]),
    "Wolves in 512 arenas": ("wolf-pack", None, ["evolution.hunter.generational.population=512"]),
    "Wolves among 30 more kinds": (
        "wolf",
        None,
        [text for n in range(30) for text in (f"kinds.k{n}.look={{}}", f'spawn.k{n}={{kind="k{n}",count=5}}')],
    ),
}


def headline(yardstick: Path | None, **_: Any) -> Rows:
    yield "Scene", "Creatures", "Plain, agent-steps/s", "Formicary", "Ratio", "Frame, ms"
    for scene, count in HEADLINE:
        if yardstick:
            theirs = float(subprocess.check_output([sys.executable, yardstick, scene, str(count)]))
        else:
            theirs = apart(plain.agent_steps_per_second, scene, count)
        rate = (costs := ours.frame(scene, count))["agent_steps_per_s"]
        yield scene, count, theirs, rate, f"{rate / theirs:.0f}x", f"{costs['frame_ms']:.2f}"


def against_peers(**_: Any) -> Rows:
    yield "Work", "Peer", "Its rate a second", "Formicary", "Ratio"
    views, body = ours.part_rate(ours.frame("ants", 1000), "senses", "vision"), load("wolf").scene().kinds["hunter"]
    shape = len(body.senses()), len(body.actions())
    thoughts = ours.part_rate(ours.frame("wolf"), "brains", "thinking")
    races = [
        ("30x30 views", "Miniworld", apart(peers.miniworld_views), views),
        ("30x30 views", "MuJoCo", apart(peers.mujoco_views), views),
        ("NEAT activations", "neat-python", apart(peers.neat_python_thoughts, *shape), thoughts),
        ("NEAT generations", "neat-python", apart(peers.neat_python_generations, *shape), ours.generations()),
    ]
    for size in [(1, 50), (1024, 10), (1024, 4)]:
        work = "Agent-steps, {:,} x {} with rays".format(*size)
        races.append((work, "VMAS", apart(peers.vmas_agent_steps, *size), ours.navigation(*size)))
    for work, peer, theirs, rate in races:
        yield work, peer, theirs, rate, f"{rate / theirs:.1f}x"


def scenes(device: str, **_: Any) -> Rows:
    yield "Scene", "Founders, agent-steps/s", "Champions", "At 500", "At 5,000", "Cost per creature", "Largest system"
    for name in shipped():
        if not load(name).scene().creatures:
            continue
        founders = ours.frame(name, device=device)
        champions, small, large = (_rate(name, size, not size, device) for size in (None, 500, 5000))
        parts = {key: part["mean_ms"] for stage in founders["systems"].values() for key, part in stage["parts"].items()}
        largest = max(parts, key=parts.__getitem__)
        growth = f"{small / large:.2f}x" if small and large else ""
        share = f"{largest}, {parts[largest] / founders['frame_ms']:.0%}"
        yield name, founders["agent_steps_per_s"], champions or "", small or "", large or "", growth, share


def _rate(scene: str, agents: int | None, champion: bool, device: str) -> float | None:
    """None where there is no champion, or the scene does not fit this machine at that size."""
    try:
        return ours.frame(scene, agents, champion=champion, device=device)["agent_steps_per_s"]
    except BadInput:
        return None


def interfaces(**_: Any) -> Rows:
    yield "Scene", "Creatures", "Headless run, agent-steps/s", "Python API"
    for scene, count in HEADLINE:
        yield scene, count, *ours.interfaces(scene, count)


def untuned(device: str, **_: Any) -> Rows:
    yield "Scene", "Creatures", "Agent-steps/s"
    for name, (scene, agents, sets) in UNTUNED.items():
        costs = ours.frame(scene, agents, sets, device=device)
        yield name, costs["agents"], costs["agent_steps_per_s"]


def brain_sizes(device: str, **_: Any) -> Rows:
    """Past 3,000 neurons the hidden layer is sparse, with 16 links into each. Births are off, to hold the number."""
    yield "Neurons", "Most ants at 30 frames a second"
    for neurons in (3000, 10_000, 30_000, 100_000, 250_000):
        sets = [f"{BRAIN}.hidden=[{neurons - 2702}]", "kinds.ant.division=false", "spawn.ants.keep=0"]
        sets += [f"{BRAIN}.fan_in=16"] if neurons > 3000 else []
        count = 10
        for _attempt in range(3):
            count = max(round(count * 1000 / 30 / ours.frame("ants", count, sets, device=device)["frame_ms"]), 1)
        while count > 1 and ours.frame("ants", count, sets, device=device)["frame_ms"] > 1000 / 30:
            count = int(count * 0.94)
        yield neurons, count


def around_the_frame(**_: Any) -> Rows:
    yield "What", "Milliseconds"
    yield from ours.surroundings().items()
    yield from ((name, 1000 * seconds) for name, seconds in ours.commands().items())


TABLES = {
    table.__name__.replace("_", "-"): table
    for table in (headline, against_peers, scenes, interfaces, untuned, brain_sizes, around_the_frame)
}


def main(
    tables: Annotated[list[str] | None, typer.Argument(help=f"Default: all of {', '.join(TABLES)}.")] = None,
    device: str = "cpu",
    yardstick: Annotated[
        Path | None, typer.Option(help="Another plain program: it takes SCENE N, and prints its rate.")
    ] = None,
) -> None:
    for name in tables or TABLES:
        print(f"\n## {name}\n")
        for index, row in enumerate(TABLES[name](device=device, yardstick=yardstick)):
            cells = (cell if isinstance(cell, str) else f"{float(f'{cell:.3g}'):,.10g}" for cell in row)
            print(f"| {' | '.join(cells)} |" + ("\n" + "| --- " * len(row) + "|") * (index == 0), flush=True)


if __name__ == "__main__":
    typer.run(main)
