"""A pool of weight matrices, one per genome, and the batched product that every dense network is made of.

Only sources that are not zero are summed, in their own order. So the cost follows what creatures sense, and a sum
rounds the same in any batch, slot or pool.
"""

import threading
from typing import Any

import numpy as np
import torch
from numba import njit

from components.component import Array

BLOCK = 16  # inputs that are skipped together if all are zero
NO_NEURONS = np.zeros((0, 0), np.float32)


class Lists(threading.local):
    """Each thread's room for the sources of one product."""

    rows, values = np.zeros(0, np.int64), np.zeros(0, np.float32)


_lists = Lists()


class Synapses:
    """(slots, sources, width) weights. The sources are the inputs, a bias, then any neurons that feed back."""

    def __init__(self, sources: int, width: int, dtype: Any, device: str) -> None:
        self.device, self._dtype = torch.device(device), dtype
        self._hold(torch.from_numpy(np.zeros((0, sources, width), dtype)).to(self.device))

    def reserve(self, slots: int, sources: int, width: int) -> None:
        """Makes room for at least so many slots, sources and neurons. New weights of old slots are zero."""
        had = self.weights.shape
        if slots > had[0] or sources > had[1] or width > had[2]:
            capacity = had[0] if slots <= had[0] else slots + slots // 2
            shape = capacity, max(sources, had[1]), max(width, had[2])
            # numpy asks for huge pages, in which scattered rows are found sooner.
            grown = (
                torch.from_numpy(np.empty(shape, self._dtype)) if self.weights.is_cpu else self.weights.new_empty(shape)
            )
            if grown.shape[1:] != had[1:]:
                grown[: had[0]] = 0
            grown[: had[0], : had[1], : had[2]] = self.weights
            self._hold(grown)

    def fire(self, slots: Array, inputs: Array, neurons: Array = NO_NEURONS) -> Array:
        """(creatures, width) float32: the tanh of each creature's weighted sums, and 0 where that is not a number."""
        sources = self.weights.shape[1]
        if len(_lists.rows) < (most := len(slots) * sources):
            _lists.rows, _lists.values = np.empty(2 * most, np.int64), np.empty(2 * most, np.float32)
        rows, values, starts = map(
            torch.from_numpy, _active(slots, inputs, neurons, sources, _lists.rows, _lists.values)
        )
        rows, values, starts = rows.to(self.device), values.to(self.device, self._rows.dtype), starts.to(self.device)
        sums = torch.embedding_bag(self._rows, rows, starts, False, 0, False, values, True)[0]
        return activated(sums)

    def _hold(self, weights: torch.Tensor) -> None:
        self.weights, self._rows = weights, weights.flatten(0, 1)


def activated(sums: torch.Tensor) -> Array:
    return sums.float().tanh_().nan_to_num_().cpu().numpy()


@njit(cache=True, nogil=True)
def _active(
    slots: Array, inputs: Array, neurons: Array, sources: int, rows: Array, values: Array
) -> tuple[Array, Array, Array]:
    """The pool's row and the value of every source that is not zero, and where each creature's list starts."""
    starts = np.zeros(len(slots) + 1, np.int64)
    width = np.uint64(inputs.shape[1])  # Unsigned indices need no test for being negative.
    block, one, count = np.uint64(BLOCK), np.uint64(1), np.uint64(0)
    bits = inputs.view(np.uint32)
    for creature in range(len(slots)):
        first = np.uint64(slots[creature] * sources)
        for start in range(np.uint64(0), width, block):
            if start + block <= width:
                any_set = np.uint32(0)
                for i in range(block):
                    any_set |= bits[creature, start + i]
                if not any_set:
                    continue
            for i in range(start, min(start + block, width)):
                rows[count], values[count] = first + i, inputs[creature, i]
                count += np.uint64(inputs[creature, i] != 0)
        rows[count], values[count] = first + width, 1.0
        count += one
        for i in range(np.uint64(min(sources - inputs.shape[1] - 1, neurons.shape[1]))):
            rows[count], values[count] = first + width + one + i, neurons[creature, i]
            count += np.uint64(neurons[creature, i] != 0)
        starts[creature + 1] = count
    return rows[: starts[-1]], values[: starts[-1]], starts
