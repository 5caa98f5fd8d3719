"""Percepts against places worked out by hand, and the brain against weights set by hand and a plain numpy twin."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from components.brains.attention import Attention
from components.brains.memory import Memory
from components.brains.percepts import sorts
from components.genomes.fitting import BodyPlan, fitted
from components.pose import Pose
from systems.brains.networks.perception import AHEAD, FEATURES, LEFT, METRES, SORT, Perception

EYE = 'columns = 18, fov = 180, range = 20, renderer = "rays", channels = "kinds", sees = ["nut", "rock"]'
SCENE = f"""
world = {{ size = [200, 200], edges = "wrap" }}
kinds.nut = {{ size.radius = 0.3, look.color = "yellow" }}
kinds.rock = {{ look.color = "blue" }}
kinds.bell.voice = {{ every = 0.1 }}
kinds.wave.wave = {{}}
[kinds.owl]
motor = {{ speed = 2, turn = 1800 }}
eyes.left = {{ {EYE}, yaw = 90 }}
eyes.right = {{ {EYE}, yaw = -90 }}
ears = {{ left = {{ side = 90, hold = 0 }}, right = {{ side = -90, hold = 0 }} }}
memory = {{ nodes = 3, label = 1, places = {{ unit = 10, period = 8 }} }}
compass = {{}}
brain = {{ type = "attention", hidden = 3, context = 2 }}
"""
REAR = "rear = { side = 180, hold = 0 }, "


def owl(world, *places, weights=(), **columns):
    """An owl whose weights are 0, but for some given as (array, row, column, value). By default it stands."""
    heredity = world.heredity("owl")
    genome = {name: 0 * values for name, values in heredity.random(np.random.default_rng(0)).items()}
    for name, row, column, value in weights or [("action", "nearest.ahead", "toward", -1)]:
        rows, columns_ = heredity.encoding.axes[name]
        genome[name][rows.index(row), column if isinstance(column, int) else columns_.index(column)] = value
    return world.put("owl", *places or [(0, 0)], genomes=[genome], outputs=[0] * 5 + [-1, 0], **columns)


def percepts(world):
    """The first owl's, as rows of the array."""
    table = world.tables["owl"]
    perception = Perception(table.kind, 8.0)
    found = np.zeros((len(table), *perception.shape), np.float32)
    return found[0, : perception.read(table, found)[0]]


def told(world):
    """The first owl's percepts but for "straight on": each a sort, degrees to the left, and metres."""
    names = list(sorts(world.tables["owl"].kind))
    return [
        (names[int(each[SORT])], round(np.degrees(np.arctan2(each[LEFT], each[AHEAD]))), round(float(each[METRES]), 1))
        for each in percepts(world)[1:]
    ]


def at(degrees, metres):
    return -metres * np.sin(np.radians(degrees)), metres * np.cos(np.radians(degrees))


def test_a_thing_is_one_percept_at_its_columns_bearing_even_between_two_eyes(play):
    world = play(SCENE)
    owl(world)
    world.put("nut", at(35, 10.3), at(-124, 5.3), at(90, 30))
    world.put("rock", at(0, 1.5))
    assert told(world.after(frames=1)) == [("seen.nut", 35, 10), ("seen.nut", -125, 5), ("seen.rock", 0, 1)]


def test_what_is_hidden_or_silenced_is_no_percept(play):
    world = play(SCENE.replace("hidden = 3", 'silence = ["eyes.*.rock.*"], hidden = 3'))
    owl(world)
    world.put("nut", at(35, 10))
    world.put("rock", at(35, 3))
    assert told(world.after(frames=1)) == []


def test_a_colour_eye_gives_colours_and_judges_distance_by_width(play):
    world = play(SCENE.replace('channels = "kinds", sees = ["nut", "rock"]', 'channels = "color"'))
    owl(world)
    world.put("rock", at(45, 9))
    assert told(world.after(frames=1)) == [("seen.color", 45, 20)]
    assert percepts(world)[1, FEATURES + 5 :][:3] == pytest.approx(np.subtract((0, 0, 191), (153, 178, 229)) / 255)


