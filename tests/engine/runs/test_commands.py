"""The command line, as scripts and people meet it."""

import io
import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from rich.console import Console

from components.errors import BadInput
from engine.cli import dashboard, main
from engine.runs import checkpoints, opening
from engine.runs.run import Limits, Run

ROOT = Path(__file__).parents[3]
SUMMARY = {"seed", "frames", "generation", "phase", "population", "births", "immigrants", "agent_steps"}
SUMMARY |= {"state_hash", "stop_reason", "versions"}


@pytest.fixture
def formicary(runs, capfd, monkeypatch):
    """Gives a command's exit status, stdout and stderr. A traceback is an exception that fails the test."""
    monkeypatch.chdir(runs.root)
    monkeypatch.delenv("DISPLAY", raising=False)
    (runs / "pond.toml").write_text(runs.pond.read_text())

    def call(line, *more):
        with pytest.raises(SystemExit) as exit:
            main([*line.split(), *map(str, more)])
        return exit.value.code, *capfd.readouterr()

    return call


def test_a_run_ends_by_itself_and_says_what_evolved_and_what_to_try(formicary, runs):
    status, out, err = formicary("pond.toml --set evolution.newt.realtime.seconds=5")
    (folder,) = (runs / "runs").iterdir()
    summary = json.loads((folder / "summary.json").read_text())
    assert (status, summary["stop_reason"], summary["frames"]) == (0, "end", 90)
    assert f"seed {summary['seed']}" in err and folder.name.startswith("pond-")
    assert all(words in out for words in ("fitness_mean", "founders", f"evaluate runs/{folder.name}"))
    files = {"scene.toml", "summary.json", "metrics.csv", "lineage.csv", "brains.safetensors", "checkpoints"}
    assert files <= {path.name for path in folder.iterdir()}


def test_json_is_one_object_and_nothing_else(formicary, runs, saved):
    def read(line):
        status, out, _ = formicary(line, "--json")
        assert status == 0
        return json.loads(out)

    played = read("pond.toml --headless --seed 1 --out run --frames 30 --device cpu")
    assert played.keys() >= SUMMARY and played.items() >= json.loads((runs / "run/summary.json").read_text()).items()
    assert read("resume run --frames 300")["state_hash"] == saved.record("stopped")["summary"]["state_hash"]
    assert read("resume run --out fork --case calm --frames 250")["forked_at"] == 240
    assert read("pond.toml --brains run --generation 1 --agents 4 --generations 1")["population"] == 4
    assert read("evaluate run --only blind")["conditions"]["evolved"].keys() >= {"mean", "ci95", "arenas"}
    costs = read("profile pond.toml --frames 5 --trace trace.json")
    assert sum(each["mean_ms"] for each in costs["systems"].values()) == pytest.approx(costs["frame_ms"])
    assert json.loads((runs / "trace.json").read_text())["traceEvents"]
    assert read("new mine.toml --from pond.toml") == {"file": "mine.toml"}
    assert read("check mine.toml pond.toml")["scenes"]["mine.toml"]["ok"]
    assert read("list")["scenes"] and "properties" in read("schema")


