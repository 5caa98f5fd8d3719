"""What each system costs."""

import json
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from components.values import Brains
from components.world import World
from engine.content import Content
from engine.formats.files import write_text
from engine.runs.generations import Generations
from engine.runs.opening import first_phase

WARM_UP = 20  # Frames, in which kernels load and buffers grow.


class Stopwatch:
    """Times every system of a world from now on. It only reads, so the world plays as it would have."""

    def __init__(self, world: World, frames: int) -> None:
        self.stages = {system.name(): stage for system, stage in world.systems.items()}
        self.laps: dict[str, deque[tuple[int, int]]] = {name: deque(maxlen=frames) for name in self.stages}  # ns
        for system in world.systems:
            system.process = _timed(type(system).process.__get__(system), self.laps[system.name()])

    def milliseconds(self) -> dict[str, Any]:
        """By system, its time in each of the latest frames."""
        return {name: np.diff(np.array(laps).reshape(-1, 2))[:, 0] / 1e6 for name, laps in self.laps.items()}

    def write_trace(self, path: Path) -> None:
        """In the Trace Event format, which Perfetto opens."""
        events = [
            dict(name=name, cat=self.stages[name], ph="X", ts=start / 1e3, dur=(stop - start) / 1e3, pid=0, tid=0)
            for name, laps in self.laps.items()
            for start, stop in laps
        ]
        write_text(path, json.dumps({"traceEvents": events}))


def _timed(process: Callable[[World], None], laps: deque[tuple[int, int]]) -> Callable[[World], None]:
    def timed(world: World) -> None:
        start = time.perf_counter_ns()
        process(world)
        laps.append((start, time.perf_counter_ns()))

    return timed


def first_world(content: Content, seed: int, brains: Brains, device: str = "cpu") -> World:
    """The world that a run would play first: the first batch of generation 0, or the real-time world."""
    phase = first_phase(content, seed, brains, device)
    return phase.episode().batches()[0].open() if isinstance(phase, Generations) else phase.world


def profile(world: World, frames: int, trace: Path | None = None) -> dict[str, Any]:
    """Plays a world, and returns the cost of each stage of the frame, with its systems as `parts`."""
    world.advance(WARM_UP)
    watch, steps, alive, process = Stopwatch(world, frames), world.counts["agent_steps"], 0, psutil.Process()
    memory = 0
    for frame in range(frames):
        alive += sum(len(world.tables[kind]) for kind in world.scene.creatures)
        world.advance()
        world.departures.clear()
        if frame % 50 == 0 or frame == frames - 1:
            memory = max(memory, process.memory_info().rss)
    if trace:
        watch.write_trace(trace)
    times = watch.milliseconds()
    systems: dict[str, Any] = {}
    for stage in dict.fromkeys(watch.stages.values()):
        parts = {name: times[name] for name, own in watch.stages.items() if own == stage}
        systems[stage] = _cost(np.sum([*parts.values()], 0)) | {
            "parts": {name: _cost(each) for name, each in parts.items()}
        }
    frame_ms = sum(cost["mean_ms"] for cost in systems.values())
    rate = (world.counts["agent_steps"] - steps) / frames / frame_ms * 1000
    costs = dict(agent_steps_per_s=rate, frame_ms=frame_ms, peak_memory_mb=memory / 1e6, systems=systems)
    return dict(agents=alive / frames, frames=frames) | costs


def _cost(milliseconds: Any) -> dict[str, Any]:
    return {"mean_ms": float(milliseconds.mean()), "p99_ms": float(np.percentile(milliseconds, 99))}
