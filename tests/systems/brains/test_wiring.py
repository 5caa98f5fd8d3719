"""Gauges, effectors, radars and bumpers."""

import math

import numpy as np
import pytest

from components.classic.radar import Radar
from components.senses.gauge import Gauge

WALKER = """
kinds.mite.motor = { type = "drift", speed = 1 }
kinds.seed = { size.radius = 0.01, edible = { by = ["mite"], energy = 3, within = 0.05, swept = false } }
evolution.mite.realtime = {}
[measures]
north = { column = "pose.position.1", take = "mean", scale = 2 }
meals = { gained = "seed" }
"""


def readings(world, frames):
    return [float(world.after(frames=1).tables["mite"][Gauge].inputs[0, 0]) for _ in range(frames)]


@pytest.mark.parametrize(
    ("gauge", "expected"),
    [
        ('measure = "north", unit = 4', [0.05, 0.1, 0.15, 0.2]),
        ('measure = "north", reads = "so_far"', [0, 0.2, 0.3, 0.4]),
        ('measure = "meals"', [0, 0, 3, 0]),
        ('measure = "meals", reads = "so_far", unit = 6', [0, 0, 0.5, 0.5]),
    ],
)
def test_a_gauge_reads_its_measure(play, gauge, expected):
    world = play(f"kinds.mite.gauges.dial = {{ {gauge} }}" + WALKER)
    world.put("mite", (0, 0))
    world.put("seed", (0, 0.2))
    assert readings(world, 4) == pytest.approx(expected)


def lit(play, effector, brain):
    text = f'[kinds.mite]\nlook = {{}}\neffectors.light = {{ sets = "look.glow", {effector} }}\n{brain}'
    table = (world := play(text)).tables["mite"]
    world.put("mite", (0, 0), genomes=[world.heredity("mite").random(world.rng("test"))] if brain else None)
    world.after(frames=1)
    return table.columns["look.glow"][0]


def wired(bias, more=""):
    return f'brain = {{ type = "wired", weights."effectors.light" = {{ bias = {bias} }}{more} }}'


def test_an_effector_spreads_an_output_over_its_range(play):
    assert lit(play, "between = [0.2, 0.6]", wired(math.atanh(0.5))) == pytest.approx(0.5)
    assert lit(play, "between = [1, 0]", wired(math.atanh(0.5))) == pytest.approx(0.25)
    assert lit(play, "switch = true", wired(0.01)) == 1
    assert lit(play, "switch = true", wired(-0.01)) == 0
    assert lit(play, "between = [0.2, 0.6]", wired(5, ', silence = ["effectors.light"]')) == 0.2
    assert lit(play, "between = [0.2, 0.6]", "") == 0


def test_a_light_that_one_brain_switches_on_reaches_the_eyes_of_another_in_the_next_frame(play):
    world = play(f"""
        kinds.watcher.eyes.front = {{ columns = 1, renderer = "rays" }}
        [kinds.lamp]
        look = {{ color = "red", glow_color = "blue" }}
        effectors.light = {{ sets = "look.glow", switch = true }}
        {wired(1)}
    """)
    eyes = world.put("watcher", (0, 0))
    world.put("lamp", (0, 3), genomes=[world.heredity("lamp").random(world.rng("test"))])
    (red, _, blue), (later_red, _, later_blue) = (world.after(frames=1) and eyes.inputs[0].copy() for _ in range(2))
    assert red - later_red > 0.7 and later_blue - blue > 0.7


def test_a_radar_reads_the_strongest_thing_in_each_sector(play):
    world = play("""
        kinds.mite.radars.all = { of = ["lamp", "post"], range = 10 }
        kinds.mite.radars.lit = { of = ["lamp"], range = 10, reads = "seen", times = "look.glow" }
        kinds.lamp.look = {}
        kinds.post = {}
    """)
    mites = world.put("mite", (0, 0), heading=90)  # It faces west, so south is to its left.
    world.put("lamp", (-2, 0), (-4, 0), (0, -5), (11, 0), look__glow=[0, 0.5, 1, 1])
    world.put("post", (0, -1), (0, 7))
    world.after(frames=1)
    plain, glowing = (radar.inputs[0] for radar in mites.each(Radar))
    assert plain == pytest.approx([0.8, 0.9, 0, 0.3])
    assert glowing == pytest.approx([0.5, 1, 0, 0])


@pytest.mark.parametrize("sectors", [1, 3, 8])
def test_radars_equal_a_plain_loop(play, sectors):
    world = play(f'kinds.mite.radars.kin = {{ of = ["mite"], sectors = {sectors}, range = 6 }}', arenas=2)
    rng = np.random.default_rng(sectors)
    places, headings, arenas = rng.uniform(-8, 8, (40, 2)), rng.uniform(-180, 180, 40), rng.integers(0, 2, 40)
    mites = world.put("mite", *places, heading=headings, arena=arenas)
    expected = np.zeros((40, sectors))
    for i, j in np.argwhere((arenas[:, None] == arenas) & ~np.eye(40, dtype=bool)):
        east, north = places[j] - places[i]
        turn = (math.degrees(math.atan2(north, east)) - 90 - headings[i] + 180 / sectors) % 360
        sector = int(turn * sectors / 360)
        expected[i, sector] = max(expected[i, sector], 1 - math.hypot(east, north) / 6)
    world.after(frames=1)
    assert mites.inputs == pytest.approx(expected, abs=1e-6)


def test_a_bumper_stops_a_move_into_an_obstacle_however_fast_and_lets_it_leave(play):
    world = play("""
        kinds.mite = { motor = { type = "drift" }, bumper.against = ["wall"] }
        kinds.wall.size = { radius = 0.1, length = 40 }
    """)
    world.put("wall", (0, 2), heading=90)
    starts = (-9, 0), (-6, 0), (-3, 1.3), (0, 1.8), (3, 1.8), (25, 0)  # A centre touches the wall from y = 1.4.
    mites = world.put("mite", *starts, heading=[0, 0, -60, 0, 180, 0], motor__speed=[5, 100, 5, 5, 5, 5])
    world.after(frames=4)
    expected = [(-9, 1), (-6, 0), (-3, 1.3), (0, 1.8), (3, -0.2), (25, 2)]
    assert mites.columns["pose.position"][:, :2] == pytest.approx(np.array(expected))
