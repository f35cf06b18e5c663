"""The pairs that meet far less often than expected. See sql/model/substitutes.sql."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sqlminer.kernel.compiled import Ints, compiled, u

_LEAST_CUSTOMERS = 5


class Cells(NamedTuple):
    """A row per cell of baskets and label in it, in that order."""

    labels: Ints
    counts: Ints
    #: The count over the cell's baskets, in whole units.
    shares: Ints
    #: The first row of the same cell.
    firsts: Ints
    #: A label's rows are by_label[starts[label]:starts[label + 1]].
    by_label: Ints
    starts: Ints


def cells(rows: dict[str, Ints], labels: int, unit: int = 1) -> Cells:
    """From the columns cell, label, count and baskets."""
    order = np.argsort(rows["cell"] << 32 | rows["label"])
    cell, label, count, baskets = (rows[n][order] for n in ("cell", "label", "count", "baskets"))
    by_label = np.argsort(label)
    starts = np.searchsorted(label[by_label], np.arange(labels + 1))
    shares = count / baskets * unit
    return Cells(label, count, shares, np.searchsorted(cell, cell), by_label, starts)


def pairs(
    strata: Cells, baskets: Cells, customers: Cells, unit: int, lowest: Ints, bounds: Ints
) -> Iterator[tuple[int, int, int, float, int]]:
    """Two labels, their count, their expected count and their customers.

    By label: the lowest label of its group, and the surprise that its pairs need.
    """
    sums = np.zeros(len(bounds), np.int64)

    def products(cells: Cells, label: int) -> Ints:
        sums[lowest[label] : label] = 0
        _add_products(cells, label, sums)
        return sums[lowest[label] : label].copy()

    for label in range(len(bounds)):
        expected = products(strata, label) / unit
        # No surprise is greater than that of a count of 0, which is the expected count.
        if not len(others := np.flatnonzero(expected >= bounds[label])):
            continue
        count, mean = products(baskets, label)[others], expected[others]
        surprise = count * np.log(count.clip(1) / mean) - (count - mean)
        # Each term of an expected count is rounded down, and a value equal to its threshold passes.
        apart = np.flatnonzero((2 * count <= mean * (1 + 1e-9)) & (surprise >= bounds[label]))
        if len(apart):
            shared = products(customers, label)[others]
            for at in apart[shared[apart] >= _LEAST_CUSTOMERS]:
                yield lowest[label] + others[at], label, count[at], mean[at], shared[at]


@compiled
def _add_products(cells: Cells, label: int, sums: Ints) -> None:
    """For each lower label, the sum over cells of its count times this one's share."""
    for row in cells.by_label[cells.starts[label] : cells.starts[label + 1]]:
        share = cells.shares[row]
        for other in range(cells.firsts[row], row):
            sums[u(cells.labels[u(other)])] += np.int64(share * cells.counts[u(other)])
