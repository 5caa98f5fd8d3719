"""Attention brains: choose a percept, sum up the others as seen from it, and act."""

from typing import Any

import numpy as np
from numba import njit

from components.body.motor import Motor, Velocity
from components.brains.attention import RELATIONS, Attention, steerable
from components.component import Array
from components.life.heritage import Heritage
from components.pose import Pose
from components.scene.kind import Kind
from components.storage.table import Table
from systems.brains.networks.network import Network
from systems.brains.networks.perception import AHEAD, FEATURES, LEFT, METRES, SORT, Perception, linger

RELATED = len(RELATIONS)
BEND = 2.0  # Seconds in which a slant of one radian from "straight on" turns it by one radian.
NEAR = FEATURES + 2
f32: Any = np.float32
u64: Any = np.uint64  # Unsigned indices need no test for being negative.


class AttentionNetwork(Network, of=Attention):
    def __init__(self, kind: Kind, device: str) -> None:
        super().__init__(kind, device)
        self.perception = Perception(kind, self.encoding.brain.reach)
        self._steers, self._glides = steerable(kind), bool(kind.find(Velocity))
        self._percepts = np.zeros((0, *self.perception.shape), np.float32)

    def advance(self, table: Table, step: float) -> None:
        brain, pose, perception, pool = table[Attention], table[Pose], self.perception, self.pool
        if len(self._percepts) < len(table):
            self._percepts = np.zeros((2 * len(table), *perception.shape), np.float32)
        percepts, held = self._percepts, (pose.heading, brain.gaze, brain.attended, brain.unseen)
        counts = perception.read(table, percepts)
        sensed = counts.copy()
        if brain.linger:
            linger(percepts, counts, perception.visible, pose.velocity, brain.linger, step, *held)
        senses = table[Heritage].genome, percepts, counts, perception.starts, table.inputs, perception.ordinary
        chosen = _choose(*senses, brain.reach, pool["gaze"], pool["score"], pool["company"])
        networks = pool["context"], pool["action"], pool["output"]
        results = table.outputs, brain.activity
        swerve, effort = _act(*senses, chosen, brain.reach, step, self._glides, *networks, *results)
        _remember(percepts, chosen, sensed, perception.starts, step, *held)
        if self._steers:
            table[Motor].command(table[Motor], pose, swerve, effort, step)
        brain.activity[:, : table.outputs.shape[1]] = table.outputs


@njit(cache=True, inline="always")
def _squashed(x: float) -> float:
    """Within 0.03 of tanh, and several times as fast. What is not a number gives 0."""
    x = min(max(x, f32(-3)), f32(3)) if x == x else f32(0)
    return x * (f32(27) + x * x) / (f32(27) + f32(9) * x * x)


@njit(cache=True, inline="always")
def _feed(sums: Array, weights: Array, slot: int, source: int, value: float) -> None:
    for j in range(u64(len(sums) if value else 0)):
        sums[j] += f32(value) * weights[u64(slot), u64(source), j]


@njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy")
def _choose(
    slots: Array,
    percepts: Array,
    counts: Array,
    starts: Array,
    inputs: Array,
    ordinary: Array,
    reach: float,
    gaze: Array,
    score: Array,
    liking: Array,
) -> Array:
    """Each creature's percept with the highest score. `mood` is what the ordinary channels add for all of them."""
    chosen, hidden = np.zeros(len(slots), np.int64), score.shape[1]
    mood, company = np.empty(hidden + 1, f32), np.empty((percepts.shape[1], len(starts) - 1), f32)
    for row, slot in enumerate(slots):
        mood[:], company[: counts[row]], best = 0, 0, -np.inf
        for k, channel in enumerate(ordinary):
            _feed(mood, gaze, slot, starts[-1] + k, inputs[row, channel])
        for n in range(u64(2), u64(counts[row])):  # How much of each sort lies around each percept.
            far = percepts[row, n, METRES]
            for m in range(u64(1), n):
                x = percepts[row, n, AHEAD] * far - percepts[row, m, AHEAD] * percepts[row, m, METRES]
                y = percepts[row, n, LEFT] * far - percepts[row, m, LEFT] * percepts[row, m, METRES]
                close = f32(reach * reach) / (f32(reach * reach) + x * x + y * y)
                company[n, u64(percepts[row, m, SORT])] += close
                company[m, u64(percepts[row, n, SORT])] += close
        for n in range(u64(counts[row])):
            sort, total = u64(percepts[row, n, SORT]), f32(0)
            first, size = u64(starts[sort]), u64(starts[sort + u64(1)] - starts[sort])
            for j in range(u64(hidden + 1)):
                level = mood[j]
                for k in range(size):
                    level += percepts[row, n, u64(FEATURES) + k] * gaze[u64(slot), first + k, j]
                total += _squashed(level) * score[u64(slot), j] if j < hidden else level
            for other in range(u64(company.shape[1])):
                total += f32(2) * company[n, other] * liking[u64(slot), sort, other]
            if total > best:
                best, chosen[row] = total, n
    return chosen


@njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy")
def _act(
    slots: Array,
    percepts: Array,
    counts: Array,
    starts: Array,
    inputs: Array,
    ordinary: Array,
    chosen: Array,
    reach: float,
    step: float,
    glides: bool,
    context: Array,
    action: Array,
    output: Array,
    outputs: Array,
    activity: Array,
) -> tuple[Array, Array]:
    """Sets the outputs and the hidden activity, and returns the turn that each wants and its share of the top speed."""
    swerve, effort = np.empty(len(slots)), np.empty(len(slots))
    plain, summed, (hidden, acts) = outputs.shape[1], context.shape[2], output.shape[1:]
    around, nearest = np.empty(summed, f32), np.empty(len(starts) - 1, f32)
    sums, results = np.empty(acts + hidden, f32), np.empty(acts, f32)
    for row, slot in enumerate(slots):
        g = chosen[row]
        sort, ux, uy, metres = (
            int(percepts[row, g, SORT]),
            percepts[row, g, AHEAD],
            percepts[row, g, LEFT],
            percepts[row, g, METRES],
        )
        around[:], nearest[:], sums[:] = 0, 0, 0
        nearest[0] = 1  # "Straight on" is always there, so this is the bias.
        for n in range(1, counts[row]):
            other, far = int(percepts[row, n, SORT]), percepts[row, n, METRES]
            nearest[other] = max(nearest[other], percepts[row, n, NEAR])
            if n != g:
                x, y = percepts[row, n, AHEAD] * far - ux * metres, percepts[row, n, LEFT] * far - uy * metres
                apart = np.sqrt(x * x + y * y) + f32(1e-6)
                weight = f32(6) * np.exp(-apart / f32(reach))
                _feed(around, context, slot, RELATED * other, weight * (x * ux + y * uy) / apart)
                _feed(around, context, slot, RELATED * other + 1, weight * (y * ux - x * uy) / apart)
                _feed(around, context, slot, RELATED * other + 2, weight / 2)
                _feed(
                    around, context, slot, RELATED * other + 3, 3 * (min(apart / reach, 1.5) - min(metres / reach, 1.5))
                )
        for k in range(starts[sort + 1] - starts[sort]):
            _feed(sums, action, slot, starts[sort] + k, percepts[row, g, FEATURES + k])
        for k, channel in enumerate(ordinary):
            _feed(sums, action, slot, starts[-1] + k, inputs[row, channel])
        for k in range(summed + len(nearest)):
            _feed(sums, action, slot, starts[-1] + len(ordinary) + k, around[k] if k < summed else nearest[k - summed])
        for j in range(acts):
            results[j] = sums[j]
        for j in range(hidden):
            activity[row, plain + j] = _squashed(sums[acts + j])
            _feed(results, output, slot, j, activity[row, plain + j])
        for j in range(plain):
            outputs[row, j] = _squashed(results[j])
        toward, aside = _squashed(results[plain] + f32(1)), _squashed(results[plain + 1])  # At rest it approaches.
        ahead, left = toward * ux - aside * uy, toward * uy + aside * ux
        swerve[row], effort[row] = np.arctan2(left, ahead), min(max(1.3 * ahead, 0.0), 1.0)
        if g == 0:  # "Straight on" turns with it, so the least slant would add up to a tight circle.
            swerve[row] *= abs(swerve[row]) * min(step / BEND, 1 / np.pi)
        elif glides:  # It need not turn first, and it would never turn while it stood.
            effort[row] = min(1.3 * np.hypot(ahead, left), 1.0)
    return swerve, effort


@njit(cache=True)
def _remember(
    percepts: Array,
    chosen: Array,
    sensed: Array,
    starts: Array,
    step: float,
    heading: Array,
    gaze: Array,
    attended: Array,
    unseen: Array,
) -> None:
    """Keeps what each attends to. A percept past the first `sensed` is one that lingers."""
    for row, g in enumerate(chosen):
        ahead, left = (
            percepts[row, g, AHEAD] * percepts[row, g, METRES],
            percepts[row, g, LEFT] * percepts[row, g, METRES],
        )
        sin, cos = np.sin(heading[row]), np.cos(heading[row])
        gaze[row, 0], gaze[row, 1] = -sin * ahead - cos * left, cos * ahead - sin * left
        attended[row, 0], unseen[row] = percepts[row, g, SORT], unseen[row] + step if g >= sensed[row] else 0.0
        sort = int(percepts[row, g, SORT])
        for k in range(attended.shape[1] - 1):  # Past its own features lie those of some earlier percept.
            attended[row, 1 + k] = percepts[row, g, FEATURES + k] if k < starts[sort + 1] - starts[sort] else 0
