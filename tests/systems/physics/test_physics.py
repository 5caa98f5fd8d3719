import numpy as np
import pytest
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


@pytest.mark.parametrize("crowd", [1000, 4])
def test_handing_over_only_bodies_that_could_touch_equals_a_bullet_world_that_holds_them_all(play, monkeypatch, crowd):
    monkeypatch.setattr("systems.physics.colliding.CROWD", crowd)  # With 4, they are dealt among four Bullet worlds.
    monkeypatch.setattr("components.space.bullet.PLOT", 1)
    world, rng = play(f'world.edges = "open"\n{SOLID}'), np.random.default_rng(3)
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
    for _ in range(16):
        for path, heading in zip(paths, headings, strict=True):
            path.node().set_linear_velocity((-2 * np.sin(heading), 2 * np.cos(heading), 0))
        physics.do_physics(0.1, 0)
    world.after(frames=16)
    expected = np.array([tuple(path.get_pos()) for path in paths])
    unhindered = places + 3.2 * np.stack([-np.sin(headings), np.cos(headings)], 1)
    assert abs(expected[:, :2] - unhindered).max() > 1
    assert mites[Pose].position == pytest.approx(expected, abs=0.02)
