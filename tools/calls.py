"""What a call tells about the food beside the caller, in `curiosity`: `python -m tools.calls RUN...`."""

from pathlib import Path

import numpy as np
import typer
from scipy.spatial import KDTree

import formicary
from components.component import Array

NEAR, SECONDS = 3.0, 100  # Metres within which a hunter is at a clump; the length of an episode.
WHERE = ("harmful", "empty", "good", "no")  # food


def tally(run: Path, arenas: int) -> Array:
    """Hunter-frames by where they were spent (rows), in silence or calling (columns)."""
    counts = np.zeros((len(WHERE), 2))
    for seed in range(arenas):
        with formicary.load(run, seed=seed, realtime=False) as sim:
            for _ in range(sim.world.frames(SECONDS)):
                sim.step()
                hunters, food = sim["hunter"], sim["food"]
                metres, nearest = KDTree(food["pose.position"]).query(hunters["pose.position"])
                where = np.where(metres < NEAR, np.sign(food["edible.energy"][nearest]) + 1, WHERE.index("no"))
                np.add.at(counts, (where.astype(int), hunters["voice.calling"].astype(int)), 1)
    return counts


def bits(counts: Array) -> float:
    """The mutual information between the rows and the columns of a table of counts."""
    joint = counts / counts.sum()
    apart, met = np.outer(joint.sum(1), joint.sum(0)), joint > 0
    return float(joint[met] @ np.log2(joint[met] / apart[met]))


def main(runs: list[Path], arenas: int = 10) -> None:
    print(f"| Time spent calling | {' | '.join(f'At {each} food' for each in WHERE)} | Bits about worth |")
    print("| --- " * 6 + "|")
    for run in runs:
        counts = tally(run, arenas)
        shares = [f"{share:.0%}" for share in counts[:, 1] / counts.sum(1)]
        print(f"| {run.name} | {' | '.join(shares)} | {bits(counts[:-1]):.2f} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
