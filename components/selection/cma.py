"""CMA-ES, with the formulas of Hansen's tutorial (2016) and positive weights only."""

import math
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, Literal

import numpy as np
from threadpoolctl import ThreadpoolController

from components.selection.breeding import ranked
from components.selection.probing import Probing
from components.selection.scheme import Array, Population, Search, setting

# Where fitness is flat the step size and the covariance wander. These bounds keep them finite.
SCALES, VARIANCES, CONDITION = (1e-20, 1e6), (1e-40, 1e12), 1e14

_libraries = cache(ThreadpoolController)


def _one_thread() -> AbstractContextManager[Any]:
    """The last bits of linear algebra depend on the number of threads, and a run must not."""
    return _libraries().limit(limits=1, user_api="blas")


class Rates:
    """How fast each part learns, for a vector's length and a population's size."""

    def __init__(self, length: int, size: int, *, diagonal: bool) -> None:
        weights = math.log((size + 1) / 2) - np.log(np.arange(1, size // 2 + 1))
        self.weights = weights / weights.sum()  # of the better half, from the best down
        self.mass = mass = 1 / np.square(self.weights).sum()  # How many equal parents they amount to.
        self.path = (4 + mass / length) / (length + 4 + 2 * mass / length)
        self.stride = (mass + 2) / (length + mass + 5)
        self.damping = 1 + 2 * max(0, math.sqrt((mass - 1) / (length + 1)) - 1) + self.stride
        faster = (length + 2) / 3 if diagonal else 1  # A diagonal has less to learn (Ros and Hansen, 2008).
        self.rank_one = faster * 2 / ((length + 1.3) ** 2 + mass)
        self.rank_many = min(1 - self.rank_one, faster * 2 * (mass - 1.75 + 1 / mass) / ((length + 2) ** 2 + mass))
        self.aimless = math.sqrt(length) * (1 - 1 / (4 * length) + 1 / (21 * length**2))  # A random step's length.
        self.interval = math.ceil(0.5 / length / (self.rank_one + self.rank_many))  # between factorings


class Adaptation(Probing):
    """CMA-ES: the probes' size and shape adapt to the landscape. The whole generation meets the same worlds."""

    type: Literal["cma"] = setting("cma", "Covariance matrix adaptation, for fitness with little noise.")
    sigma: float = setting(0.3, "The standard deviation of the first probes, in each weight.", gt=0, le=100)
    full: int = setting(
        500, "Up to this many weights, it learns how they vary together; beyond, how far each does.", ge=0, le=5000
    )

    def first_state(self, length: int) -> dict[str, Array]:
        unit = np.eye(length) if length <= self.full else np.ones(length)
        paths = {"path": np.zeros(length), "stride": np.zeros(length)}  # Fading sums of the mean's steps.
        return paths | {"covariance": unit, "root": unit.copy(), "scale": np.ones(1), "steps": np.zeros(1, np.int64)}

    def ask(self, search: Search) -> Population:
        state = search.state
        state["noise"] = search.rng.standard_normal((search.size, len(state["mean"])))
        with _one_thread():
            offsets = self.sigma * state["scale"] * _shaped(state["noise"], state["root"])
        return self.probes(search, offsets, paired=search.size)

    def learn(self, search: Search, fitness: Array) -> None:
        with _one_thread():
            self._adapt(search.state, search.state["noise"][ranked(fitness, search.rng)])

    def _adapt(self, state: dict[str, Array], noise: Array) -> None:
        """`noise` is that of the probes, the best first."""
        (size, length), diagonal = noise.shape, state["root"].ndim == 1
        rates, state["steps"] = Rates(length, size, diagonal=diagonal), state["steps"] + 1
        noise, steps = noise[: size // 2], int(state["steps"][0])
        offsets = _shaped(noise, state["root"])
        shift = rates.weights @ offsets
        state["mean"] = state["mean"] + self.sigma * state["scale"] * shift

        state["stride"] = _faded(state["stride"], rates.weights @ noise * math.sqrt(rates.mass), rates.stride)
        stride = np.linalg.norm(state["stride"]) / rates.aimless
        state["scale"] = (state["scale"] * math.exp(min(rates.stride / rates.damping * (stride - 1), 1))).clip(*SCALES)

        # While the step size is far too small, the path would stretch the covariance in its place.
        steady = stride / math.sqrt(1 - (1 - rates.stride) ** (2 * steps)) < 1.4 + 2 / (length + 1)
        path = state["path"] = _faded(state["path"], steady * shift * math.sqrt(rates.mass), rates.path)
        one = path**2 if diagonal else np.outer(path, path)
        many = rates.weights @ offsets**2 if diagonal else (offsets.T * rates.weights) @ offsets
        lost = rates.rank_one * (1 - (not steady) * rates.path * (2 - rates.path)) + rates.rank_many
        state["covariance"] = (1 - lost) * state["covariance"] + rates.rank_one * one + rates.rank_many * many
        if diagonal:
            state["root"] = np.sqrt(state["covariance"].clip(*VARIANCES))
        elif steps % rates.interval == 0:
            variances, axes = np.linalg.eigh(state["covariance"])
            variances = np.maximum(variances, variances.max() / CONDITION).clip(*VARIANCES)
            state["root"] = (axes * np.sqrt(variances)) @ axes.T


def _shaped(noise: Array, root: Array) -> Array:
    """Multiplies standard normal noise by the covariance's square root: a symmetric matrix, or its diagonal."""
    return noise * root if root.ndim == 1 else noise @ root


def _faded(path: Array, step: Array, rate: float) -> Array:
    """A fading sum that keeps the variance of its steps."""
    return (1 - rate) * path + math.sqrt(rate * (2 - rate)) * step
