"""Files of the first release, which every later one must open. Hashes differ between machines, so none is asserted."""

import shutil

import numpy as np
import pytest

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
            assert any("goes on by today's rules" in notice for notice in run.notices)
            assert run.play(Limits(frames=300))["frames"] == 300
            invariants(run.phase.world)
        assert runs.record(phase)["metrics"][0].items() >= metrics[0].items()
        (runs / f"run/checkpoints/{frames:012}.safetensors").unlink()


def test_the_saved_brains_found_a_run(runs):
    file = runs.pond.with_name("brains.safetensors")
    assert all(load_brains(file, runs.content().scene())[kind] for kind in ("newt", "snail"))
    with runs.open(brains=file) as run:
        assert run.play(Limits(frames=50))["agent_steps"] > 0


@pytest.mark.parametrize("brain", ["convolutional", "neat", "perceptron", "recurrent", "spiking", "transfer", "wired"])
@pytest.mark.parametrize(("phase", "frames"), [("generational", 40), ("realtime", 260)])
def test_a_run_of_each_brain_and_phase_opens_resumes_and_lends_its_brains(runs, invariants, brain, phase, frames):
    path = shutil.copytree(runs.pond.with_name("format-1") / f"{brain}-{phase}", runs / "run")
    found, logged = find(path), runs.record()["metrics"]
    speeds = found.content.scene().kinds["newt"].expressed(found.brains()["newt"])["motor.speed"]
    assert find(path, generation=1).brains()["newt"]

    changed = found.content.changed(sets=["kinds.newt.motor.speed={gene=[1,20]}", "kinds.newt.eyes.front.yaw=180"])
    with runs.open("lent", content=changed, brains=path / "brains.safetensors") as run:
        lent = changed.scene().kinds["newt"].expressed(run.phase.brains()["newt"])["motor.speed"]
        assert lent == pytest.approx(np.resize(speeds, 6))
        assert [notice for notice in run.notices if notice.endswith(": eyes.front.yaw was 0.0 and is 180.0")]
        assert run.play(Limits(generations=1))["agent_steps"] > 0

    with opening.resume(path) as run:
        assert (run.phase.name, run.frames) == (phase, frames)
        assert not any("damaged" in notice or "lost" in notice for notice in run.notices)
        assert run.play(Limits(frames=frames + 60))["frames"] == frames + 60
        invariants(run.phase.world)
    assert runs.record()["metrics"][0].items() >= logged[0].items()
