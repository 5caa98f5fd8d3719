import numpy as np
import pytest

from tools.calls import bits


@pytest.mark.parametrize(
    ("counts", "expected"),
    [([[5, 0], [0, 5]], 1), ([[1, 3], [2, 6]], 0), ([[4, 0], [4, 0], [0, 4]], np.log2(3) - 2 / 3)],
)
def test_bits_are_the_mutual_information(counts, expected):
    assert bits(np.array(counts)) == pytest.approx(expected)
