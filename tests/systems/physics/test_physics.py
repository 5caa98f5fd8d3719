import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from panda3d.bullet import BulletRigidBodyNode, BulletSphereShape, BulletWorld
from panda3d.core import NodePath

from components.body.motor import Drive
from components.pose import Pose


def running(world, kind, *places, speed=1.0, turn=0.0, **options):
    return world.put(kind, *places, outputs=[speed, turn], **options)


def test_a_motor_moves_along_the_heading_and_turns_left(play):
    world = play("kinds.mite.motor = { speed = 2, turn = 90 }")
    mites = running(world, "mite", (0, 0), heading=90)
    assert world.after(seconds=1).tables["mite"][Pose].position[0] == pytest.approx([-2, 0, 0])
    mites.outputs[:] = -1, 0.5
    assert np.degrees(world.after(seconds=1).tables["mite"][Pose].heading[0]) == pytest.approx(135)
    assert mites[Pose].position[0] == pytest.approx([-2, 0, 0])


def test_acceleration_limits_the_change_of_speed(play):
    world = play("kinds.mite.motor = { speed = 8, acceleration = 10 }")
    mites = running(world, "mite", (0, 0))
    world.after(frames=3)
    assert mites[Pose].position[0, 1] == pytest.approx(0.1 + 0.2 + 0.3)


def test_a_sprinter_tires_and_recovers_only_at_rest(play):
    world = play("[kinds.mite]\nmotor.speed = 8\nstamina = { seconds = 2, tired = 2.4, refill = 10 }")
    mites = running(world, "mite", (0, -40))
    world.after(seconds=5)
    assert mites[Pose].position[0, 1] == pytest.approx(-40 + 2 * 8 + 3 * 2.4)
    mites.outputs[:, 0] = -1
    world.after(seconds=5)
    mites.outputs[:, 0] = 1
    assert world.after(seconds=1).tables["mite"][Drive].pace[0] == 8
    assert world.after(frames=1).tables["mite"][Drive].pace[0] == pytest.approx(2.4)


@pytest.mark.parametrize(("edges", "y"), [("walls", 4.5), ("wrap", -3), ("open", 7)])
def test_edges(play, edges, y):
    world = play(f'world = {{ size = [10, 10], edges = "{edges}" }}\nkinds.mite.motor.speed = 7')
    mites = running(world, "mite", (0, 0))
    world.after(seconds=1)
    assert mites[Pose].position[0, 1] == pytest.approx(y)


SOLID = "kinds.mite = { body = {}, motor.speed = 2 }\nkinds.rock = { body.fixed = true }\nkinds.bush.size.radius = 2"


@pytest.mark.parametrize(("edges", "start"), [("walls", 2), ("wrap", -8)])
def test_bodies_that_meet_head_on_stop_each_other_also_over_a_wrapped_edge(play, edges, start):
    world = play(f'world = {{ size = [20, 20], edges = "{edges}" }}\n{SOLID}')
    running(world, "mite", (0, -start), heading=0)
    mites = running(world, "mite", (0, start), heading=180)
    world.after(seconds=4)
    low, high = mites[Pose].position[:, 1]
    assert (high - low) % 20 == pytest.approx(1, abs=0.1)


def test_bodies_in_different_arenas_and_things_without_bodies_do_not_collide(play):
    world = play(SOLID, arenas=2)
    world.put("bush", (0, 0))
    running(world, "mite", (0, -2), heading=0)
    mites = running(world, "mite", (0, 2), heading=180, arena=1)
    world.after(seconds=2)
    assert mites[Pose].position[:, 1] == pytest.approx([2, -2])


def test_a_fixed_wall_stops_a_body_and_lets_it_slide(play):
    world = play(SOLID)
    rocks = world.put("rock", (0, 3), heading=90, size__length=20)
    mites = running(world, "mite", (0, 0), heading=30)
    world.after(seconds=4)
    assert mites[Pose].position[0, :2] == pytest.approx([-4, 2], abs=0.1)
    assert rocks[Pose].position[0].tolist() == [0, 3, 0]


def test_in_fine_steps_a_crowd_moves_as_in_bullet(play):
    world, rng = play(f'world = {{ edges = "open", substeps = 50 }}\n{SOLID}'), np.random.default_rng(3)
    places = 3.0 * np.array([(x, y) for x in range(4) for y in range(4)]) + rng.uniform(-0.5, 0.5, (16, 2))
    headings = np.arctan2(places[:, 0] - 4.5, 4.5 - places[:, 1])  # Toward the middle.
    mites = running(world, "mite", *places, heading=np.degrees(headings))
    physics, paths = BulletWorld(), []
    for x, y in places:
        paths.append(NodePath(node := BulletRigidBodyNode("mite")))
        node.add_shape(BulletSphereShape(0.5))
        node.set_mass(1)
        node.set_friction(0)
        paths[-1].set_pos(x, y, 0)
        physics.attach(node)
    for _ in range(16 * 50):
        for path, heading in zip(paths, headings, strict=True):
            path.node().set_linear_velocity((-2 * np.sin(heading), 2 * np.cos(heading), 0))
        physics.do_physics(0.1 / 50, 0)
    world.after(frames=16)
    expected = np.array([tuple(path.get_pos()) for path in paths])
    unhindered = places + 3.2 * np.stack([-np.sin(headings), np.cos(headings)], 1)
    assert abs(expected[:, :2] - unhindered).max() > 1
    assert mites[Pose].position == pytest.approx(expected, abs=0.02)


