"""Real processes, and a real Dask cluster on loopback. Each worker takes seconds to start, so few are."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from distributed import LocalCluster

import formicary
from components.errors import Failure
from engine.content import load
from engine.evaluation.trials import evaluate
from engine.runs import opening
from engine.runs.run import Limits
from engine.sweeps import tables
from engine.viewer.shows import Playing
from engine.workers import Crew, tasks

pytestmark = pytest.mark.usefixtures("meadow")

ROOT = Path(__file__).parents[3]
# Its component is in the scene, so a worker cannot even unpickle a batch without it.
SABOTAGE = """
import os, signal
from components.component import Component
from systems.system import System

class Fuse(Component):
    "Kills the first worker that gets halfway through generation 1."

class Blowing(System):
    stage, needs = "upkeep", (Fuse,)

    def process(self, world):
        if (world.epoch, world.frame) == (1, 10) and os.getpid() != {parent}:
            try:
                os.unlink({armed!r})
            except FileNotFoundError:
                return
            os.kill(os.getpid(), signal.SIGKILL)
"""
FUSED = "meadow.toml --plugin sabotage.py --set kinds.mite.fuse={} --json"


@pytest.fixture
def armed(tmp_path):
    (armed := tmp_path / "armed").touch()
    Path("sabotage.py").write_text(SABOTAGE.format(parent=os.getpid(), armed=str(armed)))
    return armed


def test_a_pool_plays_to_the_bit_though_a_worker_is_killed(meadow, armed):
    alone = formicary.evolve(meadow, seed=1, plugins="sabotage.py", sets={"kinds.mite.fuse": {}})
    content, before = load(alone.folder / "scene.toml"), set(psutil.Process().children())
    with Crew(2) as crew, opening.start(content, seed=1) as run:
        crew.serve(run)
        assert run.play(Limits())["state_hash"] == alone.summary["state_hash"]
        assert not armed.exists() and not run.notices
        brains = run.phase.brains()
        assert evaluate(content, brains, mapper=crew.mapper, overlap=crew.overlap) == evaluate(content, brains)
        with pytest.raises(ZeroDivisionError):
            crew.map((1).__floordiv__, [1, 0])
    assert not [child for child in set(psutil.Process().children()) - before if "spawn_main" in str(child.cmdline())]


def test_a_window_hands_its_plugins_and_workers_to_the_process_that_evolves(meadow, armed):
    """If that process played the batches itself, the plugin would kill it."""
    alone = formicary.evolve(meadow, seed=1, plugins="sabotage.py", sets={"kinds.mite.fuse": {}})
    with Crew(2) as crew:
        show = Playing(opening.start(load(alone.folder / "scene.toml"), seed=1), Limits(generations=3), crew=crew)
        while not (reason := show.poll()):
            time.sleep(0.05)
        show.close(reason)
    assert show.summary["state_hash"] == alone.summary["state_hash"] and not armed.exists()


def test_a_task_that_kills_every_worker_fails_alone():
    with Crew(2) as crew:
        calls = dict(crew.finished(signal.raise_signal, [signal.SIGKILL, signal.SIGINT]))
    assert "3 workers in a row died" in str(calls[0].exception()) and calls[1].exception() is None


def test_it_says_when_workers_cannot_help(command):
    status, _, err = command("meadow.toml --workers 2 --generations 1 --set evolution.mite.generational.group.size=8")
    assert status == 0 and "has 1 arena(s)" in err
    assert "real time is one world" in command("meadow.toml --workers 2 --frames 1 --set evolution.mite=false")[2]


def test_ctrl_c_saves_the_runs_of_a_sweep_and_leaves_no_process():
    line = "-m engine sweep meadow.toml --out s --seeds 3 --generations 100000 --workers 2"
    options = dict(env=os.environ | {"PYTHONPATH": str(ROOT)}, stderr=subprocess.PIPE, start_new_session=True)
    with subprocess.Popen([sys.executable, *line.split()], text=True, **options) as sweep:
        try:
            deadline = time.monotonic() + 300
            while len(list(Path("s").glob("*/*/summary.json"))) < 2:
                assert sweep.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)
            children = psutil.Process(sweep.pid).children()
        finally:
            os.killpg(sweep.pid, signal.SIGINT)  # As a terminal does.
        err = sweep.communicate()[1]
    reasons = [json.loads(file.read_text())["stop_reason"] for file in Path("s").glob("*/*/summary.json")]
    assert (sweep.returncode, reasons) == (130, ["interrupted"] * 2) and "Traceback" not in err
    assert not [
        child
        for child in children
        if child.is_running() and child.status() != psutil.STATUS_ZOMBIE and "spawn_main" in str(child.cmdline())
    ]


def test_dask_plays_to_the_bit_with_no_shared_disk_though_a_worker_is_killed(command, armed, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "write_page", lambda sweep: None)
    alone = [json.loads(command(f"{FUSED} --seed {seed} --out alone{seed} --generations 3")[1]) for seed in (1, 2)]
    scored = command("evaluate alone1 --plugin sabotage.py --json")[1]
    command(f"sweep {FUSED} --out s --seeds 1 --generations 1 --evaluate none")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    os.chdir(elsewhere)  # The workers start here, where none of the relative paths leads anywhere.
    local = dict(host="127.0.0.1", dashboard_address=None, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"})
    with LocalCluster(n_workers=2, threads_per_worker=2, silence_logs=50, **local) as cluster:
        os.chdir(tmp_path)
        on_dask = f"--scheduler {cluster.scheduler_address}"
        played = json.loads(command(f"{FUSED} --seed 1 {on_dask}")[1])
        assert played["state_hash"] == alone[0]["state_hash"] and not armed.exists()
        assert command(f"evaluate alone1 --plugin sabotage.py --json {on_dask}")[1] == scored
        swept = json.loads(command(f"sweep {FUSED} --out s --seeds 2 --generations 3 --evaluate none {on_dask}")[1])
    assert [run["state_hash"] for run in swept["runs"]] == [run["state_hash"] for run in alone]
    assert Path("s/base/seed-2/lineage.csv").read_text() == Path("alone2/lineage.csv").read_text()
    assert not list(elsewhere.iterdir())


def test_a_tls_address_without_a_key_is_refused(command):
    with socket.create_server(("127.0.0.1", 0)) as server:
        status, _, err = command(f"meadow.toml --scheduler tls://127.0.0.1:{server.getsockname()[1]}")
    assert status == 2 and "DASK_CONFIG" in err


def test_a_bad_address_is_refused_before_a_run_begins(command):
    status, _, err = command("meadow.toml --out run --scheduler nonsense://127.0.0.1:1")
    assert status == 2 and "cannot connect" in err and not Path("run").exists()


def test_a_worker_of_another_release_refuses_its_task(monkeypatch):
    monkeypatch.setenv("FORMICARY_THREADS", "1")
    monkeypatch.setattr(tasks, "release", lambda: "1.0")
    task = tasks.pack(abs, -2)
    assert tasks.perform(task) == 2
    monkeypatch.setattr(tasks, "release", lambda: "1.1")
    with pytest.raises(Failure, match=r"a worker has Formicary 1\.1, and this command has 1\.0"):
        tasks.perform(task)