@pytest.mark.parametrize(("more", "bearing", "heard"), [("", 40, 40), ("", 140, 40), (REAR, 140, 140)])
def test_two_ears_tell_left_from_right_and_a_third_front_from_back(play, more, bearing, heard):
    world = play(SCENE.replace("ears = { ", "ears = { " + more))
    owl(world, size__radius=0.01)
    world.put("bell", at(bearing, 8))
    assert [each[:2] for each in told(world.after(frames=8))] == [("heard.0", heard)]


def test_a_node_is_a_place_with_a_bearing_and_an_age_also_over_a_wrapped_edge(play):
    world = play(SCENE)
    add = [("action", "nearest.ahead", "toward", -1), ("action", "nearest.ahead", "memory.add", 1)]
    owls = owl(world, (99, 0), weights=add)
    world.after(frames=2)
    owls[Pose].position[0, :2], owls[Pose].heading = (-98, 4), np.pi / 2  # It faces west, 3 m east and 4 m north of it.
    assert told(world.after(seconds=2)) == [("place", 53, 5)]
    assert percepts(world)[1, FEATURES + 4 :][:3] == pytest.approx([1, 0, np.exp(-0.25)], abs=1e-6)


@pytest.mark.parametrize(("within", "kept"), [(0, [0, 3, 9]), (4, [0, 9])])
def test_no_place_is_added_near_another(play, within, kept):
    world = play(SCENE.replace("unit = 10", f"within = {within}, unit = 10"))
    owls = owl(world)
    for metres in (0, 3, 9):
        owls[Pose].position[0, 1], owls[Memory].outputs[0, 1] = metres, 1
        world.after(frames=2)
    assert sorted(owls[Memory].stamps[owls[Memory].visited > 0][:, 1]) == pytest.approx(kept)


def test_it_attends_to_the_best_percept_and_steers_relative_to_that(play):
    world = play(SCENE)
    nearest_nut = [("gaze", "seen.nut.is", "score", 9), ("gaze", "seen.nut.far", "score", -1)]
    for arena_x, aside in ((0, 0), (60, 3)):
        owls = owl(world, (arena_x, 0), weights=[*nearest_nut, ("action", "seen.nut.is", "aside", aside)])
        world.put("nut", np.add(at(-25, 6.3), (arena_x, 0)), np.add(at(65, 9), (arena_x, 0)))
        world.put("rock", np.add(at(125, 3), (arena_x, 0)))
    world.after(frames=1)
    assert owls[Attention].gaze[0] == pytest.approx(at(-25, 6), abs=1e-3)
    world.after(frames=1)
    assert np.degrees(owls[Pose].heading) == pytest.approx([-25, -25 + np.degrees(np.arctan2(1, 28 / 36))], abs=1e-3)


@pytest.mark.parametrize(("linger", "frames"), [(0, 0), (0.5, 5)])
def test_an_attended_thing_can_linger_once_out_of_sight(play, linger, frames):
    world = play(SCENE.replace("hidden = 3", f"linger = {linger}, hidden = 3"))
    owls = owl(world, weights=[("gaze", "seen.nut.is", "score", 9)])
    nuts = world.put("nut", at(15, 10.3))
    world.after(frames=1)
    nuts[Pose].position[0, :2] = 80, 80
    spots = [owls[Attention].gaze[0] + owls[Pose].position[0, :2] for _ in range(8) if world.after(frames=1)]
    assert [np.allclose(spot, at(15, 10), atol=1e-3) for spot in spots] == [True] * frames + [False] * (8 - frames)


