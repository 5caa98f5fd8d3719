import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from components.storage.dice import Dice, first_states


def dice(arenas, numbers=range(4)):
    return Dice(first_states(7, np.array(numbers)), np.array(arenas, np.int64))


def test_a_stream_is_splitmix64():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]  # for the seed 1234567
    drawn = Dice(np.array([1234567], np.uint64), np.zeros(3, np.int64)).random()
    assert drawn.tolist() == [(bits >> 11) / 2**53 for bits in published]


@given(st.lists(st.integers(0, 3), max_size=30))
def test_an_arena_draws_the_same_whoever_else_does(arenas):
    together, alone = dice(arenas), dice([0] * arenas.count(2), [2])
    for _ in range(2):
        assert together.normal()[together.arenas == 2].tolist() == alone.normal().tolist()


def test_draws_follow_their_distributions_within_and_across_arenas():
    for each in (dice([0] * 6000), dice(range(6000), range(6000))):
        assert stats.kstest(each.normal(3, 2), "norm", (3, 2)).pvalue > 0.01
        assert stats.kstest(each.uniform(1, 4), "uniform", (1, 3)).pvalue > 0.01
        assert stats.chisquare(np.bincount(each.choice([0, 1, 2]))).pvalue > 0.01


def test_ties_fall_in_every_order_equally_often():
    order = dice(np.arange(3000).repeat(4), range(3000)).ranked(np.tile([1.0, 1, 0, 1], 3000)).reshape(-1, 4) % 4
    orders, counts = np.unique(order, axis=0, return_counts=True)
    assert len(orders) == 6 and (orders[:, 0] == 2).all() and stats.chisquare(counts).pvalue > 0.01
