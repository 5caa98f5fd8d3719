import numpy as np
import pytest

from tools import neat_benchmarks
from tools.neat_benchmarks import TASKS, evaluations, push


@pytest.mark.parametrize("name", TASKS)
def test_neat_solves_it(name, monkeypatch):
    monkeypatch.setattr(neat_benchmarks, "BALANCED", 2000)
    counts = [evaluations(TASKS[name], seed) for seed in range(3)]
    assert 150 < np.mean(counts) < 1.5 * TASKS[name].published


def test_the_cart_and_its_poles_gain_the_momentum_of_the_push():
    state = np.array([[0, 0, 0.02, 0, -0.01, 0]])
    for _ in range(3):
        push(state, np.full((1, 1), 0.5, np.float32))
    _, speed, long, long_rate, short, short_rate = state[0]
    momentum = 1.11 * speed + 0.1 * 0.5 * np.cos(long) * long_rate + 0.01 * 0.05 * np.cos(short) * short_rate
    assert momentum == pytest.approx(5 * 0.06, rel=1e-4)
    assert long_rate < 0  # A pole falls backwards from the push.