@given(st.integers(0, 10**6))
def test_the_kernels_agree_with_plain_numpy(play, seed):
    world, rng = play(SCENE), np.random.default_rng(seed)
    genome = {name: 3 * values for name, values in world.heredity("owl").random(rng).items()}
    owls = world.put("owl", (0, 0), genomes=[genome], heading=rng.uniform(-180, 180))
    for kind in ("nut", "rock", "bell"):
        world.put(kind, *rng.uniform(-12, 12, (3, 2)))
    found, sizes = percepts(world.after(frames=5)), [len(each) for each in sorts(owls.kind).values()]
    plain = owls.inputs[0, [name.startswith(("compass", "memory.here", "memory.next")) for name in owls.senses]]

    def squash(x):
        x = np.clip(x, -3, 3)
        return x * (27 + x * x) / (27 + 9 * x * x)

    kinds, features = found[:, SORT].astype(int), np.zeros((len(found), sum(sizes)))
    for row, sort in enumerate(kinds):
        features[row, sum(sizes[:sort]) :][: sizes[sort]] = found[row, FEATURES:][: sizes[sort]]
    levels = np.c_[features, np.tile(plain, (len(found), 1))] @ genome["gaze"]
    ways = found[:, AHEAD] + 1j * found[:, LEFT]
    spots = (ways * found[:, METRES])[1:]
    company = (64 / (64 + abs(spots - spots[:, None]) ** 2) - np.eye(len(spots))) * genome["company"][
        np.ix_(kinds[1:], kinds[1:])
    ]
    best = (squash(levels[:, :-1]) @ genome["score"] + levels[:, -1] + np.r_[0, 2 * company.sum(1)]).argmax()
    relations, nearest = np.zeros((len(sizes), 4)), np.eye(len(sizes))[0]
    for row in range(1, len(found)):
        nearest[kinds[row]] = max(nearest[kinds[row]], found[row, FEATURES + 2])
        if row != best:
            way = (ways[row] * found[row, METRES] - ways[best] * found[best, METRES]) / ways[best]
            apart = abs(way) + 1e-6
            weight, further = 6 * np.exp(-apart / 8), min(apart / 8, 1.5) - min(found[best, METRES] / 8, 1.5)
            relations[kinds[row]] += weight * way.real / apart, weight * way.imag / apart, weight / 2, 3 * further
    sums = np.r_[features[best], plain, relations.ravel() @ genome["context"], nearest] @ genome["action"]
    results = squash(sums[:-3] + squash(sums[-3:]) @ genome["output"] + np.eye(len(sums) - 3)[-2])
    way = complex(*results[-2:]) * ways[best]
    motor = 2 * np.clip(1.3 * way.real, 0, 1) - 1, np.angle(way) / np.pi * (1 if best else abs(np.angle(way)) * 0.1 / 2)
    assert owls.outputs[0] == pytest.approx([*results[:5], *motor], abs=2e-3)


def test_what_it_attends_to_holds_nothing_of_an_earlier_percept(play):
    """Else a resumed run, which has no earlier percepts, ends on another `state_hash`."""
    world = play(SCENE)
    owls = owl(world, weights=[("action", "nearest.ahead", "toward", -1), ("gaze", "heard.0.is", "score", 9)])
    nuts = world.put("nut", at(15, 10))
    world.after(frames=1)
    nuts[Pose].position[0, :2] = 80, 80
    world.put("bell", at(0, 5))
    world.after(frames=5)
    assert owls[Attention].attended[0, 1] == 1 and owls[Attention].attended[0, 0] == 3
    assert not owls[Attention].attended[0, 5:].any()


@pytest.mark.parametrize("bearing", [25, 125])
def test_a_velocity_motor_goes_at_once_to_what_it_attends_to_also_behind(play, bearing):
    world = play(SCENE.replace("turn = 1800", 'type = "velocity"'))
    owls = owl(world, weights=[("gaze", "seen.nut.is", "score", 9)])
    owls.outputs[:] = 0
    world.put("nut", at(bearing, 10))
    world.after(frames=2)
    assert owls[Pose].velocity[0, :2] == pytest.approx(at(bearing, 2), abs=1e-3)