def test_a_light_body_gives_way_to_a_heavy_one(play):
    world = play(SOLID)
    running(world, "mite", (0, 0), body__mass=3)
    mites = running(world, "mite", (0, 1), speed=-1)
    assert world.after(seconds=1).tables["mite"][Pose].position[:, 1] == pytest.approx([1.5, 2.5])  # 3/4 of 2 m/s
    assert mites[Pose].velocity[:, 1] == pytest.approx([1.5, 1.5])


@pytest.mark.parametrize("radius", [0.001, 0.01, 0.04, 3])
def test_a_body_stops_just_at_a_wall_however_thin(play, radius):
    world = play(SOLID)
    world.put("rock", (-1, 0), (1, 0), heading=90, size__length=2, size__radius=radius)
    mites = running(world, "mite", (0, -7), size__radius=radius)
    assert world.after(seconds=5).tables["mite"][Pose].position[0, :2] == pytest.approx([0, -2 * radius], abs=1e-9)
    assert mites[Pose].velocity[0] == pytest.approx([0, 0, 0], abs=1e-7)


def test_a_long_body_that_has_swung_its_nose_through_a_wall_is_pushed_back(play):
    world = play(SOLID)
    world.put("rock", (0, 0), heading=90, size__length=8, size__radius=0.01)
    mites = running(world, "mite", (0, -0.2), size__radius=0.02, size__length=1.5)
    assert world.after(seconds=3).tables["mite"][Pose].position[0, :2] == pytest.approx([0, -0.78], abs=1e-3)
    assert mites[Pose].velocity[0] == pytest.approx([0, 0, 0], abs=1e-6)


@given(st.integers(0, 1000), st.sampled_from([0.02, 0.5]), st.sampled_from([0.01, 0.3]), st.sampled_from([1, 8, 60]))
def test_no_long_body_twists_out_of_a_pen_with_sharp_corners(play, seed, radius, thickness, speed):
    world, rng = play(SOLID), np.random.default_rng(seed)
    corners = np.array([-6 - 5j, 6 - 3j, -6 + rng.uniform(1, 5) * 1j])
    sides = np.roll(corners, -1) - corners
    middles, headings = (corners + sides / 2).view(float).reshape(3, 2), np.angle(sides / 1j, deg=True)
    world.put("rock", *middles, heading=headings, size__length=abs(sides), size__radius=thickness)
    places = (rng.dirichlet([4] * 3, 50) @ corners).view(float).reshape(-1, 2)
    build = dict(size__radius=radius, size__length=1.5, body__mass=10 ** rng.uniform(-2, 2, 50), motor__speed=speed)
    pose = running(world, "mite", *places, **build)[Pose]
    for _ in range(40):
        pose.heading += rng.uniform(-1, 1, 50)
        world.advance()
        assert (((pose.position[:, :2] @ [1, 1j])[:, None] - corners) / sides).imag.min() > 0


@pytest.mark.parametrize("far", [0, 1e4, 5e5])
def test_bodies_side_by_side_walk_as_far_as_a_lone_one_anywhere(play, far):
    world = play(f"world.size = [2e6, 2e6]\n{SOLID}")
    running(world, "mite", (0, far), (1.02, far), (10, far), speed=-0.875)
    assert world.after(seconds=8).tables["mite"][Pose].position[:, 1] - far == pytest.approx([1, 1, 1], abs=1e-6)


@pytest.mark.parametrize(("old", "new"), [(0.5, 2), (2, 0.5)])
def test_a_body_collides_at_the_size_that_it_has_now(play, old, new):
    world = play(SOLID)
    world.put("rock", (0, 0), heading=90, size__length=4, size__radius=0.3)
    mites = running(world, "mite", (0, -3), size__radius=old)
    world.after(seconds=2).tables["mite"].columns["size.radius"][:] = new
    world.after(seconds=1)
    assert mites[Pose].position[0, 1] == pytest.approx(-new - 0.3)


def test_a_body_does_not_squeeze_through_a_gap_that_is_too_narrow(play):
    world = play(SOLID)
    world.put("rock", (-0.95, 0), (0.95, 0))
    mites = running(world, "mite", (0.01, -3))
    assert world.after(seconds=5).count("mite") and mites[Pose].position[0, 1] < 0


@given(
    st.integers(0, 10**6),
    st.sampled_from([0.01, 0.3]),
    st.sampled_from([1, 4, 60]),
    st.sampled_from([0, 0.6]),
    st.sampled_from([1, 3]),
)
def test_no_body_ends_beyond_a_wall(play, seed, thickness, speed, length, substeps):
    """A crowd of all sizes and weights runs at a bent fence that spans the world."""
    world, rng = play(f"world = {{ size = [12, 20], substeps = {substeps} }}\n{SOLID}"), np.random.default_rng(seed)
    xs, ys = np.linspace(-6, 6, 5), rng.uniform(0, 3, 5)
    across, up = np.diff(xs), np.diff(ys)
    middles, headings = np.c_[xs[1:] - across / 2, ys[1:] - up / 2], np.degrees(np.arctan2(-across, up))
    world.put("rock", *middles, heading=headings, size__length=np.hypot(across, up), size__radius=thickness)
    build = dict(size__radius=rng.uniform(0.05, 0.6, 80), size__length=length, body__mass=10 ** rng.uniform(-2, 3, 80))
    places = rng.uniform((-5, -9), (5, -1.5), (80, 2))
    mites = running(world, "mite", *places, heading=rng.normal(0, 40, 80), motor__speed=speed, **build)
    nearest = np.inf
    for _ in range(100):
        x, y, _ = world.after(frames=1).tables["mite"][Pose].position.T
        nearest = min(nearest, (np.interp(x, xs, ys) - y).min())
    assert 0 < nearest < 1.5 and (abs(mites[Pose].position[:, 0]) <= 6).all()
