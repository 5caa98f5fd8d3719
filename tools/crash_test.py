"""Kills runs at random moments, fills their disk and cuts their newest checkpoint short.

    python -m tools.crash_test [--kills N] [--seed N]

Each mishap may lose one interval between checkpoints, and every run must end as an unbroken one does. Checkpoints are
written at every chance, so that many kills fall inside one. It needs `fork`, so not Windows.
"""

import argparse
import multiprocessing
import random
import resource
import signal
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from components.world import SYNC_FRAMES
from engine.content import load
from engine.runs import checkpoints
from engine.runs.folder import RunFolder
from engine.runs.logs import read_rows
from engine.runs.opening import resume, start
from engine.runs.run import Limits, Run

# Both phases, with births and deaths. Its eyes cast rays: a process that holds an OpenGL context cannot be forked.
SCENE, AGENTS, FRAMES, EPISODE = "wolf", 20, 1000, 50
SETS = (
    "evolution.hunter.generational={ seconds = 5, until.generations = 4 }",
    "kinds.hunter.mating={ within = 20, maturity = 1, cooldown = 5, needs = 10, cost = 5 }",
    "kinds.hunter.metabolism.energy=20",
    "spawn.hunters.keep=100",
    "world.log_every=7",
)
FORK = multiprocessing.get_context("fork")  # A child starts with everything imported and compiled.


class Trial:
    """One run, played by one child process after another."""

    def __init__(self, path: Path) -> None:
        self.folder = RunFolder(path)
        self.reached: Any = FORK.RawValue("q", 0)  # The frame that the latest child got to.

    def play(self, full_at: int | None = None) -> None:
        def watch(run: Run) -> None:
            self.reached.value = run.frames
            if full_at is not None and run.frames >= full_at:  # From here on, no file can grow past a few rows.
                resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

        if checkpoints.listed(self.folder.checkpoints):
            run = resume(self.folder.path, checkpoint_seconds=0)
        else:
            run = start(load(SCENE, sets=SETS, agents=AGENTS), seed=1, out=self.folder.path, checkpoint_seconds=0)
        with run:
            run.play(Limits(frames=FRAMES), watch)

    def attempt(self, *, seconds: float | None = None, full_at: int | None = None) -> int | None:
        """Plays in a child, which is killed after some seconds. Returns its exit code: 28 if a write failed."""

        def child() -> None:
            try:
                self.play(full_at)
            except OSError:
                sys.exit(28)

        (process := FORK.Process(target=child)).start()
        process.join(seconds)
        process.kill()
        process.join()
        return process.exitcode

    def lost(self) -> int:
        """The frames that were played and must be played again. At most one interval's are allowed."""
        files = checkpoints.listed(self.folder.checkpoints)
        damaged = checkpoints.newest(self.folder.checkpoints)[1] if files else []
        saved = int(files[len(damaged)].stem) if files else 0
        lost = max(self.reached.value - saved, 0)
        require(lost <= (EPISODE if saved < 4 * EPISODE else SYNC_FRAMES), f"{lost} frames were lost after {saved}")
        return lost

    def record(self) -> tuple[Any, ...]:
        metrics = [row | {"wall_seconds": ""} for row in read_rows(self.folder.metrics)]
        return self.folder.read_summary()["state_hash"], metrics, self.folder.lineage.read_bytes()

    def conclude(self, unbroken: "Trial") -> None:
        require(self.attempt() == 0, "the run could not be finished")
        require(self.record() == unbroken.record(), "the run does not end as the unbroken one does")
        require(not any(self.folder.path.rglob("*.partial")), "a partial file was left behind")


def require(holds: bool, failure: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {failure}")


def crash_test(root: Path, kills: int, rng: random.Random) -> None:
    (unbroken := Trial(root / "unbroken")).play()
    begun = time.monotonic()
    Trial(root / "timed").attempt()
    seconds = time.monotonic() - begun

    losses: list[int] = []
    in_writes = runs = 0
    while len(losses) < kills:
        trial, runs = Trial(root / f"killed-{runs}"), runs + 1
        while len(losses) < kills and (code := trial.attempt(seconds=rng.uniform(0, 0.6 * seconds))):
            require(code == -signal.SIGKILL, f"a resumed run failed with exit code {code}")
            in_writes += any(trial.folder.path.rglob("*.partial"))
            losses.append(trial.lost())
        trial.conclude(unbroken)
    print(f"{kills} kills in {runs} runs, {in_writes} with a file half written: at most {max(losses)} frames lost")

    trial = Trial(root / "full")
    for frame in rng.randrange(3 * EPISODE), rng.randrange(4 * EPISODE, FRAMES - SYNC_FRAMES):
        require(trial.attempt(full_at=frame) == 28, "a full disk went unnoticed")
        print(f"a disk that was full from frame {frame}: {trial.lost()} frames lost")
    trial.conclude(unbroken)

    newest = checkpoints.listed(trial.folder.checkpoints)[0]
    newest.write_bytes(newest.read_bytes()[: rng.randrange(newest.stat().st_size)])
    print(f"a truncated newest checkpoint: {trial.lost()} frames lost")
    trial.conclude(unbroken)
    print(f"every run ended on {unbroken.record()[0]}, with the same metrics and lineage")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="picks the moments")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        crash_test(Path(root), max(arguments.kills, 1), random.Random(arguments.seed))


if __name__ == "__main__":
    main()