def test_extinction_exits_with_zero(formicary):
    status, out, _ = formicary("pond.toml --set spawn.newts.keep=0 --set kinds.newt.metabolism.drain=50")
    assert status == 0 and "extinct: the last newt is gone (starved)" in out


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("absent.toml", "absent.toml"),
        ("pond.toml --frames -1", "--frames"),
        ("pond.toml --minutes nan", "--minutes"),
        ("pond.toml --checkpoint-seconds inf", "--checkpoint-seconds"),
        ("pond.toml --seed 1e3", "--seed"),
        ("pond.toml --agents 0", "--agents"),
        ("pond.toml --agents 99999999999999999999", "--agents"),
        ("pond.toml --sead 1", "--seed"),
        ("pond.toml --set title", "KEY=VALUE"),
        ("pond.toml --case stormy", "calm"),
        ("pond.toml --device tpu", "cuda"),
        ("pond.toml --device cuda", "--device cpu"),
        ("profile pond.toml --device cuda", "--device cpu"),
        ("pond.toml --out pond.toml", "--out"),
        ("pond.toml --out pond.toml/run", "--out"),
        ("pond.toml --out " + "x" * 300, "too long"),
        ("x" * 300, "too long"),
        ("resume " + "x" * 300, "too long"),
        ("pond.toml --brains pond.toml", "not a brain file"),
        ("pond.toml --brains absent", "absent"),
        ("pond.toml --brains .", "not a run folder"),
        ("pond.toml --champion", "no champion"),
        ("resume absent", "not a run folder"),
        ("resume pond.toml", "not a run folder"),
        ("resume", "RUN"),
        ("evaluate pond.toml", "--brains"),
        ("evaluate .", "not a run folder"),
        ("profile pond.toml --trace absent/trace.json", "absent"),
        ("profile pond.toml --frames 1 --trace .", "directory"),
        ("new pond.toml --from pond.toml", "another name"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input_exits_with_two_and_leaves_nothing(formicary, runs, monkeypatch, line, says):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    status, out, err = formicary(line, "--json")
    assert (status, out) == (2, "") and says in err
    assert [path.name for path in runs.root.iterdir()] == ["pond.toml"]


def test_a_failed_write_exits_with_one_and_loses_nothing(formicary, runs, saved):
    formicary("pond.toml --seed 1 --out run --frames 20")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8000, limits[1]))  # Room for the logs, and not for a checkpoint.
    try:
        status, out, err = formicary("resume run --frames 300 --json")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (status, out) == (1, "") and "File too large" in err and not list(runs.root.rglob("*.partial"))
    assert formicary("resume run --frames 300")[0] == 0
    assert runs.record() == saved.record("stopped")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize(("frame", "phase"), [(0, "generational"), (20, "generational"), (263, "realtime")])
def test_signals_save_and_exit_with_130_however_many_come(formicary, runs, saved, monkeypatch, number, frame, phase):
    advance, write = Run.advance, checkpoints.write_arrays
    sent = []

    def advancing(run, limits):
        if run.frames == frame:
            sent.append(os.kill(os.getpid(), number))
        advance(run, limits)

    def writing(*arguments):
        if sent or frame == 0:  # Again in the middle of saving, or already in the first checkpoint.
            os.kill(os.getpid(), number)
        write(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Run, "advance", advancing)
        patch.setattr(checkpoints, "write_arrays", writing)
        status, out, _ = formicary("pond.toml --seed 1 --out run --json")
    summary = json.loads(out)
    assert (status, summary["stop_reason"], summary["phase"]) == (130, "interrupted", phase)
    assert summary["frames"] == frame + (phase == "realtime")
    assert formicary("resume run --frames 300")[0] == 0
    assert runs.record() == saved.record("stopped")


def test_a_real_process_is_locked_and_stops_on_sigterm(runs):
    command = [sys.executable, "-m", "engine", runs.pond, "--headless", "--minutes=1", "--json", "--out", runs / "run"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while not (runs / "run/summary.json").exists() and process.poll() is None:
            time.sleep(0.02)
        try:
            with pytest.raises(BadInput, match="another process"):
                runs.resume()
        finally:
            process.terminate()
        out, err = process.communicate()
    assert (process.returncode, json.loads(out)["stop_reason"]) == (130, "interrupted") and "Traceback" not in err


def test_commands_that_play_nothing_import_nothing_slow(runs):
    lines = [["--help"], ["play", "--help"], ["check", str(runs.pond)], ["list"], ["schema"]]
    script = f"""
import sys
from engine.cli import main
for line in {lines!r}:
    try:
        main(line)
    except SystemExit as exit:
        assert exit.code == 0, line
sys.exit(", ".join({{"torch", "numba", "scipy", "panda3d", "matplotlib"}} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_title_is_shown_as_typed(formicary, runs, monkeypatch):
    title = "[red]a[/b] :smile: <b> \\u001b[2J"
    shown = "[red]a[/b] :smile: <b> \N{REPLACEMENT CHARACTER}[2J"
    status, out, err = formicary("pond.toml --out run --frames 20 --set", f'title="{title}"')
    assert status == 0 and shown in out and shown in err

    screen = Console(file=io.StringIO(), force_terminal=True, width=80, _environ={"TERM": "xterm"})
    monkeypatch.setattr(dashboard, "progress", screen)
    with opening.resume(runs / "run") as run, dashboard.Dashboard(Limits()) as panel:
        panel(run)
    assert shown in screen.file.getvalue() and "generation 1, frame 20" in screen.file.getvalue()
