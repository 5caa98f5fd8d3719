import math

import esper
import numpy as np
import pytest

from components.senses.sound import Wave

SCENE = """
world.size = [400, 400]
kinds.wave.wave = {{ speed = {speed}, fade = 10 }}
kinds.bell.voice = {{ loudness = 2, every = 1000 }}
kinds.caller.voice = {{ type = "call", quietest = 0.2, loudness = 1, every = 0.5, channels = 2 }}
[kinds.mite]
motor.speed = 4
ears.left = {{ side = 90, channels = 2, {ear} }}
ears.right = {{ side = -90, channels = 2, {ear} }}
"""
SEED_EAR = "shade = false, hold = 0"


def listen(world, frames):
    """(frames, ear and channel) for the first listener."""
    return np.array([world.after(frames=1).tables["mite"].inputs[0].copy() for _ in range(frames)])


def ring(world, *places, **columns):
    world.put("bell", *places, voice__phase=0, **columns)


def test_each_ear_hears_a_wave_once_as_it_crosses_at_the_loudness_for_its_distance(play):
    world = play(SCENE.format(speed=10, ear=SEED_EAR))
    world.put("mite", (0, 0), outputs=[-1, 0])
    ring(world, (-5.25, 0))
    heard = listen(world, 40)
    # The wave starts after frame 0 and grows 1 m a frame. The ears are 4.75 m and 5.75 m away.
    expected = np.zeros((40, 4))
    expected[5, 0], expected[6, 2] = 2 * math.exp(-0.475), 2 * math.exp(-0.575)
    assert heard == pytest.approx(expected)
    assert world.count("wave") == 0


@pytest.mark.parametrize("heading", [0, 180, 70])
@pytest.mark.parametrize("distance", np.linspace(3, 4, 5))
def test_a_running_turning_listener_hears_a_wave_exactly_once(play, heading, distance):
    world = play(SCENE.format(speed=10, ear=SEED_EAR))
    world.put("mite", (0, 0), heading=heading, outputs=[1, 0.3])
    ring(world, (0, distance))
    assert (listen(world, 30) > 0).sum(0).tolist() == [1, 0, 1, 0]


def test_waves_add_up_on_their_own_channels_and_stay_in_their_arena(play):
    world = play(SCENE.format(speed=100, ear=SEED_EAR), arenas=2)
    world.put("mite", (0.5, 0), outputs=[-1, 0])
    ring(world, (0, 3), (0, -4), (0, 5), voice__channel=[0, 0, 1])
    ring(world, (0, 1), arena=1)
    ring(world, (0, 31))  # Beyond three fade lengths.
    assert listen(world, 6).sum(0)[:2] == pytest.approx([2 * (math.exp(-0.3) + math.exp(-0.4)), 2 * math.exp(-0.5)])


def test_the_head_shades_an_ear_and_an_ear_holds_what_it_heard(play):
    world = play(SCENE.format(speed=100, ear="hold = 1"))
    world.put("mite", (0, 0), outputs=[-1, 0])
    ring(world, (-3.5, 4))  # From the left ear, 5 m away and at cos θ = 3/5.
    heard = listen(world, 12)
    assert heard[1, 0] == pytest.approx(2 * math.exp(-0.5) * 0.8)
    assert heard[1, 2] == pytest.approx(2 * math.exp(-0.4 * 2**0.5) * (1 - 0.5**0.5) / 2)
    assert heard[11, 0] == pytest.approx(heard[1, 0] / math.e)


def test_a_call_follows_the_brain_and_waves_are_entities(play):
    world = play(SCENE.format(speed=1, ear=SEED_EAR))
    world.put("caller", (0, 0), (5, 0), outputs=[[0.5, 0.9], [-0.1, 0]])
    waves = world.after(seconds=1.2).tables["wave"][Wave]
    assert waves.radius == pytest.approx([1.1, 0.6, 0.1])
    assert waves.loudness == pytest.approx([0.6] * 3) and waves.channel.tolist() == [1] * 3
    assert len(esper.get_component(Wave)) == 3
