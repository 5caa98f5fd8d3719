"""Smell, trails, touch and hazards, against values worked out by hand."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from components.food import Metabolism
from components.pose import Pose
from components.senses.odour import Smell
from components.senses.touch import Touch
from components.space.nearness import _closest

NOSE = """
world = { size = [40, 40], edges = "wrap" }
kinds.rose = { size.radius = 1, odour = { name = "sweet", strength = 2, spread = 40, fade = 0.1 } }
kinds.mark = { size.radius = 1, odour = { type = "puff", name = "musk", spread = 0.5, fade = 2 } }
[kinds.moth]
smell = { odours = ["sweet", "musk"], tip = [1, 2] }
odour = { name = "musk", spread = 100 }
"""


def smelt(world, row=0):
    """Concentrations: sweet left and right, then musk."""
    read = world.tables["moth"][Smell].inputs[row].astype(float)
    return read / (1 - read)


def test_a_source_spreads_to_its_full_length_and_each_antenna_smells_its_own_place(play):
    world = play(NOSE)
    world.put("moth", (0, 0), heading=90)  # Its tips are at (-2, -1) and (-2, 1).
    world.put("rose", (-2, -4))
    young = 2 * math.sqrt(1 - 1 / math.e)
    assert smelt(world.after(frames=1)) == pytest.approx([2 * math.exp(-2 / young), 2 * math.exp(-4 / young), 0, 0])
    assert smelt(world.after(3)) == pytest.approx([2 / math.e, 2 / math.e**2, 0, 0])


def test_odours_add_up_across_a_wrapped_edge_but_not_across_arenas(play):
    world = play(NOSE, arenas=2)
    world.put("moth", (0, 17))
    world.put("rose", (-1, -18), (-1, 19))
    world.put("rose", (0, 19), arena=1)
    assert smelt(world.after(3))[0] == pytest.approx(2 / math.e + 2)


def test_a_puff_thins_as_it_spreads_and_fades_and_is_removed(play):
    world = play(NOSE)
    world.put("moth", (0, 0))
    world.put("mark", (-1, 2))
    peak = math.exp(-1 / 2) / 2  # After 1 s the variance has doubled.
    assert smelt(world.after(1)) == pytest.approx([0, 0, peak, peak * math.exp(-4 / 4)])
    assert world.after(8.9).count("mark") == 1
    assert world.after(0.1).count("mark") == 0


def test_a_trail_is_laid_while_the_output_is_on(play):
    world = play(NOSE + 'motor.speed = 2\ntrail = { kind = "mark", every = 0.5 }')
    moth = world.put("moth", (0, 0), (9, 0), outputs=[[1, 0, 1], [1, 0, -1]])
    assert moth.actions[-1] == "trail.lay"
    marks = world.after(1.2).tables["mark"][Pose].position
    assert marks[:, :2] == pytest.approx(np.array([[0, 0.2], [0, 1.2], [0, 2.2]]))


def test_antennae_ride_on_a_part(play):
    world = play(
        NOSE.replace("size = [40", "substeps = 4, size = [40").replace("tip =", 'on = "head", tip =')
        + """motor.type = "gait"
        skeleton.parts.base = { at = [0, 0, 0.5], radius = 0.5, mass = 1000 }
        skeleton.parts.head = { parent = "base", at = [0, 0, 1], radius = 0.2, swing = [0, 90] }"""
    )
    world.put("moth", (0, 0), outputs=1)
    world.put("rose", (-2, -4))
    assert smelt(world.after(3))[:2] == pytest.approx([2 / math.e, 2 / math.e**2], rel=0.01)


@pytest.mark.parametrize(
    ("table", "key", "message"),
    [('smell.odours = ["sour"]', "smell", 'named "sour"'), ('trail.kind = "rock"', "trail", "pile up")],
)
def test_what_could_never_work_is_a_problem(play, table, key, message):
    scene = play(f"kinds.rock = {{}}\n[kinds.moth]\n{table}").scene
    ((_, remedy),) = scene.kinds["moth"][key].problems(scene.kinds["moth"], scene)
    assert message in remedy


def test_a_plain_body_feels_on_which_side_it_is_touched(play):
    world = play("world.size = [40, 40]\nkinds.wall.body.fixed = true\nkinds.mole = { body = {}, touch.sectors = 4 }")
    world.put("mole", (0, 0), (1.02, 0), (5, 0), (19.5, 0))
    mole = world.put("mole", (0, 10), heading=90)
    world.put("wall", (3, 12.52), heading=90, size__length=8, size__radius=2)
    felt = world.after(frames=1).tables["mole"][Touch].inputs
    assert felt.tolist() == [[0, 0, 0, 1], [0, 1, 0, 0], [0, 0, 0, 0], [0, 0, 0, 1], [0, 0, 0, 1]]
    mole[Pose].position[1, 0] = 1.1
    assert not world.after(frames=1).tables["mole"][Touch].inputs[:2].any()


def test_a_hazard_drains_those_that_touch_it_and_only_the_worst_counts(play):
    world = play("""kinds.mole.metabolism.energy = 10
        kinds.newt.metabolism.energy = 10
        kinds.acid = { size.radius = 2, hazard = { to = ["mole"], drain = 3 } }""")
    mole, newt = world.put("mole", (0, 2.4), (0, -2.6), (22, 4), (0.5, 0)), world.put("newt", (0, 0))
    world.put("acid", (0, 0))
    world.put("acid", (3, 0), (20, 0), hazard__drain=[4, 1], size__length=[0, 8])
    world.after(2)
    assert mole[Metabolism].energy == pytest.approx([4, 10, 8, 2])
    assert newt[Metabolism].energy == 10


@given(st.lists(st.tuples(*[st.integers(-2, 2).map(float)] * 3), min_size=4, max_size=4))
def test_the_gap_between_segments_is_the_least_among_their_points(points):
    a, u, b, v = np.array(points)
    along = np.linspace(0, 1, 201)[:, None]
    least = np.linalg.norm((a + along * u)[:, None] - (b + along * v), axis=2).min()
    assert least - 0.02 <= np.linalg.norm(_closest(*points)[1]) <= least + 1e-9
