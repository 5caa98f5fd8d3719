import pytest

from engine.playing.episodes import measured

SCENE = """
kinds = { mite = { motor.speed = 1, compass = {}, odometer.unit = 10, clock.period = 4 }, zone.size.radius = 0.55 }
evolution.mite.realtime = {}
[measures]
home = { inside = "zone", take = "mean" }
closest = { distance = "zone", take = "min", within = 8 }
farthest = { distance = "zone", take = "max", within = 8 }
crowded = { near = "mite", within = 6, scale = -0.5 }
lived = { alive = true, at_most = 0.7 }
north = { column = "pose.position.1", take = "last" }
"""


def test_sampled_measures(play):
    world = play(SCENE)
    world.put("zone", (0, 0))
    mites = world.put("mite", (0, 0), (3, 4), (30, 0), outputs=[[1, 0], [-1, 0], [-1, 0]])
    results = measured(world.scene, world.after(seconds=1).tables["mite"].columns.rows(), world.frame)
    assert results[0] == pytest.approx([0.5, 0.1, 1, -5, 0.7, 1])
    assert results[2] == pytest.approx([0, 8, 8, 0, 0.7, 0])
    assert len(mites) == 3


def test_compass_odometer_and_clock(play):
    world = play(SCENE)
    mites = world.put("mite", (5, 5), heading=-90, outputs=[1, 0])
    world.after(frames=11)
    sensed = dict(zip(mites.senses, mites.inputs[0], strict=True))
    expected = {"clock.sin": 1, "clock.cos": 0, "compass.east": 1, "compass.north": 0}
    assert sensed == pytest.approx(expected | {"odometer.east": 0.11, "odometer.north": 0}, abs=1e-6)
