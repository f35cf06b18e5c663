"""The weight of the baskets that hold both of two items, as `gram` in sql/model/partners.sql has it."""

import numpy as np

from sqlminer.kernel.compiled import Ints, compiled, u
from sqlminer.kernel.ease import Matrix
from sqlminer.kernel.scoring import Lists

_UNITS_IN_ONE = 2**31
# Compiled code does not see Ctrl-C, so it returns after this many items.
_ITEMS_AT_ONCE = 64


def upper_half(baskets: Lists, units: Ints, size: int) -> tuple[Matrix, Ints]:
    """The matrix from the diagonal on, and how many baskets each of its cells has.

    A basket's items are ascending, and below `size`. `units` are the baskets' weights.
    """
    numbers = np.arange(len(units), dtype=np.int32).repeat(np.diff(baskets.starts))
    holders = Lists(
        np.append(0, np.bincount(baskets.items, minlength=size).cumsum()),
        numbers[np.argsort(baskets.items)],
    )
    sums, met = np.zeros((size, 2), np.int64), np.empty(size + 1, np.int32)

    def fill(starts: Ints) -> tuple[Matrix, Ints, Ints]:
        upper = Matrix(starts, np.empty(starts[-1], np.int32), np.empty(starts[-1]))
        counts, ends = np.empty(starts[-1], np.int32), starts[:-1].copy()
        for first in range(0, size, _ITEMS_AT_ONCE):
            last = min(size, first + _ITEMS_AT_ONCE)
            _add_columns(first, last, baskets, units, holders, sums, met, upper, counts, ends)
        return upper, counts, ends

    *_, lengths = fill(np.zeros(size + 1, np.int64))
    upper, counts, _ = fill(np.append(0, lengths.cumsum()))
    return upper, counts


@compiled
def _add_columns(
    first: int,
    last: int,
    baskets: Lists,
    units: Ints,
    holders: Lists,
    sums: Ints,
    met: Ints,
    upper: Matrix,
    counts: Ints,
    ends: Ints,
) -> None:
    """Column by column, so that each row comes out in order. With no room, it only moves `ends`."""
    for column in range(first, last):
        found = 0
        for basket in holders.items[holders.starts[column] : holders.starts[column + 1]]:
            for row in baskets.items[baskets.starts[basket] : baskets.starts[basket + 1]]:
                if row > column:
                    break
                met[u(found)] = row
                found += sums[u(row), 0] == 0
                sums[u(row), 0] += 1
                sums[u(row), 1] += units[u(basket)]
        for row in met[:found]:
            if len(counts):
                at = ends[row]
                upper.columns[at], counts[at] = column, sums[row, 0]
                upper.values[at] = sums[row, 1] / _UNITS_IN_ONE
            ends[row] += 1
            sums[row, 0] = sums[row, 1] = 0
