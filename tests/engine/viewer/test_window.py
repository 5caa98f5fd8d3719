"""The real window, in a real process, driven through X as a user would."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import Image

from engine.content import load
from engine.formats.brain_files import load_brains
from engine.runs.logs import read_rows
from engine.runs.opening import resume, start
from engine.runs.run import Limits
from tools.virtual_screen import virtual_screen

pytestmark = pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")

TITLE = "<b>Café</b> [red]$x^2$ &amp; \\1"
STILL = f"""
title = '{TITLE}'
world.size = [20, 20]
kinds.mite = {{ look.color = "red", motor.speed = 0, eyes.front = {{ renderer = "rays" }}, brain.type = "neat" }}
kinds.crumb = {{ look.color = "blue", edible.by = ["mite"] }}
spawn.mites = {{ kind = "mite", at = [0, 0] }}
evolution.mite.realtime = {{}}
"""
EVOLVING = """
world.size = [12, 12]
spawn = { mites = { kind = "mite", count = 6 }, crumbs = { kind = "crumb", keep = 20 } }
measures.food.ate = "crumb"
evolution.mite.generational = { population = 6, seconds = 2, fitness.food = 1, until.generations = 3 }
evolution.mite.realtime.cap = 20
kinds.crumb = { look.color = "blue", edible.by = ["mite"] }
[kinds.mite]
look.color = "red"
body = {}
motor.speed = 3
eyes.front = { columns = 6, rows = 4 }
brain.type = "neat"
metabolism.energy = 5
division.at = 7
"""


@pytest.fixture(scope="module")
def display():
    with virtual_screen() as name:
        yield name


class User:
    def __init__(self, display, folder, arguments):
        self.environment = os.environ | {"DISPLAY": display, "PYTHONPATH": str(Path(__file__).parents[3])}
        self.log = folder / "log"
        with self.log.open("w") as log:
            command = [sys.executable, "-m", "engine", *map(str, arguments)]
            self.process = subprocess.Popen(command, cwd=folder, env=self.environment, stdout=log, stderr=log)

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.strip()

    def until(self, found):
        deadline = time.monotonic() + 180
        while not (value := found()):
            assert self.process.poll() is None and time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.05)
        return value

    def arrive(self):
        self.window = self.until(lambda: self.xdotool("search", "--name", " - Formicary$"))
        self.xdotool("mousemove", "--window", self.window, 640, 360, "windowfocus", self.window)

    def save(self, key):
        """Presses a key that saves a file, and returns the file."""
        before = self.log.read_text().count("saved /")
        self.xdotool("key", key)
        self.until(lambda: self.log.read_text().count("saved /") > before)
        return Path("/" + self.log.read_text().rpartition("saved /")[2].split(";")[0].strip())

    def look(self):
        """The frame and the pixels, once what was pressed before has been drawn."""
        self.save("s")
        path = self.save("s")
        return int(path.stem.split("-")[1]), np.array(Image.open(path)).astype(int)

    def click(self, x, y, button):
        self.xdotool("mousemove", "--window", self.window, x, y, "click", button)

    def status(self):
        return self.process.wait(180)


@pytest.fixture
def launch(display, tmp_path):
    users = []

    def launched(text, *arguments, display=display):
        (tmp_path / "scene.toml").write_text(text, encoding="utf-8")
        users.append(User(display, tmp_path, ["scene.toml", "--seed", 1, "--out", tmp_path / "run", *arguments]))
        return users[-1]

    yield launched
    for user in users:
        user.process.kill()
        user.process.wait()


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def dark(pixels):
    return (pixels.max(-1) < 70).mean()


def test_a_user_selects_pauses_steps_feeds_edits_and_closes(launch, tmp_path):
    user, run = launch(STILL), tmp_path / "run"
    user.arrive()
    assert user.xdotool("getwindowname", user.window) == f"{TITLE} - Formicary"

    user.xdotool("key", "Escape", "2", "space")
    paused, plain = user.look()
    assert plain.shape == (720, 1280, 3)
    assert user.look()[0] == paused
    red, green, _ = np.median(plain[352:368, 632:648], (0, 1))
    assert red > 150 > green

    user.click(640, 360, 1)
    inspected = user.look()[1]
    assert dark(plain[260:400, 960:1260]) == 0 and dark(inspected[260:400, 960:1260]) > 0.7
    assert len(load_brains(user.save("b"), load(tmp_path / "scene.toml").scene())["mite"]) == 1

    user.click(807, 360, 3)  # From above, 720 pixels are 1.08 times the world's 20 m, so this is 5 m to the east.
    user.look()
    user.xdotool("key", "period")
    stepped, fed = user.look()
    assert stepped == paused + 1
    (command,) = read_rows(run / "commands.csv")
    assert (int(command["frame"]), command["kind"]) == (paused, "crumb")
    assert (float(command["x"]), float(command["y"])) == pytest.approx((5, 0), abs=0.05)
    assert plain[360, 810, 2] < plain[360, 810, 1] and fed[360, 810, 2] > fed[360, 810, 1] + 100

    (tmp_path / "scene.toml").write_text(STILL.replace("look.color", "look.colour"), encoding="utf-8")
    user.until(lambda: "not reloaded" in user.log.read_text())
    frame, complaining = user.look()
    assert frame == stepped and (abs(complaining - (230, 159, 0)).sum(-1)[500:] < 60).sum() > 200

    (tmp_path / "scene.toml").write_text(STILL.replace('"red"', '"blue"'), encoding="utf-8")
    user.until(lambda: "a new run" in user.log.read_text())
    red, _, blue = np.median(user.look()[1][352:368, 632:648], (0, 1))
    assert blue > 150 > red
    assert (summary(run)["frames"], summary(run)["stop_reason"]) == (stepped, "closed")

    user.xdotool("windowsize", user.window, 900, 500)
    user.until(lambda: user.look()[1].shape == (500, 900, 3))
    user.xdotool("key", "q")
    assert user.status() == 0
    assert summary(tmp_path / "run-2")["stop_reason"] == "closed"
    assert TITLE in user.log.read_text()


def test_a_watched_run_ends_as_a_headless_one_does(launch, tmp_path):
    user = launch(EVOLVING, "--frames", 310, "--speed", 16)
    with start(load(tmp_path / "scene.toml"), seed=1, out=tmp_path / "headless") as run:
        headless = run.play(Limits(frames=310))
    assert user.status() == 0, user.log.read_text()
    assert headless["phase"] == "realtime" and headless["births"]
    assert summary(tmp_path / "run")["state_hash"] == headless["state_hash"]
    assert (tmp_path / "run/lineage.csv").read_text() == (tmp_path / "headless/lineage.csv").read_text()


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_evolution_saves_and_ends_with_its_window(launch, tmp_path, ending, status):
    user = launch(EVOLVING, "--generations", 10**6)
    user.arrive()
    user.until(lambda: list(read_rows(tmp_path / "run/metrics.csv")))
    children = psutil.Process(user.process.pid).children()
    user.process.send_signal(ending)
    assert user.status() == status
    deadline = time.monotonic() + 60
    while summary(tmp_path / "run")["stop_reason"] != "interrupted" or any(map(running, children)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert children and "Traceback" not in user.log.read_text()
    with resume(tmp_path / "run") as run:
        assert run.phase.generation > 0


def running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_without_a_window_it_says_how_to_do_without_and_starts_no_run(launch, tmp_path):
    user = launch(STILL, display="not a display")
    assert user.status() == 2
    assert "--headless" in user.log.read_text() and not (tmp_path / "run").exists()
