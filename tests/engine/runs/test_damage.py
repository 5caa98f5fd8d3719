"""Whatever happens to saved files, and whatever a small scene says: a clean refusal, or a sound run."""

import shutil
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

from components.errors import BadInput
from engine.cli import main
from engine.formats.files import write_arrays
from engine.runs import checkpoints
from engine.runs.realtime import Realtime
from engine.runs.run import Limits

SHARES = st.floats(0, 1, exclude_max=True) | st.integers(0, 999).map(lambda n: n / 1000)
NOISE = st.binary(min_size=1, max_size=6) | st.sampled_from(
    [b'"', b"\r", b"\n", b",", b"\0" * 99, b"nan", b"9" * 200_000]
)
DAMAGE = st.tuples(st.sampled_from(["cut", "overwrite", "insert", "delete"]), SHARES, NOISE)


def damage(file, how, share, noise):
    data = file.read_bytes()
    place = int(share * len(data))
    rest = {"overwrite": noise + data[place + len(noise) :], "insert": noise + data[place:]}.get(how, b"")
    file.unlink() if how == "delete" else file.write_bytes(data[:place] + rest)


def copy(runs, saved):
    shutil.rmtree(runs / "run", ignore_errors=True)
    return shutil.copytree(saved / "stopped", runs / "run")


@settings(max_examples=25)
@given(DAMAGE)
def test_no_damaged_checkpoint_is_taken_for_a_whole_one(runs, saved, harm):
    original = checkpoints.listed(saved / "stopped/checkpoints")[0]
    damage(file := shutil.copyfile(original, runs / "checkpoint"), *harm)
    with suppress(checkpoints.Damaged, BadInput, FileNotFoundError):
        read, whole = checkpoints.read(file), checkpoints.read(original)
        assert (read.snapshot.digest(), read.context) == (whole.snapshot.digest(), whole.context)


def test_a_damaged_checkpoint_costs_one_interval_and_all_of_them_a_refusal(runs, saved):
    damage(checkpoints.listed(copy(runs, saved) / "checkpoints")[0], "overwrite", 0.99, b"\xff\xff")
    assert "000000000240.safetensors is damaged" in runs.resume(frames=300)["notices"][0]
    assert runs.record() == saved.record("stopped")
    for file in checkpoints.listed(runs / "run/checkpoints"):
        damage(file, "cut", 0.5, b"")
    before = runs.bytes()
    with pytest.raises(BadInput, match="every checkpoint is damaged"):
        runs.resume()
    assert runs.bytes() == before


@settings(max_examples=20)
@given(st.sampled_from(["metrics.csv", "lineage.csv", "commands.csv", "summary.json", "brains.safetensors"]), DAMAGE)
def test_a_run_outlives_damage_to_its_other_files(runs, saved, name, harm):
    damage(copy(runs, saved) / name, *harm)
    with pytest.raises(SystemExit) as exit:
        main(["resume", str(runs / "run"), "--headless", "--frames", "300"])
    if (name, exit.value.code) != ("commands.csv", 2):
        assert exit.value.code == 0
        assert runs.record()["summary"] == saved.record("stopped")["summary"]
        assert runs.record()["metrics"][-2:] == saved.record("stopped")["metrics"][-2:]


def test_lost_rows_are_reported(runs, saved):
    damage(copy(runs, saved) / "lineage.csv", "cut", 0.1, b"")
    assert "lineage.csv has lost rows" in runs.resume(frames=0)["notices"]


@settings(max_examples=15)
@given(DAMAGE)
def test_a_damaged_brain_file_is_refused_before_a_folder_is_made(runs, saved, invariants, harm):
    shutil.rmtree(runs / "run", ignore_errors=True)
    damage(file := shutil.copyfile(saved / "whole/brains.safetensors", runs / "brains"), *harm)
    try:
        run = runs.open(brains=file)
    except BadInput as error:
        assert str(file) in str(error) and not (runs / "run").exists()
    else:
        with run:
            run.play(Limits(frames=45))
            invariants(run.phase.world)


