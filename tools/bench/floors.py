"""What the ants' largest systems would cost, if nothing were left of them but the part that cannot be avoided."""

import cProfile
import pstats
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from components.storage.cores import threads
from tools.bench.frames import Trial
from tools.bench.timing import per_second

FRAMES = 50


def of(trial: Trial) -> dict[str, tuple[float, str]]:
    """By system: microseconds for each ant, and what they are spent on."""
    with trial.world() as world:
        world.advance(40)
        ants, steps, calls = world.tables["ant"], world.counts["agent_steps"], cProfile.Profile()
        calls.runcall(world.advance, FRAMES)
        steps = world.counts["agent_steps"] - steps
        row = ants.genomes[ants.columns["heritage.genome"][0]]["weights.0"][0].nbytes
        read = (ants.inputs.nbytes + np.count_nonzero(ants.inputs) * row) / len(ants)
    profiles = pstats.Stats(calls).get_stats_profile().func_profiles

    def inside(method: str) -> float:
        return 1e6 * sum(each.tottime for name, each in profiles.items() if f"'{method}'" in name) / steps

    bandwidth = _bandwidth()
    return {
        "vision": (inside("render_frame"), "The rasteriser's draws and read-backs"),
        "thinking": (
            1e6 * read / bandwidth,
            f"Reading {read / 1e3:.0f} kB of inputs and weights at {bandwidth / 1e9:.0f} GB/s",
        ),
    }


def _bandwidth() -> float:
    """Bytes a second that all threads read from main memory, in order."""
    blocks = np.ones((threads(), (1 << 27) // threads()), np.int32)
    with ThreadPoolExecutor(threads()) as pool:
        return blocks.nbytes * per_second(lambda: list(pool.map(np.max, blocks)), 0.5)
