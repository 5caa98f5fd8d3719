"""Overlapping lives, and measures limited to an age."""

import numpy as np
import pytest

from components.life.succession import Succession
from components.pose import Pose
from engine.playing.episodes import measured
from engine.runs.census import Census
from systems.upkeep.spawning import stock

HERD = """
world = { step = 1, size = [1000, 1000], log_every = 4 }
[kinds.mite]
motor = { speed = { gene = [0.001, 0.002] } }
odometer = {}
memory = {}
metabolism = { energy = 50, drain = 1 }
lifespan.seconds = 10
gauges.meals.measure = "meals"
brain = { type = "wired", weights = { "memory.add" = { bias = 1.0 } } }
succession = { seconds = 10, staggered = true }
[kinds.seed]
edible = { by = ["mite"], energy = 0 }
[spawn]
mites = { kind = "mite", count = 5, set = { "metabolism.energy" = 30 } }
[measures]
meals = { ate = "seed" }
young_meals = { ate = "seed", age = [1, 3] }
youth = { alive = true, age = [1, 3] }
mean = { column = "metabolism.energy", take = "mean", age = [1, 3] }
least = { column = "metabolism.energy", take = "min", age = [1, 3] }
"""


@pytest.fixture
def herd(play):
    def build(text=HERD, realtime=False, numbers=(0,)):
        world = play(text, realtime=realtime, arenas=len(numbers))
        world.numbers = np.array(numbers)
        stock(world)
        return world, world.tables["mite"]

    return build


def results(world):
    found = measured(world.scene, world.tables["mite"].columns.rows(), world.frame)
    return dict(zip(world.scene.measures, found.T.tolist(), strict=True))


@pytest.mark.parametrize(("staggered", "births"), [("true", [12, 4, 6, 8, 10]), ("false", [10] * 5)])
def test_replacements_are_spread_evenly_or_all_at_once(herd, staggered, births):
    world, mites = herd(HERD.replace("staggered = true", f"staggered = {staggered}"))
    world.advance(13)
    assert mites[Succession].born.tolist() == births
    assert mites.id.tolist() == [0, 1, 2, 3, 4] and not mites.born.any() and not world.departures


def test_a_newborn_has_its_seat_and_genes_and_nothing_else(herd):
    world, mites = herd()
    start = mites.columns.rows()
    world.advance()
    world.put("seed", mites[Pose].position[0, :2])
    world.advance()
    now = mites.columns.rows()
    changed = {name for name in start if not np.array_equal(start[name][0], now[name][0])}
    ours = {"succession.born", "succession.ends", "measures", "gauges.meals.counted"}
    assert changed == ours | {"pose.position", "pose.heading"}
    assert now["memory.at"].tolist() == [-1, 0, 0, 0, 0] and now["metabolism.energy"].tolist() == [30, 28, 28, 28, 28]
    assert 0 < np.hypot(*(now["pose.position"][1:] - now["pose.position"][0]).T[:2]).min() <= 2
    world.advance()
    assert mites.inputs[0, mites.senses.index("gauges.meals.value")] == 0 and results(world)["meals"][0] == 1


def test_an_arena_plays_the_same_among_others(herd):
    (alone, ours), (crowd, all_of_them) = herd(numbers=[7]), herd(numbers=[3, 7, 9])
    alone.advance(25)
    crowd.advance(25)
    assert np.array_equal(ours[Pose].position, all_of_them[Pose].position[all_of_them.arena == 1])


def test_measures_count_at_their_age_and_never_for_those_who_began(herd):
    world, mites = herd(HERD.replace("count = 5", "count = 1"))
    for _ in range(22):  # Newborns come at 10 and 20, so frames 11, 12 and 21 count.
        world.put("seed", mites[Pose].position[0, :2])
        world.advance()
    expected = dict(meals=22, young_meals=3, youth=3, mean=(28 + 27 + 28) / 3, least=27)
    assert {name: values[0] for name, values in results(world).items()} == pytest.approx(expected)


def test_real_time_has_no_succession_and_logs_rates_by_the_time_at_that_age(herd):
    world, mites = herd(realtime=True)
    census = Census(world, "mite", 0)
    world.advance()
    assert not {"young_meals", "youth", "mean", "least"} & set(census.row(close=False))
    world.put("seed", mites[Pose].position[0, :2])
    world.advance()
    world.queue.remove(mites, np.array([0]), cause="removed")
    world.advance(2)
    census.bury(world.departures.pop())
    row = census.row()  # Five have spent 2 s each at that age, with one meal among them. The interval is 4 s.
    assert [row[name] for name in ("young_meals", "youth", "mean", "least")] == pytest.approx([0.4, 4, 27.5, 27])
    world.advance(4)
    assert "youth" not in census.row() and not mites[Succession].born.any()


def test_a_jointed_newborn_keeps_none_of_the_old_motion(herd):
    world, _ = herd("""
        spawn.mites = { kind = "mite", count = 1 }
        [kinds.mite]
        succession = { seconds = 0.3 }
        skeleton.parts.trunk = { at = [0, 0, 9], radius = 0.2 }
        motor.type = "gait"
        brain.type = "wired"
        memory = {}
    """)
    heights = [world.after(frames=1).tables["mite"].columns["skeleton.frames"][0, 0, 3, 2] for _ in range(6)]
    assert heights[1] < heights[0] < heights[2] == 9 and heights[3:] == pytest.approx(heights[:3])


def test_scenes_without_an_age_have_no_column_for_it(play):
    world = play('kinds.mite = { memory = {}, brain.type = "wired" }\nmeasures.life.alive = true')
    assert "exposure" not in world.tables["mite"].columns


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("measures.life = { alive = true, age = [5, 5] }", "from a lower"),
        ("measures.life = { alive = true, age = [-1, 5] }", "greater than"),
    ],
)
def test_an_empty_or_negative_age_is_refused(play, text, message):
    with pytest.raises(ValueError, match=message):
        play(f"kinds.mite.size = {{}}\n{text}")
