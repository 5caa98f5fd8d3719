"""Continuous-time recurrent networks."""

import numpy as np
from numba import njit

from components.brains.ctrnn import Ctrnn
from components.component import Array
from components.life.heritage import Heritage
from components.storage.table import Table
from systems.brains.networks.network import Network

LARGEST = 1e30  # A potential beyond this, or one that is not a number, starts again from 0.


class CtrnnNetwork(Network, of=Ctrnn):
    def advance(self, table: Table, step: float) -> None:
        brain, pool = table[Ctrnn], self.pool
        grown = pool["weights"], pool["biases"], pool["times"]
        _relax(table[Heritage].genome, table.inputs, *grown, step, brain.potential, brain.activity)


@njit(cache=True, nogil=True)
def _relax(
    slots: Array,
    inputs: Array,
    weights: Array,
    biases: Array,
    times: Array,
    step: float,
    potential: Array,
    activity: Array,
) -> None:
    """Holds each neuron's inputs steady for one step, and solves that exactly, so that no time constant is unstable."""
    senses, neurons = inputs.shape[1], activity.shape[1]
    drive = np.empty(neurons, np.float32)
    for row, slot in enumerate(slots):
        drive[:] = 0
        for source in range(senses + neurons):
            value = inputs[row, source] if source < senses else activity[row, source - senses]
            if value != 0:
                for j in range(neurons):
                    drive[j] += value * weights[slot, source, j]
        for j in range(neurons):
            level = drive[j] + (potential[row, j] - drive[j]) * np.exp(-step / times[slot, j])
            potential[row, j] = level if abs(level) <= LARGEST else 0
            activity[row, j] = np.tanh(potential[row, j] + biases[slot, j])
