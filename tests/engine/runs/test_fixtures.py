"""Files of the first release, which every later one must open. Hashes differ between machines, so none is asserted."""

import shutil

from engine.formats.brain_files import load_brains
from engine.runs import opening
from engine.runs.run import Limits
from engine.subjects import find


def test_the_saved_run_goes_on_from_either_phase(runs, invariants):
    shutil.copytree(runs.pond.with_name("run"), runs / "run")
    assert len(find(runs / "run", generation=1).brains()["newt"]) == 8
    metrics = runs.record()["metrics"]
    for phase, frames in ("realtime", 240), ("generational", 20):
        with opening.resume(runs / "run", out=runs / phase) as run:
            assert (run.phase.name, run.frames) == (phase, frames)
            assert not any("damaged" in notice or "lost" in notice for notice in run.notices)
            assert run.play(Limits(frames=300))["frames"] == 300
            invariants(run.phase.world)
        assert runs.record(phase)["metrics"][0].items() >= metrics[0].items()
        (runs / f"run/checkpoints/{frames:012}.safetensors").unlink()


def test_the_saved_brains_found_a_run(runs):
    file = runs.pond.with_name("brains.safetensors")
    assert all(load_brains(file, runs.content().scene())[kind] for kind in ("newt", "snail"))
    with runs.open(brains=file) as run:
        assert run.play(Limits(frames=50))["agent_steps"] > 0
