"""Whether a herd's knowledge of a site outlives all who had it: `python -m tools.traditions RUN...`.

A herd knows a site while one of its living remembers a place there. A lifetime later, all of those are dead.
"""

from pathlib import Path

import numpy as np
import typer

import formicary
from components.component import Array

NEAR = 15.0  # Metres from a site, within which a remembered place stands for it.
LIFE, GLANCES = 400, (190, 390, 590, 790)  # seconds


def known(sim: formicary.Simulation) -> Array:
    """For each site, whether the herd knows it."""
    hunters, size = sim["hunter"], np.array(sim.scene.world.size)
    places = hunters["memory.stamps"][hunters["memory.visited"] > 0][:, :2]
    ways = (sim["site"]["pose.position"][:, None, :2] - places + size / 2) % size - size / 2
    return np.asarray((np.linalg.norm(ways, axis=2) < NEAR).any(1))


def histories(run: Path, cases: list[str], herds: int) -> tuple[Array, Array]:
    """Whether each site of each herd is known at each glance, and whether it is a lifetime later."""
    before, after = [], []
    for seed in range(herds):
        with formicary.load(run, seed=seed, cases=cases, realtime=False) as sim:
            found = {}
            for time in sorted({*GLANCES, *(glance + LIFE for glance in GLANCES)}):
                sim.step(sim.world.frames(time) - sim.frame)
                found[time] = known(sim)
        before += [found[glance] for glance in GLANCES]
        after += [found[glance + LIFE] for glance in GLANCES]
    return np.concatenate(before), np.concatenate(after)


def main(runs: list[Path], herds: int = 20) -> None:
    print("| Known a lifetime later | Herd: of known sites | of others | `orphans`: of known sites | of others |")
    print("| --- " * 5 + "|")
    for run in runs:
        pairs = [histories(run, cases, herds) for cases in ([], ["orphans"])]
        shares = [f"{after[before == was].mean():.0%}" for before, after in pairs for was in (True, False)]
        print(f"| {run.name} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
