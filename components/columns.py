"""Growable rows of named numpy columns."""

import numpy as np

from components.values import Array

Rows = dict[str, Array]  # The same number of values in each column.


class Columns:
    """Dense columns that keep their rows in the order of arrival."""

    def __init__(self, empty: Rows) -> None:
        self._storage = {name: values.copy() for name, values in empty.items()}
        self._capacity = self.count = 0

    def __getitem__(self, name: str) -> Array:
        return self._storage[name][: self.count]

    def __contains__(self, name: str) -> bool:
        return name in self._storage

    def rows(self, which: Array | slice = slice(None)) -> Rows:
        """Copies of some rows."""
        return {name: values[: self.count][which].copy() for name, values in self._storage.items()}

    def append(self, new: Rows) -> None:
        start, stop = self.count, self.count + len(new["id"])
        if stop > self._capacity:
            self._capacity = stop + stop // 2
            for name, old in self._storage.items():
                self._storage[name] = np.zeros((self._capacity, *old.shape[1:]), old.dtype)
                self._storage[name][:start] = old[:start]
        for name, values in self._storage.items():
            values[start:stop] = new[name]
        self.count = stop

    def keep(self, kept: Array) -> None:
        """Drops the rows where `kept` is false."""
        first = int(kept.argmin())
        moving = first + kept[first:].nonzero()[0]
        self.count = first + len(moving)
        for values in self._storage.values():
            values[first : self.count] = values.take(moving, 0)
