import csv
import gc
import json
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import esper
import numpy as np
import pytest

import formicary
from components.food import Metabolism
from formicary import BadInput

pytestmark = pytest.mark.usefixtures("meadow")

STILL = {"kinds.mite.motor.speed": 0, "spawn.seeds": False}


def test_columns_and_entities_are_two_views_of_the_same_values(meadow):
    sim = formicary.load(meadow, sets=STILL)
    mites = sim["mite"]
    first, second = mites
    mites["metabolism.energy"] = [5, 7]
    second.metabolism.energy += 1
    sim.step(10)
    assert (sim.frame, sim.time) == (10, 1.0) and mites["metabolism.energy"] == pytest.approx([4, 7])
    mites.remove([0])
    assert not first.alive and esper.component_for_entity(second.entity, Metabolism).energy == pytest.approx(7)
    assert repr(sim) == "<Simulation 'Meadow', seed 0, frame 10: mite 1, seed 0>" and "metabolism" in dir(second)
    assert repr(second.size) == "<size of mite 1: radius=0.5, length=0.>"
    with pytest.raises(LookupError, match="no longer"):
        first.pose  # noqa: B018
    with pytest.raises(ValueError, match="read-only"):
        mites["id"] = 3


def test_a_retina_shows_what_is_put_before_it_also_after_rows_have_moved(meadow):
    sim = formicary.load(meadow, sets=STILL)
    mites = sim["mite"]
    mites["pose.position"], mites["pose.heading"] = [[-5, 5, 0], [0, 0, 0]], 0
    sim.add("seed", 0, 3).size.radius = 1
    with pytest.raises(BadInput, match="step"):
        mites.retinas()
    sim.step()
    green = mites.retinas("front")[..., 1].astype(int) - mites.retinas()[..., 2] > 100
    assert green.tolist() == [[[False] * 3], [[False, True, False]]]
    seen = mites.inputs
    mites.remove([True, False])
    sim.add("mite", 1, 1)
    assert seen[1].any() and np.array_equal(mites.inputs, [seen[1], 0 * seen[1]])


def test_a_picture_shows_the_world(meadow):
    bare, sown = (formicary.load(meadow, sets={"spawn.seeds.keep": n}).picture((160, 90), "top") for n in (1, 60))
    green = [int((picture[..., 1] > 2 * picture[..., 0].astype(int) + 50).sum()) for picture in (bare, sown)]
    assert sown.shape == (90, 160, 3) and sown.dtype == np.uint8 and green[1] > 10 * green[0] > 0


def test_two_simulations_in_turn_play_as_each_does_alone_and_free_their_worlds(meadow):
    gc.collect()
    before = set(esper.list_worlds())
    with formicary.load(meadow, seed=1) as alone:
        expected = alone.step(60)["seed"]["pose.position"].copy()
        assert alone["mite"].measures()["food"].sum() > 0
    one, other = formicary.load(meadow, seed=1), formicary.load(meadow, seed=2)
    mite = next(iter(one["mite"]))
    for _ in range(60):
        one.step(), other.step()
    assert mite.metabolism.energy == one["mite"]["metabolism.energy"][0]
    assert np.array_equal(one["seed"]["pose.position"], expected)
    assert not np.array_equal(other["seed"]["pose.position"], expected)
    del one, other, mite
    assert set(esper.list_worlds()) == before
    with pytest.raises(BadInput, match="closed"):
        alone.step()


def test_evolving_resuming_and_evaluating_equal_the_commands_from_any_thread(meadow, command):
    def experiment():
        half = formicary.evolve(meadow, seed=3, out="half", generations=1, cases="slow")
        return formicary.resume(half), formicary.evaluate(half, only="blind")

    with ThreadPoolExecutor(1) as thread:
        whole, evaluation = thread.submit(experiment).result()
    played = json.loads(command("meadow.toml --seed 3 --out whole --case slow --json")[1])
    assert whole.summary["state_hash"] == played["state_hash"] and "generation 3" in repr(whole)
    assert json.loads(json.dumps(evaluation.json())) == json.loads(command("evaluate whole --only blind --json")[1])
    metrics = whole.metrics()
    assert metrics["generation"].tolist() == [0, 1, 2] and metrics["fitness_mean"] == pytest.approx(2 * metrics["food"])
    assert len(whole.lineage()["id"]) == 24 and "founders" in repr(evaluation)
    assert formicary.load(whole)["mite"]["motor.speed"].tolist() == [0.5, 0.5]


def test_ctrl_c_saves_and_then_ends_the_cell(meadow):
    with pytest.raises(KeyboardInterrupt, match="saved"):
        formicary.evolve(meadow, out="run", watcher=lambda run: signal.raise_signal(signal.SIGINT))
    assert json.loads(Path("run/summary.json").read_text())["generation"] == 1


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda scene: formicary.load(scene)["mtie"], "did you mean `mite`"),
        (lambda scene: formicary.load(scene)["mite"]["motor.sped"], "did you mean `motor.speed`"),
        (lambda scene: formicary.load(scene).step()["seed"].retinas(), "no eye"),
        (lambda scene: formicary.load(scene, seed=-1), "seed=-1"),
        (lambda scene: formicary.load(scene, sets={"world.size": "big"}), "world.size"),
        (lambda scene: formicary.evolve(scene, generations=1.5), "whole number"),
        (lambda scene: formicary.evaluate(scene, arenas=1), "at least 2"),
    ],
)
def test_bad_input_names_the_remedy(meadow, call, words):
    with pytest.raises(BadInput, match=words):
        call(meadow)


def test_tracks_hold_what_the_same_simulation_does(meadow, command):
    status, out, _ = command("tracks meadow.toml --to t.csv --seconds 1 --every 5 --seed 2 --channels --neurons --json")
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    assert (status, json.loads(out)["rows"], [row["frame"] for row in rows]) == (0, 4, ["5", "5", "10", "10"])
    mites = formicary.load(meadow, seed=2).step(10)["mite"]
    expected = {"y": mites["pose.position"][:, 1], "heading": np.degrees(mites["pose.heading"])}
    expected |= {"out.motor.turn": mites.outputs[:, 1], "neuron.4": mites["brain.activity"][:, 4]}
    expected |= {f"in.{name}": values for name, values in zip(mites.senses, mites.inputs.T, strict=True)}
    for column, values in expected.items():
        assert [float(row[column]) for row in rows[2:]] == pytest.approx(values.tolist())
    assert command("tracks meadow.toml --to u.csv --seconds 1e7 --channels")[0] == 2
    assert command("tracks meadow.toml --to u.csv --kind mtie")[0] == 2


def test_threads_that_call_at_once_get_what_each_gets_alone():
    def places(seed):
        with formicary.load("wolf", seed=seed, agents=10) as sim:
            for _ in range(60):
                sim.step().add("hunter", 0, 0)
            return [each.pose.position.tolist() for each in sim["hunter"]]

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(places, range(4))) == list(map(places, range(4)))
