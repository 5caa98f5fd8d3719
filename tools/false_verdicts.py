"""How often `evaluate` claims something of brains that never evolved: `python -m tools.false_verdicts`."""

import typer

from components.genomes.heredity import Heredity
from components.world import stream
from engine.content import load
from engine.evaluation.conditions import subject
from engine.evaluation.trials import evaluate


def main(scene: str = "wolf", trials: int = 100, agents: int = 20, seconds: float = 20, arenas: int = 12) -> None:
    """Each trial draws new random brains and new worlds. No verdict is clear unless that on the founders is."""
    content = load(scene, sets=[f"evaluate.seconds={seconds}"], agents=agents)
    kind = subject(content.scene())[0]
    heredity, claims = Heredity(content.scene().kinds[kind]), 0
    for trial in range(trials):
        rng = stream([trial], "never evolved")
        brains = {kind: [heredity.random(rng) for _ in range(agents)]}
        claims += any(each.clear for each in evaluate(content, brains, seed=trial, arenas=arenas, only=[]).verdicts)
    print(f"{claims} false verdicts in {trials} trials")


if __name__ == "__main__":
    typer.run(main)
