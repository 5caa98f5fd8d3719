"""The atlas as a shared piece of OpenGL."""

import gc
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import psutil
import pytest

from components.errors import BadInput
from components.scene.scene import Scene
from systems.senses import vision
from systems.senses.sight import atlas, canvas
from systems.senses.vision import Vision
from tests.conftest import Stage

SCENE = """
kinds.ball.look.color = "random"
kinds.owl.eyes.big = { columns = 55, rows = 55, fov = 200 }
kinds.owl.eyes.fan = { columns = 5, channels = "kinds", sees = ["ball"] }
kinds.bat.eyes.one = { columns = 13, rows = 11, channels = "nearness" }
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="EGL and Xvfb are for Linux")


def crowd(play, count, scene=SCENE):
    """The first creatures of a bigger crowd stand where those of a smaller one do."""
    world = play(scene)
    for seed, (kind, number) in enumerate([("ball", 40), ("owl", count), ("bat", count)]):
        world.put(kind, *np.random.default_rng(seed).normal(0, 5, (number, 2)))
    return world


def see(world):
    Vision().process(world)
    return np.hstack([world.tables[kind].inputs for kind in ("owl", "bat")])


@pytest.fixture
def draws(monkeypatch):
    heights, shared = [], atlas.shared_canvas()
    draw = shared.draw
    monkeypatch.setattr(shared, "draw", lambda sprites, height: heights.append(height) or draw(sprites, height))
    return heights


@pytest.mark.parametrize(("threads", "pages"), [(1, 1), (3, 7)])
def test_a_draw_holds_all_eyes_of_all_kinds_and_matches_their_rays(play, draws, cores, threads, pages):
    cores(threads)
    drawn, cast = see(crowd(play, 40)), see(crowd(play, 40, SCENE.replace(" }", ', renderer = "rays" }')))
    assert len(draws) == pages
    assert drawn.any(1).all()
    assert (abs(drawn - cast) > 1.01 / 255).mean() < 1e-5


def test_trimming_drops_sprites_and_keeps_the_picture(play, cores, monkeypatch):
    cores(1)
    sprites, draw = [], atlas.shared_canvas().draw
    monkeypatch.setattr(atlas.shared_canvas(), "draw", lambda *page: sprites.append(len(page[0])) or draw(*page))
    scene = SCENE + "kinds.bat.look.shapes.wing = { at = [-2, 0, 1], to = [2, 1, 2], radius = 0.1 }"
    trimmed = see(crowd(play, 60, scene))
    monkeypatch.setattr(atlas, "trim", lambda *view: None)
    assert (abs(see(crowd(play, 60, scene)) - trimmed) > 1.01 / 255).mean() < 1e-5
    assert sprites[0] < sprites[1] - 100


def test_an_atlas_taller_than_the_driver_allows_is_split(play, draws, cores, monkeypatch):
    cores(1)
    whole = see(crowd(play, 60))
    monkeypatch.setattr(atlas.shared_canvas(), "tallest", 64)
    assert (see(crowd(play, 60)) == whole).all()
    assert len(draws) > 4
    assert max(draws[1:]) <= 64


def test_eyes_that_differ_by_a_rounding_see_the_same_however_they_are_shared(play, cores):
    eye = '{ columns = 30, rows = 30, channels = "nearness", fov = { normal = [90, 1e-5] }, renderer = "rays" }'
    world = crowd(play, 200, f"kinds.ball.look = {{}}\nkinds.owl.eyes.one = {eye}\nkinds.bat.look = {{}}")
    cores(1)
    whole = see(world)
    cores(16)
    assert (see(world) == whole).all()


def test_a_picture_depends_on_neither_its_tile_nor_what_was_drawn_before(play):
    few = see(crowd(play, 3))
    assert (see(crowd(play, 200))[:3] == few).all()
    assert (see(crowd(play, 3)) == few).all()


def test_short_lived_worlds_share_one_context_and_leak_nothing():
    def play(text):  # Unlike the fixture, it holds on to no world.
        return Stage(Scene.model_validate(tomllib.loads(text)), [0])

    def episodes(count):
        for episode in range(count):
            with crowd(play, 1 + episode % 2 * 40) as world:
                see(world)
        return psutil.Process().memory_info().rss

    shared, before = atlas.shared_canvas(), episodes(10)
    assert episodes(100) - before < 15e6  # One atlas of theirs is 1.5 MB.
    assert atlas.shared_canvas() is shared


def test_a_shader_that_draws_nothing_is_caught_at_the_start(play, monkeypatch):
    monkeypatch.setattr(canvas.Canvas, "draw", lambda self, sprites, height: np.zeros((height, 1024), np.uint32))
    monkeypatch.setattr(vision, "shared_canvas", atlas.shared_canvas.__wrapped__)
    with pytest.raises(BadInput, match="drew a test picture wrongly"):
        see(crowd(play, 1))


def run(script, *wrapper, **environment):
    start = f"""
import tomllib
from tests.conftest import Scene, Stage
from systems.senses.vision import Vision
world = Stage(Scene.model_validate(tomllib.loads({SCENE!r})), [0])
world.put("ball", (0, 3))
owl = world.put("owl", (0, 0))
"""
    command, root = [*wrapper, sys.executable, "-c", start + script], Path(__file__).parents[3]
    return subprocess.run(command, cwd=root, env=os.environ | environment, capture_output=True, text=True, timeout=300)


@linux
def test_without_opengl_the_message_names_the_package_and_the_switch():
    script = "try: Vision().process(world)\nexcept Exception as error: print(type(error).__name__, error)"
    done = run(script, __EGL_VENDOR_LIBRARY_FILENAMES="")
    assert done.stdout.startswith("BadInput")
    assert "libegl1" in done.stdout
    assert "--set kinds.owl.eyes.big.renderer=rays --set kinds.owl.eyes.fan.renderer=rays" in done.stdout
    assert done.stderr == ""


@linux
@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb")
def test_the_atlas_and_a_window_take_turns_in_one_process():
    script = """
Vision().process(world)
first = owl.inputs.copy()
import panda3d.core as p3d
from direct.showbase.ShowBase import ShowBase
p3d.load_prc_file_data("", "audio-library-name null")
base, shot = ShowBase(), p3d.PNMImage()
for red in (0, 1):
    base.win.set_clear_color((red, 0, 1, 1))
    for _ in range(3):
        base.graphics_engine.render_frame()
        Vision().process(world)
        assert first.any() and (owl.inputs == first).all()
    assert isinstance(base.win, p3d.GraphicsWindow)
    assert base.win.get_screenshot(shot) and tuple(shot.get_xel(3, 3)) == (red, 0, 1)
"""
    done = run(script, "xvfb-run", "-a")
    assert done.returncode == 0, done.stderr
    assert not re.search("libEGL|egldisplay|x11display.error", done.stderr)


def test_dropping_another_canvas_leaves_the_shared_one_whole(play):
    world = crowd(play, 3)
    before = see(world)
    canvas.Canvas()
    gc.collect()
    see(crowd(play, 40))  # Another size, which needs the context.
    assert np.array_equal(see(world), before)
