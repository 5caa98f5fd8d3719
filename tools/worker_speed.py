"""What a second worker gains, and what the PettingZoo wrapper costs: `python -m tools.worker_speed [GENERATIONS]`.

The sweep is timed as a whole command, with its imports and its report. The wrapper is given the actions that random
brains took in the same episode, so that it and the engine play the same frames.
"""

import json
import subprocess
import sys
import tempfile
import time

from engine.api import parallel_env

FRAMES, REPEATS = 200, 3


def sweep(workers: int, generations: int) -> tuple[float, list[str]]:
    """Seconds of the clock, and the runs' hashes."""
    with tempfile.TemporaryDirectory() as folder:
        flags = f"--seeds 4 --generations {generations} --workers {workers} --evaluate none --json".split()
        begun = time.perf_counter()
        command = [sys.executable, "-m", "engine", "sweep", "wolf", "--out", folder, *flags]
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        return time.perf_counter() - begun, [run["state_hash"] for run in json.loads(printed)["runs"]]


def wrapper(scene: str) -> tuple[float, float, float]:
    """CPU seconds for the same frames: of the engine, of the engine with its brains left out, and of the wrapper."""
    env = parallel_env(scene, max_cycles=FRAMES)
    env.reset(seed=0)
    kind, outputs = env.agents[0].rpartition("_")[0], []
    with env.episode.open() as world:
        begun = time.process_time()
        for _ in range(FRAMES):
            world.advance()
            outputs.append(world.tables[kind].outputs.copy())
        thinking = time.process_time() - begun
    with env.episode.open() as world:
        world.tables[kind].external = True
        begun = time.process_time()
        for given in outputs:
            world.advance()
            world.tables[kind].outputs[:] = given
        bare = time.process_time() - begun
    begun = time.process_time()
    for given in outputs:
        env.step(dict(zip(env.agents, given, strict=True)))
    return thinking, bare, time.process_time() - begun


def main() -> None:
    for scene in ("wolf", "ants", "curiosity"):
        thinking, bare, wrapped = map(min, zip(*(wrapper(scene) for _ in range(REPEATS)), strict=True))
        print(
            f"{scene}: the wrapper takes {FRAMES / wrapped:,.0f} steps a second, which is {thinking / wrapped:.0%} of "
            f"the engine's speed (target 50%), and {bare / wrapped:.0%} of the engine's without brains",
            flush=True,
        )
    if generations := int(sys.argv[1]) if sys.argv[1:] else 24:
        (one, alone), (two, together) = sweep(1, generations), sweep(2, generations)
        print(f"sweep: {one:.1f} s on one worker and {two:.1f} s on two: {one / two:.2f}x (target 1.7x)")
        if alone != together:
            sys.exit("the two sweeps ended on different hashes")


if __name__ == "__main__":
    main()
