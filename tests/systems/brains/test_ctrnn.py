"""Continuous-time networks against an integrator, and their symmetry in a world."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from components.brains.ctrnn import Ctrnn
from components.brains.symmetry import reflection
from components.pose import Pose
from systems.brains.thinking import Thinking

EYE = 'columns = 3, fov = 90, renderer = "rays", channels = "kinds", sees = ["b"]'
FIELD = f"""
kinds.b.size.radius = 1

[kinds.a]
motor = {{}}
compass = {{}}
eyes.port = {{ yaw = 40, {EYE} }}
eyes.starboard = {{ yaw = -40, {EYE} }}
eyes.nose = {{ columns = 4, renderer = "rays" }}
nearest.b = {{ of = "b", reads = ["ahead", "left", "bearing", "east", "north"] }}
radars.b = {{ of = ["b"], sectors = 5 }}
brain = {{ type = "ctrnn", hidden = 3, symmetric = %s, initial_weights = 0.4 }}
"""


def founder(world, seed=0):
    return world.heredity("a").random(np.random.default_rng(seed))


def test_it_follows_the_differential_equation(play):
    world = play('world.step = 0.001\nkinds.a = { motor = {}, compass = {}, brain = { type = "ctrnn", hidden = 2 } }')
    genome, inputs = founder(world), np.array([0.8, -0.6])
    table = world.put("a", (0, 0), (0, 0), genomes=[founder(world, 1), genome])
    for _ in range(1000):
        table.inputs[:] = inputs
        Thinking().process(world)

    def slope(_, y):
        return (np.r_[inputs, np.tanh(y + genome["biases"])] @ genome["weights"] - y) / np.exp(genome["times"])

    exact = solve_ivp(slope, (0, 1), np.zeros(4), rtol=1e-8).y[:, -1]
    assert table[Ctrnn].activity[1] == pytest.approx(np.tanh(exact + genome["biases"]), abs=3e-3)


def test_a_short_time_constant_is_stable_and_a_wild_input_harms_nobody_else(play):
    brain = '{ type = "ctrnn", hidden = 0, time_constants = [0.0001, 0.0001] }'
    world = play(f"kinds.a = {{ motor = {{}}, compass = {{}}, brain = {brain} }}")
    genome = founder(world) | {"weights": np.eye(4, 2, dtype=np.float32), "biases": np.zeros(2, np.float32)}
    table = world.put("a", (0, 0), (0, 0), genomes=[genome] * 2)
    table.inputs[:] = [[0.5, -2], [np.nan, np.inf]]
    Thinking().process(world)
    assert table.outputs == pytest.approx(np.tanh([[0.5, -2], [0, 0]]))


@pytest.mark.parametrize("symmetric", ["true", "false"])
def test_a_symmetric_brain_walks_the_mirrored_path_in_the_mirrored_world(play, symmetric):
    ends = []
    for side in (1, -1):
        world = play(FIELD % symmetric)
        world.put("b", (side * 2.3, 4.1), (side * -3.2, 1.7), (side * 0.4, -5))
        table = world.put("a", (0, 0), heading=side * 20, genomes=[founder(world)])
        world.after(seconds=3)
        ends.append(table[Pose].position[0, :2] * [side, 1])
    assert np.hypot(*ends[0]) > 0.1 and np.allclose(*ends, atol=1e-4) == (symmetric == "true")


def test_a_lopsided_body_needs_its_mirror_spelled_out(play):
    kind = play("kinds.a = { motor = {}, ears.a.side = 90, ears.b.side = -80 }").tables["a"].kind
    with pytest.raises(ValueError, match=r"ears\.a\.0 has no mirror image"):
        reflection(kind, {})
    place, sign = reflection(kind, {"ears.a.0": "ears.b.0"})
    assert (place.tolist(), sign.tolist()) == ([1, 0, 2, 3], [1, 1, 1, -1])
