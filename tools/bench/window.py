"""The window at 1280x720. A process can open only one, so call these `apart`."""

import math
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from engine.content import load
from engine.runs.logs import read_rows
from engine.runs.opening import start
from engine.runs.run import Limits, Run
from engine.viewer.session import Session
from engine.viewer.shows import Playing, Watching
from tools.bench.frames import Trial
from tools.bench.timing import SECONDS, gain

WARM_UP = 200  # frames
LONG = 6.0  # seconds
REAL_TIME = {"wolf": ["evolution.hunter.generational=false", "spawn.hunters.keep=150"], "ants": []}


def begun(folder: str, scene: str, sets: list[str]) -> Run:
    return start(load(scene, sets=sets), seed=1, out=Path(tempfile.mkdtemp(dir=folder)))


def turns(session: Session, until: Callable[[], bool]) -> float:
    """Pictures a second."""
    since, count = time.monotonic(), 0
    while not until() and not session.turn():
        session.pace.rest()
        count += 1
    return count / (time.monotonic() - since)


def after(seconds: float) -> Callable[[], bool]:
    end = time.monotonic() + seconds
    return lambda: time.monotonic() > end


class Counted(Watching):
    agent_steps = 0

    def advance(self) -> bool:
        self.agent_steps += sum(len(self.world.tables[kind]) for kind in self.world.scene.creatures)
        return super().advance()


def watched(trial: Trial) -> tuple[float, float, float]:
    """Agent-steps a second flat out; pictures a second in real time; and the same with the inspector open."""
    session = Session()
    session.begin(show := Counted(trial.subject(), 1, trial.device))
    for _ in range(8):  # Kernels and shaders load.
        session.turn()
    plain = turns(session, after(SECONDS))
    session.pace.speed = math.inf
    rate = gain(lambda: turns(session, after(SECONDS)), lambda: show.agent_steps, 0)
    session.pace.speed = 1.0
    session.view.aim("follow")
    for _ in range(3):
        session.turn()
    return rate, plain, turns(session, after(SECONDS))


def real_time(folder: str, scene: str) -> tuple[float, float]:
    """Agent-steps a second over the same frames of a run: headless, and in the window flat out."""
    with begun(folder, scene, REAL_TIME[scene]) as run:
        while run.frames < WARM_UP:
            run.advance()
        headless = gain(run.advance, lambda: run.status()["agent_steps"], LONG)
    session, run, frames = Session(math.inf), begun(folder, scene, REAL_TIME[scene]), run.frames
    session.begin(show := Playing(run, Limits(frames=frames)))
    while run.frames < WARM_UP:
        run.advance()
    shown = gain(lambda: turns(session, lambda: False), lambda: run.status()["agent_steps"], 0)
    show.close("closed")
    return headless, shown


def generations(folder: str, scene: str) -> tuple[float, float]:
    """The same for generations, which another process plays while the window shows the latest in real time."""

    def rate(run: Run) -> float:
        first, *_, last = read_rows(run.folder.metrics)
        steps, clock = (float(last[name]) - float(first[name]) for name in ("agent_steps", "wall_seconds"))
        return steps / clock

    limits = Limits(generations=round(2 * LONG))
    with begun(folder, scene, []) as alone:
        alone.play(limits)
    return rate(alone), rate(Session().play(Playing(begun(folder, scene, []), limits)).run)
