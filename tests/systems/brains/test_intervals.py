"""Kinds that decide every few frames."""

from math import exp, tanh

import numpy as np
import pytest

from components.brains.brain import Brain
from components.brains.memory import Memory
from components.life.heritage import Heritage
from components.pose import Pose
from systems.brains.networks.network import Network

MITE = """
[kinds.mite]
motor = { speed = 2, turn = 0 }
odometer = { unit = 1 }
gauges.east = { measure = "east" }
gauges.meals = { measure = "meals" }
brain = { type = "wired", every = 0.3, weights = { "motor.turn" = { "gauges.east" = 1.0 } } }
[kinds.seed]
edible = { by = ["mite"] }
[measures]
east = { column = "pose.position.0" }
meals = { ate = "seed" }
"""


def born(world, *places, **options):
    genome = world.heredity("mite").random(np.random.default_rng(0))
    return world.put("mite", *places, genomes=[genome] * len(places), **options)


def read(table, channel):
    return table.last_inputs()[:, table.senses.index(channel)].tolist()


def test_outputs_are_held_while_the_body_and_the_odometer_go_on(play):
    world = play(MITE)
    mites, turns = born(world, (0, 0), heading=-90), []
    for _ in range(7):
        world.advance()
        turns.append(mites.outputs[0, mites.actions.index("motor.turn")])
    # At half its speed it goes 0.1 m a frame, and it moves before it senses, in frames 0, 3 and 6.
    assert turns == pytest.approx([tanh(0.1)] * 3 + [tanh(0.4)] * 3 + [tanh(0.7)], abs=1e-5)
    assert abs(mites.last_inputs()[0, -2:]).max() == pytest.approx(0.7)
    assert world.counts["agent_steps"] == 3


def test_a_gauge_reads_all_events_since_the_last_decision(play):
    world = play(MITE)
    mites = born(world, (0, 0))
    for _ in range(3):
        world.put("seed", mites[Pose].position[0, :2])
        world.advance()
    assert read(mites, "gauges.meals.value") == [0]
    assert read(world.after(frames=1).tables["mite"], "gauges.meals.value") == [3]
    assert read(world.after(frames=3).tables["mite"], "gauges.meals.value") == [0]


def test_inputs_stay_with_their_owners_through_deaths_and_births(play):
    world = play(MITE)
    mites = born(world, (1, 0), (2, 0))
    world.advance()
    world.queue.remove(mites, np.array([0]), cause="removed")
    born(world, (3, 0))
    mites.inputs[:] = 9  # As a plugin's sense may, in any frame.
    world.advance(2)
    assert read(mites, "gauges.east.value") == [2, 0]
    assert mites.inputs_of(2) is None and not mites[Brain].activity[1].any()
    world.advance()
    assert read(mites, "gauges.east.value") == [2, 3]
    assert len(set(mites[Heritage].genome)) == 2


@pytest.mark.parametrize(("hold", "left"), [(0, 0), (0.6, exp(-0.5))])
def test_an_ear_keeps_a_sound_until_the_next_decision(play, hold, left):
    ear = f"ears.one = {{ hold = {hold}, shade = false }}\n[kinds.cry]\nwave = {{ speed = 100, fade = 1e4 }}\n"
    world = play(MITE.replace("[kinds.seed]", f"{ear}[kinds.seed]"))
    mites = born(world, (0, 0))
    channel = next(name for name in mites.senses if name.startswith("ears"))
    world.advance()
    world.put("cry", (0, 1), wave__loudness=0.5)
    world.advance(3)
    assert read(mites, channel) == pytest.approx([0.5], abs=1e-3)
    world.advance(3)
    assert read(mites, channel) == pytest.approx([0.5 * left], abs=1e-3)


def test_memory_and_network_step_once_in_an_interval(play, monkeypatch):
    steps = []
    monkeypatch.setattr(Network, "advance", lambda network, table, step: steps.append(step))
    world = play('kinds.mite = { memory = {}, brain = { type = "wired", every = 0.3 } }')
    mites = born(world, (0, 0))
    world.advance()
    mites.outputs[0, mites.actions.index("memory.add")] = 1
    assert world.after(frames=2).tables["mite"][Memory].at.tolist() == [-1]
    assert world.after(frames=1).tables["mite"][Memory].at.tolist() == [0]
    assert steps == pytest.approx([0.3, 0.3])
