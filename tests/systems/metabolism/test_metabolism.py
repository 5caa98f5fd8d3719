import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from components.food import Metabolism
from components.pose import Pose
from components.senses.bearings import Taste
from systems.upkeep.spawning import stock

SCENE = """
kinds.mite = { metabolism = { energy = 2, capacity = 10, gain = 2 }, motor.speed = 30, taste = {} }
kinds.slug = { metabolism.energy = 2, mouth.every = 1 }
kinds.crumb = { size.radius = 0.3, edible.by = ["mite", "slug"] }
kinds.fly.prey = { of = ["mite"], within = 1.25, drops.crumb = 3, scatter = 1.5 }
measures = { food.ate = "crumb", net.gained = "crumb", bad.harmed = "crumb", flies.caught = "fly" }
evolution.mite.realtime = {}
"""
STILL = [-1, 0]


def energies(world, kind):
    return world.tables[kind][Metabolism].energy.tolist()


def test_a_creature_starves_when_its_energy_runs_out_but_not_in_an_episode(play):
    scene = "kinds.mite.metabolism = { energy = 2, drain = 1 }"
    world, episode = play(scene), play(scene, realtime=False)
    world.put("mite", (0, 0))
    episode.put("mite", (0, 0))
    assert world.after(seconds=1.9).count("mite") == 1
    assert world.after(frames=1).count("mite") == 0
    assert episode.after(seconds=3).count("mite") == 1


def test_food_goes_once_to_the_nearest_mouth(play):
    world = play(SCENE)
    world.put("slug", (0.49, 0), (10.6, 0))
    world.put("mite", (-0.5, 0), (10.1, 0), (0, 0.5), outputs=STILL)
    world.put("crumb", (0, 0), (10, 0), (0, 1.31))
    world.after(frames=3)
    assert (energies(world, "slug"), energies(world, "mite"), world.count("crumb")) == ([3, 2], [2, 4, 2], 1)


@given(st.integers(0, 10**6))
def test_in_a_crowd_what_is_gained_is_what_was_eaten(play, seed):
    world, rng = play(SCENE), np.random.default_rng(seed)
    world.put("slug", *rng.uniform(0, 4, (10, 2)))
    world.put("mite", *rng.uniform(0, 4, (3, 2)), outputs=STILL, metabolism__capacity=1e6)
    world.put("crumb", *rng.uniform(0, 4, (40, 2)))
    world.after(frames=2)
    assert sum(energies(world, "slug")) - 20 + (sum(energies(world, "mite")) - 6) / 2 == 40 - world.count("crumb") > 0


def test_a_fast_eater_eats_along_its_path_and_no_more_than_it_can_hold(play):
    world = play(SCENE)
    mites = world.put("mite", (0, 0), outputs=[1, 0])
    world.put("crumb", (0.7, 1.5), (0, 1), (0.9, 1.5), edible__energy=[5, -0.5, 1])
    world.after(frames=1)
    assert (energies(world, "mite"), world.count("crumb")) == ([10], 1)
    assert mites.columns["measures"].tolist() == [[2, 4.5, 1, 0]]


def test_a_mouth_takes_one_item_at_a_time(play):
    world = play(SCENE)
    world.put("slug", (0, 0))
    world.put("crumb", (0.1, 0), (0.2, 0), (0.3, 0))
    assert [world.after(frames=frames).count("crumb") for frames in (1, 9, 1, 10)] == [2, 2, 1, 0]


def test_taste_holds_the_last_meal(play):
    world = play(SCENE)
    mites = world.put("mite", (0, 0), outputs=STILL)
    world.put("crumb", (0, 0), edible__energy=-0.5)
    world.after(seconds=1)
    assert mites[Taste].inputs.tolist() == [[-0.5]]


def test_a_taste_can_fade(play):
    world = play(SCENE.replace("taste = {}", "taste.hold = 2"))
    mites = world.put("mite", (0, 0), outputs=STILL)
    world.put("crumb", (0, 0), edible__energy=-0.5)
    world.after(frames=2 + 20)
    assert mites[Taste].inputs[0, 0] == pytest.approx(-0.5 / np.e)


