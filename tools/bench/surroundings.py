"""What lies around the frames: start-up, the turn of a generation, births, checkpoints and whole commands."""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from components.space.births import bear
from engine.playing.episodes import Episode, outcome_of
from engine.playing.outcomes import Outcome
from engine.runs.opening import start
from engine.subjects import find
from tools.bench.frames import Trial
from tools.bench.timing import SECONDS, per_second


def command(*arguments: object) -> float:
    """Milliseconds that a command takes, start-up included."""
    begun = time.perf_counter()
    subprocess.run([sys.executable, "-m", "engine", *map(str, arguments)], check=True, capture_output=True)
    return 1000 * (time.perf_counter() - begun)


def commands() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        run = ("--headless", "--seed", 1, "--out")
        sweep = ("sweep", "wolf", "--seeds", 4, "--generations", 24, "--evaluate", "none", "--workers")
        return {
            "`--help`": min(command("--help") for _ in range(3)),
            "`check wolf`": min(command("check", "wolf") for _ in range(3)),
            "`wolf --frames 1`": command("wolf", "--frames", 1, *run, Path(folder, "wolf")),
            "`ants --frames 1`": command("ants", "--frames", 1, *run, Path(folder, "ants")),
            "`evaluate wolf --champion`": command("evaluate", "wolf", "--champion"),
            "`report` of that ant run, without verdicts": command("report", Path(folder, "ants"), "--evaluate", "none"),
            "A `sweep` of four wolf runs of 24 generations, with its report": command(
                *sweep, 1, "--out", f"{folder}/1"
            ),
            "The same on two workers": command(*sweep, 2, "--out", f"{folder}/2"),
        }


def generation() -> dict[str, float]:
    spent = Counter[str]()

    def timed(batch: Episode) -> Outcome:
        with batch.open() as world:
            begun = time.perf_counter_ns()
            world.advance(batch.frames)
            spent.update(frames=time.perf_counter_ns() - begun, generations=1)
            return outcome_of(world, batch)

    with tempfile.TemporaryDirectory() as folder, start(find("wolf").content, seed=1, out=Path(folder)) as run:
        run.advance()
        run.mapper = lambda _, batches: map(timed, batches)
        whole = 1000 / per_second(run.advance, 4 * SECONDS, warm_up=0)
    return {
        "A wolf generation": whole,
        "Of that, all but its frames": whole - spent["frames"] / spent["generations"] / 1e6,
    }


def checkpoint() -> dict[str, float]:
    with (
        tempfile.TemporaryDirectory() as folder,
        start(find("ants").content, seed=1, out=Path(folder), checkpoint_seconds=0) as run,
    ):
        return {"A checkpoint of 100 ants, with its brain file": 1000 / per_second(run._mark, 0.5)}


def birth() -> dict[str, float]:
    """What ten births and ten deaths add to a frame of the ants, for each pair."""
    with Trial("ants", sets=["kinds.ant.division.at=1000", "kinds.ant.metabolism.capacity=1000"]).world() as world:
        ants, oldest = world.tables["ant"], np.arange(10)

        def renew() -> None:
            bear(world, ants, oldest)["metabolism.energy"][:] = 8.0
            world.queue.remove(ants, oldest, "replaced")
            world.advance()
            world.departures.clear()

        plain, busy = per_second(world.advance, 0.2), per_second(renew, 0.5)
    return {"An ant's birth and death, with a mutated brain of 135,000 weights": 1000 * (1 / busy - 1 / plain) / 10}
