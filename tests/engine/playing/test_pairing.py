import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from components.scene.evolution import Group
from engine.playing.pairing import Party, seating_plan


@st.composite
def parties(draw):
    count = 2 * draw(st.integers(1, 8))
    group = Group(size=draw(st.integers(1, count)), of=draw(st.sampled_from(["strangers", "clones"])))
    return Party(count, group, draw(st.integers(1, 3)), draw(st.sampled_from([1, 2, count])))


@given(parties(), parties())
def test_compared_genomes_meet_the_same_worlds_and_opponents_and_all_have_their_trials(first, second):
    both = {"a": first, "b": second}
    plan = seating_plan(both | {"guest": Party(3, Group(size=2))}, np.random.default_rng(0))
    worlds = np.arange(len(plan.seats["a"])) if plan.worlds is None else plan.worlds
    assert {len(seats) for seats in plan.seats.values()} == {len(worlds)}
    for kind, party in both.items():
        met = [set() for _ in range(party.count)]
        for arena in range(len(worlds))[plan.counted[kind]]:
            others = tuple(tuple(seats[arena]) for name, seats in plan.seats.items() if name != kind)
            for genome in plan.seats[kind][arena]:
                met[genome].add((worlds[arena], others))
        assert min(map(len, met)) >= party.trials
        assert all(met[genome] == met[genome - genome % party.paired] for genome in range(party.count))


def test_a_group_of_strangers_has_a_mirror_group_in_the_same_seats():
    plan = seating_plan({"a": Party(12, Group(size=3), trials=2, paired=2)}, np.random.default_rng(0))
    assert plan.worlds.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    assert (plan.seats["a"][::2] % 2 == 0).all() and (plan.seats["a"][1::2] == plan.seats["a"][::2] + 1).all()
    assert np.bincount(plan.seats["a"].ravel()).tolist() == [2] * 12


def test_kinds_without_pairs_share_arenas_each_in_a_world_of_its_own():
    plan = seating_plan({"a": Party(6, Group(size=2), 1), "b": Party(5, Group(size=1), 1)}, np.random.default_rng(0))
    assert plan.worlds is None and plan.seats["a"].shape == (5, 2) and plan.counted["a"] == slice(5)
