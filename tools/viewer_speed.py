"""What the window costs, under Xvfb at 1280x720: `python -m tools.viewer_speed [SECONDS]`.

For each scene: pictures a second at real time, as the window opens and with the inspector open; then the rate of
the simulation with the window flat out, as a share of the rate over the same frames without one.
"""

import math
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from engine.content import load
from engine.runs.logs import read_rows
from engine.runs.opening import start
from engine.runs.run import Limits, Run
from engine.viewer.session import Session
from engine.viewer.shows import Playing
from tools.virtual_screen import virtual_screen

WARM_UP = 200  # frames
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


def pictures(folder: str, scene: str, seconds: float) -> str:
    session = Session()
    session.begin(show := Playing(begun(folder, scene, []), Limits()))
    turns(session, after(5))
    plain = turns(session, after(seconds))
    session.view.aim("follow")
    inspecting = turns(session, after(seconds))
    show.close("closed")
    return f"{scene}: {plain:.1f} pictures a second, and {inspecting:.1f} following a creature with the inspector open"


def real_time(folder: str, scene: str, seconds: float) -> str:
    with begun(folder, scene, REAL_TIME[scene]) as run:
        while run.frames < WARM_UP:
            run.advance()
        over, steps = after(seconds), run.status()["agent_steps"]
        while not over():
            run.advance()
        frames, headless = run.frames, (run.status()["agent_steps"] - steps) / seconds
    session, run = Session(math.inf), begun(folder, scene, REAL_TIME[scene])
    session.begin(show := Playing(run, Limits(frames=frames)))
    while run.frames < WARM_UP:
        run.advance()
    since, rate = time.monotonic(), turns(session, lambda: False)
    watched = (run.status()["agent_steps"] - steps) / (time.monotonic() - since)
    show.close("closed")
    return f"{scene}, real time flat out: {_kept(watched, headless)}, at {rate:.1f} pictures a second"


def generations(folder: str, scene: str, seconds: float) -> str:
    def rate(run: Run) -> float:
        first, *_, last = read_rows(run.folder.metrics)
        steps, clock = (float(last[name]) - float(first[name]) for name in ("agent_steps", "wall_seconds"))
        return steps / clock

    limits = Limits(generations=max(round(2 * seconds), 3))
    with begun(folder, scene, []) as alone:
        alone.play(limits)
    lines = []
    for speed, name in ((1, "at real time"), (math.inf, "flat out")):
        watched = Session(speed).play(Playing(begun(folder, scene, []), limits)).run
        lines.append(f"{scene}, generations with the window {name}: {_kept(rate(watched), rate(alone))}")
    return "\n".join(lines)


def _kept(watched: float, headless: float) -> str:
    return f"{watched:,.0f} agent-steps a second, {watched / headless:.0%} of {headless:,.0f} headless"


def main() -> None:
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 10.0
    trials = [(pictures, "wolf"), (pictures, "ants"), (real_time, "wolf"), (real_time, "ants"), (generations, "wolf")]
    with virtual_screen() as os.environ["DISPLAY"], tempfile.TemporaryDirectory() as folder:
        for trial, scene in trials:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                print(fresh.submit(trial, folder, scene, seconds).result(), flush=True)


if __name__ == "__main__":
    main()