def test_prey_is_caught_once_and_turns_into_three_items(play):
    world = play(SCENE.replace('by = ["mite", "slug"]', 'by = ["slug"]'))
    mites = world.put("mite", (1.2, 0), (-1.1, 0), outputs=STILL)
    world.put("fly", (0, 0), (0, 3))
    world.after(frames=2)
    assert (world.count("fly"), world.count("crumb")) == (1, 3)
    assert np.hypot(*world.tables["crumb"][Pose].position[:, :2].T).max() <= 1.5
    assert mites.columns["measures"][:, 3] == pytest.approx([0, 1])


def in_every_arena(world, kind, *places, **columns):
    return world.put(kind, *places * world.arenas, arena=np.arange(world.arenas).repeat(len(places)), **columns)


def test_a_tie_falls_by_lot_whoever_is_older(play):
    world = play(SCENE, arenas=400)
    in_every_arena(world, "slug", (0.5, 0))
    in_every_arena(world, "mite", (-0.5, 0), outputs=STILL)
    in_every_arena(world, "crumb", (0, 0))
    slugs, mites = np.array(energies(world.after(frames=1), "slug")) > 2, np.array(energies(world, "mite")) > 2
    assert (slugs != mites).all() and 160 < slugs.sum() < 240


@pytest.mark.parametrize("rule", ['prey.of = ["a"]', 'edible.by = ["a"]'])
def test_of_two_that_take_each_other_one_survives(play, rule):
    world = play(f"kinds.a = {{ {rule} }}", arenas=400)
    survivors = in_every_arena(world, "a", (0, 0), (0.5, 0))
    world.after(frames=1)
    assert survivors.arena.tolist() == list(range(400)) and 160 < (survivors[Pose].position[:, 0] > 0).sum() < 240


def test_a_mouth_limits_catches_too(play):
    world = play('kinds.hawk.mouth.every = 10\nkinds.bird.prey = { of = ["hawk"], within = 5 }')
    world.put("hawk", (0, 0))
    world.put("bird", *[(1, 0)] * 50)
    assert [world.after(seconds=seconds).count("bird") for seconds in (10, 0.1)] == [49, 48]


@pytest.mark.parametrize(
    "food", ['edible.by = ["cow"]', 'prey.of = ["cow"]', 'pasture = { by = ["cow"], amount = 0.1 }']
)
@pytest.mark.parametrize("order", ["ab", "ba"])
def test_of_two_kinds_in_reach_the_nearer_is_taken(play, food, order):
    world = play("kinds.cow = { mouth = {}, grazer = {} }\n" + "".join(f"kinds.{n} = {{ {food} }}\n" for n in order))
    world.put("cow", (0, 0))
    world.put("a", (0.3, 0))
    world.put("b", (0.2, 0))
    assert (world.after(frames=1).count("a"), world.count("b")) == (1, 0)


RIVALS = [
    'kinds.red = { body = {}, motor.speed = 3, steer.seek = ["blue", "nut"], prey.of = ["blue"], mouth = {} }',
    'kinds.blue = { body = {}, motor.speed = 3, steer.seek = ["red", "nut"], prey.of = ["red"], mouth = {} }',
    'kinds.nut.edible.by = ["red", "blue"]',
    'spawn.red = { kind = "red", count = 2, at = [-3, -1], spacing = [0, 2], heading = -90 }',
    'spawn.blue = { kind = "blue", count = 2, at = [3, -1], spacing = [0, 2], heading = 90 }',
    'spawn.nut = { kind = "nut", at = [0, 1] }',
]


@given(st.permutations(RIVALS), st.integers(0, 10**6))
def test_the_order_of_a_file_favours_nobody(play, lines, seed):
    """Two sides that mirror each other fight 600 duels, which is 300 ± 12 wins each."""
    world = play("\n".join(lines).replace("prey.of", "prey.within = 1.2, prey.of"), seed, arenas=300)
    stock(world)
    world.after(seconds=3)
    assert world.count("red") + world.count("blue") <= 600 and abs(world.count("red") - world.count("blue")) < 100
