"""How often `evaluate` claims what is not so: `python -m tools.false_verdicts [--useless-sense]`."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from components.genomes.heredity import Heredity
from components.world import stream
from engine import api
from engine.content import load
from engine.evaluation.conditions import subject
from engine.evaluation.trials import evaluate

PASTURE = """
world = { size = [24, 24], edges = "wrap", step = 0.1 }
kinds.grain = { size.radius = 0.2, look = {}, edible.by = ["beetle"] }
spawn.grains = { kind = "grain", keep = 16 }
spawn.beetles = { kind = "beetle", count = 6 }
measures.grains.ate = "grain"
measures.girth = { column = "size.radius", take = "mean" }

[kinds.beetle]
motor.speed = 3
eyes.front = { columns = 5, fov = 180, range = 8, renderer = "rays", channels = "kinds", sees = ["grain"] }
brain.type = "neat"

[evolution.beetle.generational]
population = 60
seconds = 20
group.size = 6
fitness.grains = 1
until.generations = 20

[cases]
constant.kinds.beetle.gauges.useless = { measure = "girth", unit = 0.5 }
noise.kinds.beetle.useless = {}
"""
NOISE = '''
from components.component import Component
from systems.system import System


class Useless(Component):
    """Pure noise."""

    def senses(self):
        return ["value"]


class Hissing(System):
    stage = "senses"
    needs = writes = (Useless,)

    def process(self, world):
        for table in world.tables_with(Useless):
            table[Useless].inputs[:, 0] = world.dice("noise", table.arena).random()
'''


def never_evolved(scene: str, trials: int, agents: int, seconds: float, arenas: int) -> None:
    """Each trial draws new random brains and new worlds. No verdict is clear unless that on the founders is."""
    content = load(scene, sets=[f"evaluate.seconds={seconds}"], agents=agents)
    kind = subject(content.scene())[0]
    heredity, claims = Heredity(content.scene().kinds[kind]), 0
    for trial in range(trials):
        rng = stream([trial], "never evolved")
        brains = {kind: [heredity.random(rng) for _ in range(agents)]}
        claims += any(each.clear for each in evaluate(content, brains, seed=trial, arenas=arenas, only=[]).verdicts)
    print(f"{claims} false verdicts in {trials} trials")


def uselessly_sensing(runs: int) -> None:
    """Evolves beetles that have eyes and a sense that tells nothing: a constant in odd runs, and noise in even ones."""
    counts: Counter[str] = Counter()
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "pasture.toml").write_text(PASTURE)
        (folder / "noise.py").write_text(NOISE)
        for seed in range(1, runs + 1):
            case = "constant" if seed % 2 else "noise"
            scene, plugins = folder / "pasture.toml", [folder / "noise.py"]
            run = api.evolve(scene, cases=[case], plugins=plugins, seed=seed, out=folder / str(seed))
            found = api.evaluate(run, seed=seed, only=["blind", "no-useless"])
            clear = {each.condition: each for each in found.verdicts if each.clear}
            counts[case] += "no-useless" in clear
            counts["eyes"] += "blind" in clear and clear["blind"].difference > 0
            print(f"seed {seed}, {case}: {found}", flush=True)
    print(f"Of {runs} runs, {counts['eyes']} got a verdict on their eyes, ", end="")
    print(f"{counts['constant']} on a constant and {counts['noise']} on noise")


def main(
    scene: str = "wolf",
    trials: int = 100,
    agents: int = 20,
    seconds: float = 20,
    arenas: int = 12,
    useless_sense: bool = typer.Option(False, "--useless-sense", help="Evolve --runs runs with a useless sense."),
    runs: int = 40,
) -> None:
    """Counts the verdicts on brains that never evolved, or on a sense that tells nothing."""
    if useless_sense:
        uselessly_sensing(runs)
    else:
        never_evolved(scene, trials, agents, seconds, arenas)


if __name__ == "__main__":
    typer.run(main)
