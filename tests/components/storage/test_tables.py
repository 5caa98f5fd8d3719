import esper
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from components.body.motor import Motor
from components.food import Metabolism
from components.pose import Pose
from components.world import stream

MITES = "kinds = { mite = { metabolism = { energy = 5 }, motor = { speed = 0 } }, stone = {} }"


def test_a_write_through_esper_lands_on_the_right_creature_after_its_neighbour_dies(play):
    world = play(MITES)
    mites = world.put("mite", (0, 0), (1, 0), (2, 0))
    first, _, third = world.entities(mites).tolist()
    doomed, held = (esper.component_for_entity(entity, Metabolism) for entity in (first, third))
    doomed.energy = 0
    world.after(frames=1)

    held.energy = 9

    assert mites[Metabolism].energy.tolist() == [5, 9]
    assert esper.component_for_entity(third, Pose).position.tolist() == [2, 0, 0]
    assert esper.component_for_entity(third, Motor).type == "drive"
    assert not esper.entity_exists(first)
    with pytest.raises(LookupError, match="no longer"):
        doomed.energy = 1


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 2**8 - 1)), max_size=8))
def test_espers_queries_match_the_tables_through_any_births_and_deaths(play, steps):
    world, expected = play(MITES), []
    world.put("stone", (0, 0))
    mites = world.tables["mite"]
    for births, deaths in steps:
        if births:
            expected += range(world.next_id, world.next_id + births)
            world.put("mite", *[(0, 0)] * births, metabolism__energy=np.array(expected[-births:]) + 1)
        dying = np.array([deaths >> row % 8 & 1 for row in range(len(mites))], bool)
        world.queue.remove(mites, dying, "test")
        world.after(frames=1)
        expected = [each for each, dies in zip(expected, dying, strict=True) if not dies]

        assert mites.id.tolist() == expected
        found = sorted((live.id, live.energy) for _, live in esper.get_component(Metabolism))
        assert found == [(each, each + 1) for each in expected]
        assert len(esper.get_component(Pose)) == len(expected) + 1


def test_two_worlds_keep_their_own_entities(play):
    one, two = play(MITES), play(MITES)
    one.put("mite", (0, 0))
    two.put("mite", (0, 0), (1, 1))
    one.enter()
    assert len(esper.get_component(Metabolism)) == 1
    one.close()
    two.after(frames=1)
    assert len(esper.get_component(Metabolism)) == 2


def test_a_setting_can_be_drawn_for_each_entity_within_its_limits(play):
    world = play(
        """[kinds.mite]
        size.radius = { uniform = [1, 2] }
        metabolism = { energy = { choice = [3, 7] }, drain = { normal = [0, 1] } }"""
    )
    columns = world.put("mite", *[(0, 0)] * 400).columns
    assert 1 <= columns["size.radius"].min() < 1.05 and 1.95 < columns["size.radius"].max() <= 2
    assert set(columns["metabolism.energy"]) == {3, 7}
    assert columns["metabolism.drain"].min() == 0 and (columns["metabolism.drain"] > 0).mean() == pytest.approx(
        0.5, 0.2
    )


def test_streams_differ_by_name_and_repeat_by_seed():
    assert stream([1], "a").random() == stream([1], "a").random()
    assert len({stream([1], "a").random(), stream([1], "b").random(), stream([2], "a").random()}) == 3


@pytest.mark.parametrize(
    "count",
    [
        lambda: len(esper.get_component(Pose)),
        lambda: len(esper.get_components(Pose, Metabolism)),
        lambda: len(list(esper.get_entities())),
        lambda: sum(map(esper.entity_exists, range(100))),
        lambda: sum(esper.try_component(entity, Pose) is not None for entity in range(100)),
    ],
)
def test_views_are_made_on_demand_and_any_query_sees_every_living_row(play, count):
    world = play("kinds.mite = { metabolism = { energy = 1, drain = 1 }, regrow = { times = 9, after = 0.5 } }")
    mites = world.put("mite", (0, 0), (1, 0), (2, 0), metabolism__energy=[0.2, 0.4, 9])
    assert not world.after(frames=1).tables["mite"].columns["entity"].any()
    assert [(count(), len(mites), world.after(frames=2))[:2] for _ in range(5)] == [(n, n) for n in (3, 2, 1, 2, 3)]