CHANGES = {
    "world.size": ["[1, 1]", "[3, 40]", "[1e6, 1e6]"],
    "world.edges": ["wrap", "open"],
    "world.step": [0.05, 1, 5],
    "world.log_every": [0.01, 1],
    "world.batch": [1, 3],
    "kinds.newt.motor.speed": [0, 5, "{ normal = [1, 9] }", "{ gene = [0, 4] }"],
    "kinds.newt.size.radius": [0.05, 3],
    "kinds.newt.metabolism": ["{ energy = 0 }", "{ drain = 1e6, starves_in_episodes = true }", "{ energy = 1e6 }"],
    "kinds.newt.mating": ["false", "{ within = 99, cooldown = 0, maturity = 0, children = [2, 100] }"],
    "kinds.newt.brain": ["{ type = 'perceptron', hidden = [] }", "{ recurrent = false }", "{ connected = 0 }"],
    "kinds.crumb.edible.energy": [-1e6, 0, 1e6],
    "kinds.crumb.lifespan.seconds": [0],
    "spawn.newts": ["{ count = 0, keep = 0 }", "{ keep = 0 }", "{ at = [0, 0], within = 0 }", "{ delay = 1 }"],
    "spawn.flies": ["false", "{ clump = { size = [1, 3], within = 50 } }", "{ drift = 30, drift_every = 0.1 }"],
    "spawn.snails": ["false"],
    "evolution.newt.generational": ["false", "{ population = 2 }", "{ fitness = { food = 0, gap = 0 } }"],
    "evolution.newt.generational.group": ["{ size = 3 }", "{ size = 2, of = 'clones', score = 'shared' }"],
    "evolution.newt.generational.select": ["rank", "random", "truncation", "{ type = 'threshold', fitness = 9 }"],
    "evolution.newt.realtime.cap": [1, 9],
}


@settings(max_examples=15)
@given(
    st.lists(
        st.sampled_from([f"{key}={each}" for key, all_ in CHANGES.items() for each in all_]), min_size=2, max_size=6
    ),
    st.integers(0, 2**63 - 1),
)
def test_a_small_scene_is_refused_or_plays_soundly(runs, invariants, sets, seed):
    shutil.rmtree(runs / "run", ignore_errors=True)
    try:
        run = runs.open(sets=["world.step=0.25", *sets], seed=seed)
    except BadInput:
        return
    sizes = []

    def watch(run):
        if isinstance(run.phase, Realtime):
            invariants(world := run.phase.world)
            sizes.append((len(world.tables["newt"]), world.counts["births.newt"], world.counts["immigrants.newt"]))

    with run:
        summary = run.play(Limits(frames=run.phase.length * 2 * (run.phase.name == "generational") + 25), watch)
    cap = run.phase.scene.evolution["newt"].realtime.cap
    for (_, births, immigrants), (size, *later) in pairwise(sizes):
        assert later[0] == births or size - (later[1] - immigrants) <= cap
    ids = runs.column("id", log="lineage")
    assert len(set(ids)) == len(ids)
    assert runs.resume(frames=summary["frames"])["state_hash"] == summary["state_hash"]


def test_arrays_are_written_as_the_library_reads_them(tmp_path):
    grid = np.arange(6.0).reshape(2, 3)
    arrays = {"turned": grid.T, "none": np.zeros((0, 2), np.int64), "one": np.array(7, np.uint8), "flags": grid > 2}
    write_arrays(tmp_path / "file", arrays | {"é": [grid.astype(np.float16), np.float16([9])]}, {"note": "é"})
    read, expected = safetensors.numpy.load_file(tmp_path / "file"), arrays | {"é": np.float16([0, 1, 2, 3, 4, 5, 9])}
    assert read.keys() == expected.keys()
    for name, values in expected.items():
        np.testing.assert_array_equal(read[name], values, strict=True)
