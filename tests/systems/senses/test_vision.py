"""Eyes against pixels worked out by hand, and against a plain ray tracer that culls nothing."""

from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from components.pose import Pose
from components.senses.eye import Eye
from components.space.shapes import Shapes
from systems.senses.sight.outlook import Outlook
from systems.senses.sight.retina import picture
from systems.senses.vision import Vision

SKY, GROUND, SHADOW = (153, 178, 229), (128, 128, 128), (77, 77, 77)
LEGS = (files("content") / "lib/ant-look.toml").read_text()
THINGS = """
[kinds.ball]
look.color = "#c86400"
[kinds.rock]
look.color = "blue"
size.radius = 1
[kinds.zone]
look = { color = "red", flat = true }
size.radius = 2
"""


@pytest.fixture(params=["rays", "texture"])
def stage(request, play):
    """A world with one `owl` at the origin, facing +y, whose eye has the given settings."""

    def build(eye, more="", **options):
        world = play(f'{more}\nkinds.owl.eyes.one = {{ {eye}, renderer = "{request.param}" }}\n{THINGS}', **options)
        world.put("owl", (0, 0))
        return world

    return build


def see(world, kind="owl"):
    Vision().process(world)
    return world.tables[kind].inputs.copy()


def image(world, kind="owl", path="eyes.one", row=0):
    return picture(world, world.tables[kind], path, see(world, kind)[row], row).astype(int)


def test_a_pixel_worked_out_by_hand(stage):
    world = stage("columns = 3, rows = 3, height = 0.8")
    world.put("ball", (0, 5))
    # The level ray passes 0.3 above the centre of a ball of radius 0.5, so the light is 0.75 + 0.25 * 0.6.
    assert image(world).tolist() == [[[*SKY]] * 3, [[*SKY], [180, 90, 0], [*SKY]], [[*GROUND]] * 3]
    expected = np.zeros((3, 3, 3))
    expected[1, 1] = (np.array([180, 90, 0]) - SKY) / 255
    assert see(world)[0] == pytest.approx(expected.ravel())


def test_nearness_is_measured_to_the_surface_and_ends_at_the_range(stage):
    world = stage('columns = 3, rows = 3, height = 0.8, range = 10, channels = "nearness"')
    ball = world.put("ball", (0, 5))
    assert see(world)[0] == pytest.approx([0, 0, 0, 0, 1 - (5 - 0.4) / 10, 0, 0, 0, 0], abs=1e-5)
    ball[Pose].position[0, 1] = 10.5
    assert not see(world).any()


def test_column_zero_is_on_the_left_and_the_mount_turns_and_moves_the_eye(stage):
    world = stage('columns = 3, fov = 270, yaw = 90, offset = [1, 2], range = 10, channels = "nearness", wide = false')
    world.put("ball", (1, -3), (-6, 2))  # From an eye at (1, 2) that faces -x: 5 m to its left, and 7 m ahead.
    assert see(world)[0] == pytest.approx([0.55, 0.35, 0], abs=1e-5)


@pytest.mark.parametrize("order", [("ball", "rock"), ("rock", "ball")])
def test_the_nearer_thing_hides_the_farther_even_if_it_has_no_channel(stage, order):
    world = stage('columns = 1, fov = 10, range = 10, channels = "kinds", sees = ["owl", "ball"]')
    world.put(order[0], (0, 4))
    world.put(order[1], (0, 8))
    assert see(world)[0] == pytest.approx([0, 0.65 if order[0] == "ball" else 0], abs=1e-5)


