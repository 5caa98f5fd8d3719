import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from components.storage.amounts import transfer

ROW = st.integers(0, 3)


def test_takers_share_a_giver_and_givers_share_a_takers_room():
    wells, cups = np.array([4.0, 9, 9]), np.array([0.0, 0, 7])
    moved = transfer(np.array([2, 6, 1, 5]), wells, np.array([0, 0, 1, 2]), cups, np.array([0, 1, 2, 2]), capacity=10)
    assert moved.tolist() == [1, 3, 0.5, 2.5] and wells.tolist() == [0, 8.5, 6.5] and cups.tolist() == [1, 3, 10]


@given(st.lists(st.floats(-5, 15), min_size=4, max_size=4), st.lists(st.tuples(ROW, ROW, st.floats(0, 20)), max_size=9))
def test_within_one_column_the_total_and_the_limits_hold(held, requests):
    before, after = np.array(held), np.array(held)
    givers, takers, wanted = np.array(requests).reshape(-1, 3).T
    moved = transfer(wanted, after, givers.astype(int), after, takers.astype(int), capacity=10)
    assert after.sum() == pytest.approx(before.sum(), abs=1e-9) and ((moved >= 0) & (moved <= wanted)).all()
    assert (after >= np.minimum(before, 0)).all() and (after <= np.maximum(before, 10) + 1e-9).all()


@pytest.mark.parametrize(("amount", "rows"), [(-1, [0]), (np.nan, [0]), (np.inf, [0]), (1, [True])])
def test_a_request_that_makes_no_sense_moves_nothing(amount, rows):
    source, target = np.ones(1), np.ones(1)
    with pytest.raises(ValueError, match="must be"):
        transfer(amount, source, np.array(rows), target, np.array(rows))
    assert source == target == 1
