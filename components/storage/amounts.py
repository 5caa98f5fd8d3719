"""Moving an amount, such as energy or water, between rows of columns. Nothing is made and nothing is lost."""

import numpy as np

from components.component import Array


def withdraw(store: Array, rows: Array, wanted: Array) -> Array:
    """Takes amounts out of some rows of a column, and returns what each request got.

    A row that is asked for more than it holds is emptied, and the requests share it in proportion.
    """
    asked, held = np.bincount(rows, wanted, len(store)), np.maximum(store, 0)
    store -= np.minimum(asked, held)
    return wanted * np.divide(held, asked, out=np.ones(len(store)), where=asked > held)[rows]


def transfer(
    amounts: Array | float,
    source: Array,
    givers: Array,
    target: Array,
    takers: Array,
    capacity: Array | float = np.inf,
) -> Array:
    """Moves an amount from each of `source[givers]` to its partner in `target[takers]`, and returns what moved.

    Rows may repeat. No giver falls below 0, and no taker rises above `capacity`, which is one number or a column.
    """
    if givers.dtype == np.bool_ or takers.dtype == np.bool_ or len(givers) != len(takers):
        raise ValueError("`givers` and `takers` must be equally long arrays of row numbers, such as those of pairs")
    wanted = np.full(len(givers), amounts, np.float64)
    if not (np.isfinite(wanted) & (wanted >= 0)).all():
        raise ValueError("amounts must be finite and at least 0; to move one the other way, swap giver and taker")
    moved = withdraw(source, givers, withdraw(capacity - target, takers, wanted))
    np.add.at(target, takers, moved)
    return moved
