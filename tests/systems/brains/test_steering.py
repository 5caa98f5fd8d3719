import numpy as np
import pytest

from components.body.motor import Drive
from components.pose import Pose


def scene(steer, more=""):
    return f"""world.size = [200, 200]
    kinds.mite = {{ motor = {{ speed = 4, turn = 360 }}, taste = {{}}, steer = {{ {steer} }} }}
    kinds.crumb = {{ size.radius = 0.1, edible.by = ["mite"] }}
    kinds.rock = {{}}
    {more}"""


def places(world, kind="mite"):
    return world.tables[kind][Pose].position[:, :2]


def test_it_flees_at_top_speed_only_from_what_is_in_sight(play):
    world = play(scene('flee = ["rock"], sight = 4, cruise = 0.25'))
    mites = world.put("mite", (0, 0), (50, 0), heading=-90, outputs=[-1, 0])
    world.put("rock", (0, -3), (50, -5))
    world.after(frames=3)
    assert mites[Drive].pace.tolist() == [4, 1]
    assert np.degrees(mites[Pose].heading) == pytest.approx([-18, -90])


def test_a_flock_lines_up_and_keeps_apart(play):
    world, rng = play(scene('flock = ["mite"], sight = 6, cruise = 0.25')), np.random.default_rng(0)
    mites = world.put("mite", *rng.uniform(0, 6, (12, 2)), heading=rng.uniform(0, 360, 12))
    world.after(seconds=20)
    gaps = np.linalg.norm(places(world)[:, None] - places(world), axis=2)[np.triu_indices(12, 1)]
    assert abs(np.exp(1j * mites[Pose].heading).mean()) > 0.9
    assert gaps.min() > 0.3 and gaps.max() < 12


@pytest.mark.parametrize(("fov", "left"), [(360, 0), (90, 1)])
def test_it_seeks_what_is_in_range_and_view_without_circling_it(play, fov, left):
    world = play(scene(f'seek = ["crumb"], range = 10, fov = {fov}, cruise = 0'))
    world.put("mite", (0, 0), outputs=[-1, 0])
    world.put("crumb", (0.7, -0.2), (0, 50))
    assert world.after(seconds=2).count("crumb") == 1 + left


def test_it_leaves_a_clump_that_tasted_bad(play):
    world = play(scene('seek = ["crumb"], cruise = 0, shun = { within = 4 }'))
    world.put("mite", (0, 0))
    world.put("crumb", (0, 2), (2, 4), (-9, 0), (-9, 2), edible__energy=[-1, -1, 1, 1])
    assert places(world.after(seconds=10), "crumb").tolist() == [[2, 4]]


def test_a_team_takes_up_even_places_before_it_closes_in(play):
    world = play(scene('encircle = { quarry = "rock", radius = 4, slack = 10 }'))
    world.put("rock", (0, 0))
    world.put("mite", (20, 0), (20, 1), (20, 2), (21, 3))
    while np.hypot(*places(world).T).min() > 2 and world.time < 30:
        world.after(frames=1)
    bearings = np.sort(np.degrees(np.arctan2(*places(world).T)))
    assert np.diff(bearings) == pytest.approx([90] * 3, abs=25)


@pytest.mark.parametrize(("informed", "start", "returns"), [(0, 8, True), (0, 60, False), (1, 60, True)])
def test_it_returns_in_season_to_a_site_that_it_knows(play, informed, start, returns):
    site = 'kinds.tree.crop = { kind = "rock", count = 1, every = 40 }'
    world = play(scene('revisit = { sites = "tree", season = 5 }, range = 10, cruise = 0.5', site))
    world.put("tree", (0, 0), crop__phase=0)
    world.put("mite", (0, start), steer__informed=informed)
    assert (np.hypot(*places(world.after(seconds=41))[0]) < 3) == returns


def test_a_follower_keeps_at_heel_and_a_wanderer_off_the_walls(play):
    world = play(scene('follow = ["rock"], wander = 100, margin = 5'))
    world.put("rock", (0, 10))
    world.put("mite", (0, 0), (90, 90))
    furthest = max(abs(places(world.after(frames=1))[1]).max() for _ in range(300))
    assert np.hypot(*(places(world)[0] - [0, 10])) == pytest.approx(2, abs=0.3)
    assert 95 < furthest < 97.5