def test_a_camera_gives_a_things_colour_and_not_its_shadows(play):
    camera = 'columns = 45, rows = 40, fov = 90, height = 1, renderer = "rays"'
    world = play(SCENE.replace(f"{EYE}, yaw = 90", camera).replace(f"eyes.right = {{ {EYE}, yaw = -90 }}", ""))
    owl(world)
    world.put("rock", at(0, 3))
    world.after(frames=1)
    assert [each[:2] for each in told(world)] == [("seen.color", 0)]
    red, green, blue = 128 + 255 * percepts(world)[1, FEATURES + 5 :][:3]  # Against the grey ground.
    assert (red, green) == pytest.approx((0, 0), abs=1e-3) and blue > 150  # The light on it varies.


def test_a_lingering_thing_is_sensed_from_where_the_creature_is_now(play):
    world = play(SCENE.replace("hidden = 3", "linger = 2, hidden = 3").replace("turn = 1800", "turn = 90"))
    owls = owl(world, weights=[("gaze", "seen.nut.is", "score", 9)])
    nuts = world.put("nut", at(65, 10.3))
    world.after(frames=1)
    nuts[Pose].position[0, :2] = 80, 80
    world.after(frames=15)
    far = np.hypot(*(at(65, 10) - owls[Pose].position[0, :2])) / 5  # The eye's 20 m read as 4.
    assert far < 1.6
    assert owls[Attention].attended[0, 1:5] == pytest.approx([1, far - 1, 2 / (1 + 4 * far**2), 0.5], abs=1e-3)


@pytest.mark.parametrize(
    ("parts", "key", "remedy"),
    [
        ("motor = {}, compass = {}", "", "nothing to attend to"),
        ("motor = {}, ears.left = {}, brain.linger = 2", "linger", "give the kind `eyes`"),
        ('motor.type = "switch", ears.left = {}', "", 'set `motor.type` to "drive"'),
    ],
)
def test_a_body_that_it_cannot_work_in_is_refused(play, parts, key, remedy):
    world = play(f'kinds.owl = {{ {parts}, brain.type = "attention" }}')
    kind = world.scene.kinds["owl"]
    assert [(where, remedy in why) for where, why in kind["brain"].problems(kind, world.scene)] == [(key, True)]


def test_weights_follow_their_percepts_into_another_body(play):
    before = play(SCENE)
    changed = SCENE.replace("columns = 18", "columns = 7").replace('"nut", "rock"', '"owl", "nut"')
    after = play(
        changed.replace("compass", "clock").replace("eyes.left", "eyes.port").replace("nodes = 3", "nodes = 5")
    )
    old = before.heredity("owl").random(np.random.default_rng(0))
    notes = []
    [new] = fitted([old], BodyPlan.of(before.scene.kinds["owl"]), after.scene.kinds["owl"], notes.append)
    assert notes[1:] == [
        "added, with no weight yet: clock.cos, clock.sin, seen.owl.*",
        "dropped, with their links: compass.east, compass.north, seen.rock.*",
    ]
    was, now = (world.heredity("owl").encoding.axes["action"][0] for world in (before, after))
    for name in ("seen.nut.far", "heard.0.near", "place.fresh", "memory.here.0", "context.1"):
        assert new["action"][now.index(name)].tolist() == old["action"][was.index(name)].tolist()
    assert not new["action"][now.index("seen.owl.far")].any()


@pytest.mark.parametrize(("motor", "output"), [("drive", "speed"), ("throttle", "accelerate"), ("velocity", "north")])
def test_the_drawn_network_gives_the_motor_the_weights_that_move_it(play, motor, output):
    world = play(SCENE.replace("turn = 1800", f'type = "{motor}"'))
    encoding = world.heredity("owl").encoding
    genome = {name: 0 * values for name, values in encoding.random(np.random.default_rng(0)).items()}
    rows, columns = encoding.axes["action"]
    genome["action"][rows.index("nearest.ahead"), columns.index("toward")] = 2
    assert [encoding.actions[target] for target in encoding.circuit(genome).target] == [f"motor.{output}"]
