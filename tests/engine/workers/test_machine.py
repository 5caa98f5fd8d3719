"""All cores without a flag. A worker takes seconds to start, so only two tests start one."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import formicary
from components.storage.cores import threads
from engine.content import load
from engine.playing.episodes import Sharer
from engine.runs import opening
from engine.runs.generations import Generations
from engine.runs.run import Limits
from engine.workers import Crew, crew, machine, tasks

pytestmark = pytest.mark.usefixtures("meadow")

ROOT = Path(__file__).parents[3]
UNGUARDED = """
import time
import formicary
from engine.workers import machine

print("begun")
machine.PATIENCE, machine.LEAST_SHARE, ours = 0, 1e-9, []
attempt = machine.attempt
machine.attempt = lambda work, batch: (time.sleep(0.1), ours.append(batch.arenas), attempt(work, batch))[-1]

def wait(run):
    for _ in range(3000):
        if run.mapper.lanes.__self__.size < 2:
            time.sleep(0.05)

shared = formicary.evolve("meadow.toml", seed=1, generations=6, sets={"world.batch": 99}, watcher=wait)
alone = formicary.evolve("meadow.toml", seed=1, generations=6, workers=1)
print(shared.summary["state_hash"] == alone.summary["state_hash"], set(ours), 0 < len(ours) < 10)
"""


@pytest.fixture
def four_cores(monkeypatch):
    monkeypatch.setattr(crew, "allowed_cores", lambda: 4)
    monkeypatch.setattr(machine.plugins, "strays", lambda: False)  # Other tests declare components.
    monkeypatch.setattr(machine, "usable_memory", lambda: 64 << 30)


def episode(*sets):
    phase = Generations(load("meadow.toml", sets=sets).scene(), 1)
    phase.found({}, {})
    return phase.episode()


@pytest.mark.parametrize(
    ("batch", "lanes", "sizes"), [(99, 1, [10]), (99, 3, [3, 3, 4]), (8, 2, [2, 3, 2, 3]), (99, 16, [1] * 10)]
)
def test_each_process_gets_as_many_batches(batch, lanes, sizes):
    cut = episode(f"world.batch={batch}", "evolution.mite.generational.population=20").batches(lanes)
    assert [each.arenas for each in cut] == sizes
    assert [number for each in cut for number in each.numbers] == list(range(10))


@pytest.mark.parametrize(("scene", "kinds"), [("oneleg", ["leg"]), ("predator-prey", ["fox", "rabbit"])])
def test_the_hash_does_not_depend_on_the_number_of_cores(scene, kinds):
    small = ("population=16", "seconds=2", "admit=false")
    content = load(scene, sets=[f"evolution.{kind}.generational.{each}" for kind in kinds for each in small])
    hashes = set()
    for cores in (1, 3):
        with opening.start(content, seed=1) as run:
            run.mapper = Sharer(lambda episode, cores=cores: cores, map)
            hashes.add(run.play(Limits(generations=3))["state_hash"])
    assert len(hashes) == 1


def test_a_script_with_no_guard_runs_once_and_plays_half_of_each_generation():
    Path("script.py").write_text(UNGUARDED)
    env = os.environ | {"PYTHONPATH": str(ROOT), "FORMICARY_THREADS": "2"}
    done = subprocess.run([sys.executable, "script.py"], env=env, capture_output=True, text=True, timeout=300)
    assert (done.stdout, done.stderr) == ("begun\nTrue {2} True\n", "")


def test_long_tasks_are_shared_once_a_worker_is_ready(four_cores, monkeypatch):
    monkeypatch.setattr(machine, "PATIENCE", 0)
    with Crew(spare=2) as hands:

        def attempt(work, item):
            deadline = time.monotonic() + 300
            while hands.size < 2 and time.monotonic() < deadline:
                time.sleep(0.05)
            time.sleep(0.3)
            return tasks.attempt(lambda _: "here", item)

        monkeypatch.setattr(machine, "attempt", attempt)
        assert {index: call.result() for index, call in hands.finished(abs, [-1, -2])} == {0: "here", 1: 2}


def test_a_short_run_starts_no_process_and_keeps_its_threads(four_cores, monkeypatch):
    started, seen = [], set()
    monkeypatch.setattr("engine.workers.volunteers.Unscripted.start", lambda process: started.append(process))
    formicary.evolve("meadow.toml", watcher=lambda run: seen.add(threads()))
    assert seen == {4} and not started


def test_one_worker_is_one_core_and_a_window_keeps_one(four_cores):
    for options, count in ((dict(workers=1), 1), (dict(spare=1), 3)):
        with Crew(**options):
            assert threads() == count


@pytest.mark.parametrize(
    ("gigabytes", "sets", "others"),
    [(64, [], 3), (3, [], 1), (1, [], 0), (64, ["evolution.mite.generational.group.size=8"], 0)],
)
def test_memory_and_arenas_limit_the_processes(four_cores, monkeypatch, gigabytes, sets, others):
    monkeypatch.setattr(machine, "usable_memory", lambda: gigabytes << 30)
    enlisted = [0]
    monkeypatch.setattr(machine, "Volunteers", lambda size, warm_up: enlisted.append(size))
    assert machine.Machine(4).lanes(episode(*sets)) == 1 and enlisted[-1] == others


def test_a_system_that_a_script_declares_keeps_the_work_in_its_process():
    script = "from engine import plugins\nprint(plugins.strays())\nclass Wind(plugins.System): stage = 'upkeep'\n"
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, "-c", script + "print(plugins.strays())"], env=env, capture_output=True)
    assert done.stdout.split() == [b"False", b"True"]


def test_a_worker_unpacks_a_scene_once(monkeypatch):
    monkeypatch.setenv("FORMICARY_THREADS", "1")
    scene = load("meadow.toml").scene()
    first, second = (tasks.perform(tasks.pack(list, [scene, number]))[0] for number in (1, 2))
    assert first is second is not scene and first == scene