def test_a_planar_eye_misses_nothing_between_its_rays_or_below_them(stage):
    settings = 'columns = 5, height = 3, range = 15, channels = "nearness"'
    wide, thin = stage(settings), stage(settings + ", wide = false")
    bearings = np.radians(np.linspace(-44.9, 44.9, 61))
    for world in (wide, thin):
        for arena, bearing in enumerate(bearings, 1):
            world.put("owl", (0, 0), arena=arena)
            world.put("ball", (12 * np.sin(bearing), 12 * np.cos(bearing)), arena=arena, size__radius=0.05)
    assert see(wide)[1:].max(1) == pytest.approx(np.full(61, 0.2), abs=0.015)
    assert (see(wide)[1:].argmax(1) == (np.degrees(bearings) + 45) // 18).all()
    assert see(thin).any(1).sum() <= 5


@pytest.mark.parametrize("apart", [0, 1e-6])
def test_what_stands_on_its_own_spot_is_seen_ahead(stage, apart):
    world = stage('columns = 4, fov = 360, channels = "nearness"')
    world.put("ball", (0, apart))
    assert see(world)[0] == pytest.approx([0, 1, 1, 0])


def test_from_inside_a_thing_it_fills_the_side_where_its_centre_is(stage):
    world = stage('columns = 4, fov = 360, channels = "nearness"')
    world.put("rock", (0.3, 0))
    assert see(world)[0].tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(("setting", "below"), [("shadows = true", SHADOW), ("shadows = false", GROUND)])
def test_a_shadow_lies_on_the_ground_under_its_owner(stage, setting, below):
    world = stage(f"columns = 1, rows = 3, fov = 10, height = 2, pitch = -45, {setting}")
    world.put("ball", (0, 2))[Pose].position[0, 2] = 5
    assert image(world)[:, 0].tolist() == [[*GROUND], [*below], [*GROUND]]


def test_a_creature_sees_its_own_shadow_but_not_itself(stage):
    world = stage("columns = 1, rows = 3, vertical_fov = 180", 'kinds.owl.look.color = "red"')
    assert image(world)[:, 0].tolist() == [[*SKY], [*SKY], [*SHADOW]]


def test_a_flat_thing_is_paint_on_the_ground_and_hides_nothing(stage):
    camera = stage("columns = 1, rows = 3, fov = 20, height = 2, pitch = -30")
    camera.put("zone", (0, 3))  # The rays land at 11.3, 3.5 and 1.7 m.
    assert image(camera)[:, 0].tolist() == [[*GROUND], [255, 0, 0], [255, 0, 0]]
    for sees, expected in [('"ball"', [0.25]), ('"ball", "zone"', [0, 0.9])]:
        fan = stage(f'columns = 1, fov = 5, range = 10, channels = "kinds", sees = [{sees}]')
        fan.put("zone", (0, 3))
        fan.put("ball", (0, 8))
        assert see(fan)[0] == pytest.approx(expected, abs=1e-5)


def test_a_glow_is_visible(stage):
    world = stage("columns = 1, fov = 5")
    world.put("ball", (0, 5), look__glow=1)
    assert image(world).tolist() == [[[191, 191, 191]]]


def test_each_creature_has_its_own_field_of_view(stage):
    world = stage('columns = 2, range = 10, channels = "nearness", wide = false')
    world.put("owl", (0, 0), eyes__one__fov=360)
    world.put("ball", (5, 0))
    assert see(world) == pytest.approx(np.array([[0, 0], [0, 0.55]]), abs=1e-5)


@pytest.mark.parametrize(("edges", "expected"), [("wrap", 0.55), ("walls", 0)])
def test_sight_crosses_a_wrapped_edge(stage, edges, expected):
    world = stage('columns = 1, fov = 5, range = 10, channels = "nearness"', f'world.edges = "{edges}"')
    world.tables["owl"][Pose].position[0, 1] = 48
    world.put("ball", (0, -47))
    assert see(world)[0] == pytest.approx([expected], abs=1e-5)


def test_no_eye_sees_another_arena_or_tile(stage):
    world = stage("columns = 7, rows = 5", arenas=1024)
    world.put("owl", *[(0, 0)] * 1023, arena=np.arange(1, 1024))
    filled = np.random.default_rng(0).random(1024) < 0.5
    world.put("rock", *[(0, 1.02)] * filled.sum(), arena=filled.nonzero()[0])
    seen = see(world)
    assert not seen[~filled].any()
    assert seen[filled].reshape(-1, 35, 3).any(2).all()  # It overflows every edge of the picture.
    assert (seen[filled] == seen[filled][0]).all()


def test_a_stereo_pair_recovers_a_distance(stage):
    eye = "columns = 201, rows = 3, fov = 40"
    world = stage(f"{eye}, offset = [-0.3, 0]", f"kinds.owl.eyes.two = {{ {eye}, offset = [0.3, 0] }}")
    ball = world.put("ball", (0, 0))
    for distance in (3, 5, 8):
        ball[Pose].position[0, :2] = 0.2, distance
        columns = [np.flatnonzero(retina.any(1)).mean() for retina in see(world).reshape(2, 3, 201, 3)[:, 1]]
        left, right = np.tan(np.radians((np.array(columns) - 100) * 40 / 201))
        assert 0.6 / (left - right) == pytest.approx(distance, rel=0.04)


def test_a_picture_of_kinds_shows_their_colours(stage):
    world = stage('columns = 3, range = 10, channels = "kinds", sees = ["ball", "rock"]')
    world.put("rock", (0, 3))
    assert image(world).tolist() == [[[0, 0, 0], [0, 0, round(255 * (0.25 + 0.75 * 0.8))], [0, 0, 0]]]


@pytest.mark.parametrize(("silence", "drawn"), [("eyes", 0), ("eyes.one.*", 0), ("eyes.one.0.0", 1)])
def test_an_eye_that_is_wholly_silenced_is_not_drawn(play, silence, drawn):
    world = play(f"""[kinds.owl]
        eyes.one = {{ columns = 3, renderer = "rays" }}
        motor = {{}}
        brain.silence = ["{silence}"]
        {THINGS}""")
    world.put("owl", (0, 0)).inputs[:] = 1
    world.put("ball", (0, 5))
    assert see(world)[0, :9].any() == drawn
    assert len(world.resource(Outlook, "owl").sockets) == drawn


def traced(world, row):
    """(rows, columns, 3) colours and (rows, columns) distances for one ant; None if its eye is inside something."""
    table = world.tables["ant"]
    eye, pose, scenery = table[Eye], table[Pose], world.resource(Shapes).gather()
    fov, origin = eye.fov[row], pose.position[row] + (0, 0, eye.height)
    top, bottom = np.clip(eye.pitch + np.array([0.5, -0.5]) * fov * eye.rows / eye.width, -90, 90)
    up = np.radians(top + (bottom - top) * (np.arange(eye.rows) + 0.5) / eye.rows)[:, None]
    left = pose.heading[row] + np.radians(eye.yaw + fov / 2 - fov * (np.arange(eye.width) + 0.5) / eye.width)
    rays = np.stack(np.broadcast_arrays(-np.sin(left) * np.cos(up), np.cos(left) * np.cos(up), np.sin(up)), -1)
    colors, depths = np.where(rays[..., 2:] < -1e-6, GROUND, SKY) * 1.0, np.full(rays.shape[:2], eye.range)

    def off_axis(points, a, b):
        return points - a - np.clip((points - a) @ (b - a) / ((b - a) @ (b - a) + 1e-18), 0, 1)[..., None] * (b - a)

    def paint(depth, color):
        nearer = (depth > 0) & (depth < depths)
        depths[nearer], colors[nearer] = depth[nearer], np.broadcast_to(color, colors.shape)[nearer]

    def first_root(directions, centre, radius):
        a, b = (directions**2).sum(-1), directions @ centre
        return (b - np.sqrt(b * b - a * (centre @ centre - radius**2))) / a

    for capsule, owner in zip(scenery.capsules, scenery.owners(), strict=True):
        a, b, radius = capsule["a"] - origin, capsule["b"] - origin, float(capsule["radius"])
        rgb = capsule["color"] >> np.array([16, 8, 0]) & 255
        if np.hypot(*(scenery.places[owner] - origin)[:2]) > capsule["within"]:
            continue
        if capsule["flat"] or (capsule["shadow"] and eye.channels == "color"):
            depth = ((1e-3 / (2 + radius) if capsule["flat"] else 1e-3) - eye.height) / rays[..., 2]
            covered = np.linalg.norm(off_axis(rays[..., :2] * depth[..., None], a[:2], b[:2]), axis=-1) <= radius
            paint(np.where(covered, depth, np.nan), rgb if capsule["flat"] else SHADOW)
        if capsule["flat"] or scenery.things["id"][owner] == table.id[row]:
            continue
        if np.linalg.norm(off_axis(np.zeros(3), a, b)) < radius:
            return None
        axis = (b - a) / np.linalg.norm(b - a)
        side = first_root(rays - (rays @ axis)[..., None] * axis, a - a @ axis * axis, radius)
        side[~(abs((rays * side[..., None] - (a + b) / 2) @ axis) < np.linalg.norm(b - a) / 2)] = np.nan
        for depth in (side, first_root(rays, a, radius), first_root(rays, b, radius)):
            paint(depth, rgb * (0.75 + 0.25 * off_axis(rays * depth[..., None], a, b)[..., 2:] / radius))
    return colors, depths


@given(
    st.sampled_from([(10, 10), (30, 30), (55, 55), (17, 9), (3, 41), (64, 2)]),
    st.sampled_from([20, 90, 119, 180, 270, 360]),
    st.sampled_from([-70, -20, 0, 15]),
    st.sampled_from([0, 45, 180]),
    st.sampled_from(["color", "color", "nearness"]),
    st.integers(0, 1000),
)
def test_both_renderers_agree_with_a_plain_ray_tracer(play, size, fov, pitch, yaw, channels, seed):
    pictures = []
    for renderer in ("rays", "texture"):
        eye = (
            f'columns = {size[0]}, rows = {size[1]}, fov = {fov}, pitch = {pitch}, yaw = {yaw}, channels = "{channels}"'
        )
        world = play(
            f'kinds.ant.eyes.one = {{ {eye}, height = 0.8, range = 7, renderer = "{renderer}" }}{THINGS}{LEGS}'
        )
        rng = np.random.default_rng(seed)
        for kind, count, length in [("ant", 4, 0), ("ball", 6, 0), ("rock", 2, 5), ("zone", 1, 3)]:
            world.put(kind, *rng.normal(0, 3, (count, 2)), heading=rng.uniform(0, 360, count), size__length=length)
        pictures.append(see(world, "ant"))
    assert (abs(pictures[0] - pictures[1]) > 1.01 / 255).sum() <= 6  # Two pixels may lie on a silhouette.
    for row in range(2):
        with np.errstate(all="ignore"):
            truth = traced(world, row)
        if truth and channels == "color":
            assert (abs(image(world, "ant", row=row) - truth[0]) > 1).any(2).sum() <= 1
        elif truth:
            assert (abs(pictures[1][row] - (1 - truth[1].ravel() / 7)) > 1e-3).sum() <= 1
