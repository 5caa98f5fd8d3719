"""Formicary as a guest in a user's process, folder and console. Each test needs a fresh interpreter."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("meadow")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, and OpenGL without a display")

ROOT = Path(__file__).parents[2]
UNTOUCHED = """
import gc, os, signal, warnings
import esper, numba, numpy, panda3d.bullet, panda3d.core as p3d, scipy.stats, threadpoolctl, torch

def state():
    panda = "transform-cache", "textures-power-2", "sync-video", "bullet-filter-algorithm"
    return dict(
        gc=(gc.get_threshold(), gc.get_freeze_count(), gc.isenabled()),
        threads=(torch.get_num_threads(), [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]),
        environment=dict(os.environ),
        signals=[signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        filters=[rule for rule in warnings.filters if "numba" not in repr(rule).lower()],
        panda=[p3d.ConfigVariable(name).get_string_value() for name in panda],
        pages=p3d.ConfigPageManager.get_global_ptr().get_num_explicit_pages(),
        errors=numpy.geterr(),
    )

p3d.ConfigVariableBool("sync-video", True)
torch.set_num_threads(3)
gc.set_threshold(600, 9, 8)
before = state()
import formicary
assert state() == before, (before, state())
run = formicary.evolve("meadow.toml", seed=1, generations=2)
formicary.evaluate(run, only=["blind"])
formicary.load("ants-jointed", agents=4).step(3).picture((64, 64))
assert state() == before, (before, state())
assert p3d.TransformState.get_num_states() < 5
print(run.summary["state_hash"])
"""
ANTS = """
import faulthandler, multiprocessing, threading
import formicary

def look():
    ants = formicary.load("ants", agents=6).step(3)
    return ants["ant"].inputs.tobytes() + ants.picture((64, 64)).tobytes()

first = look()
faulthandler.dump_traceback_later(100, exit=True)
"""


def python(*arguments, **environment):
    inherited = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    environment = inherited | {"PYTHONPATH": str(ROOT)} | environment
    options = dict(capture_output=True, encoding="cp1252", errors="replace", timeout=400)
    return subprocess.run([sys.executable, *arguments], env=environment, **options)


@linux
def test_the_api_leaves_the_process_as_it_was_and_ends_on_the_commands_hash(command):
    done = python("-c", UNTOUCHED)
    assert (done.returncode, done.stderr) == (0, "")
    assert f'"state_hash": "{done.stdout.strip()}"' in command("meadow.toml --seed 1 --generations 2 --json")[1]


@linux
def test_threads_take_turns_at_texture_eyes_and_pictures():
    script = """
seen = []
for _ in range(2):
    thread = threading.Thread(target=lambda: seen.append(look()))
    thread.start()
    thread.join()
    seen.append(look())
print(seen == [first] * 4)
"""
    assert python("-c", ANTS + script, FORMICARY_THREADS="4").stdout == "True\n"


@linux
@pytest.mark.parametrize(("threads", "outcome"), [("1", "True"), ("4", 'get_context("spawn")')])
def test_a_forked_child_sees_the_same_or_says_at_once_why_it_cannot(threads, outcome):
    script = """
with multiprocessing.get_context("fork").Pool(1) as pool:
    try:
        print(pool.apply_async(look).get(90) == first)
    except formicary.BadInput as error:
        print(error)
"""
    assert outcome in python("-c", ANTS + script, FORMICARY_THREADS=threads).stdout


def test_folders_of_the_users_hide_nothing():
    for name in "content", "components", "systems":
        Path(name).mkdir()
    Path("content/__init__.py").touch()
    assert python("-c", "import formicary; print(formicary.load('fish', agents=3).frame)").stdout == "0\n"
    Path("components/__init__.py").touch()
    assert "wolf-pack" in python("-m", "engine", "list").stdout


@pytest.mark.parametrize("file", ["engine.py", "components/__init__.py", "systems.py"])
def test_a_module_of_the_users_that_hides_ours_is_named(file):
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).touch()
    theirs = Path(Path(file).parts[0]).resolve()
    assert f"ImportError: {theirs} hides Formicary's" in python("-c", "import formicary").stderr


def test_a_console_that_lacks_a_letter_shows_its_code():
    Path("Żółw.toml").write_text('extends = "meadow.toml"')
    assert python("-m", "engine", "reference", PYTHONIOENCODING="cp1252").returncode == 0
    done = python("-m", "engine", "check", "Żółw.toml", PYTHONIOENCODING="cp1252")
    assert done.returncode == 0 and r"\u017bó\u0142w" in done.stdout
