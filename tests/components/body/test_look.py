import tomllib
from importlib.resources import files

import numpy as np
import pytest
from pydantic import ValidationError

from components.body.look import Look
from components.senses.eye import Eye
from components.space.shapes import STRIDES, Shapes


def capsules(world, **options):
    return world.resource(Shapes).gather(**options).capsules


@pytest.mark.parametrize("color", ['"orange"', '"#ffa500"', "[1, 0.647, 0]"])
def test_a_colour_is_a_name_or_hex_or_three_shares(play, color):
    world = play(f"kinds.ball.look.color = {color}")
    world.put("ball", (0, 0))
    assert capsules(world)["color"].tolist() == [0xFFA500]


@pytest.mark.parametrize("look", [{"color": "grene"}, {"color": [255, 0, 0]}, {"glow_color": "random"}])
def test_a_bad_colour_is_refused_in_one_message(look):
    with pytest.raises(ValidationError, match=r"1 validation error(.|\n)*(is no colour|can be 'random')"):
        Look.model_validate(look)


def test_random_colours_differ_are_bright_and_follow_the_seed(play):
    first, second = (play('kinds.ball.look.color = "random"').put("ball", *[(0, 0)] * 20)[Look].rgb for _ in range(2))
    assert len(np.unique(first, axis=0)) == 20
    assert (first.max(1) == 1).all()
    assert (first == second).all()


def test_the_default_shape_lies_along_the_heading_on_the_ground(play):
    world = play("kinds.log = { look = {}, size = { radius = 0.5, length = 4 } }\nkinds.ghost = {}")
    world.put("ghost", (0, 0))
    log = world.put("log", (1, 2), heading=90)
    scenery = world.resource(Shapes).gather()
    assert scenery.capsules["a"] == pytest.approx(np.array([[3, 2, 0.5]]))
    assert scenery.capsules["b"] == pytest.approx(np.array([[-1, 2, 0.5]]))
    assert scenery.extent == 2.5
    assert scenery.things["id"][scenery.owners()].tolist() == log.id.tolist()


def test_glow_turns_the_colour_towards_the_glow_colour(play):
    world = play('kinds.fly.look = { color = "black", glow_color = "yellow" }')
    world.put("fly", (0, 0), (1, 0), (2, 0), look__glow=[0, 0.2, 1])
    assert capsules(world)["color"].tolist() == [0, 0x333300, 0xFFFF00]


def test_shapes_scale_with_the_radius_and_swing_only_for_a_viewer(play):
    world = play("""[kinds.bug]
        size.radius = 2
        look.shapes.leg = { at = [0, 0, 1], to = [1, 0, 0], radius = 0.1, color = "red", swing = 90 }""")
    world.put("bug", (0, 0), (0, 0), pose__moved=[(0, 1), (0, 0)])
    still = capsules(world)
    assert still["b"].tolist() == [[2, 0, 0]] * 2
    assert (still["radius"][0], still["color"][0]) == (pytest.approx(0.2), 0xFF0000)
    assert capsules(world, time=0.25 / STRIDES)["b"] == pytest.approx(np.array([[0, 2, 0], [2, 0, 0]]))


def test_the_shipped_look_has_a_head_a_body_and_six_legs():
    look = Look.model_validate(
        tomllib.loads((files("content") / "lib/ant-look.toml").read_text())["kinds"]["ant"]["look"]
    )
    assert [bool(shape.swing) for shape in look.shapes.values()] == [False] * 2 + [True] * 6


def test_an_eye_names_its_channels():
    assert Eye(columns=2, channels="kinds", sees=["a", "b"]).senses() == ["a.0", "a.1", "b.0", "b.1"]
    assert Eye(columns=1, rows=2).senses() == ["0.0.r", "0.0.g", "0.0.b", "1.0.r", "1.0.g", "1.0.b"]
    assert Eye(columns=2, channels="nearness").senses() == ["0.0", "0.1"]


@pytest.mark.parametrize(
    ("eye", "message"),
    [
        ({"columns": 1024, "rows": 1024}, "at most 65,536"),
        ({"fov": 400}, "to 360"),
        ({"channels": "kinds"}, "list them in `sees`"),
        ({"sees": ["a"]}, "needs `channels"),
        ({"channels": "kinds", "sees": ["a", "a"]}, "twice"),
    ],
)
def test_an_impossible_eye_is_refused(eye, message):
    with pytest.raises(ValidationError, match=message):
        Eye.model_validate(eye)
